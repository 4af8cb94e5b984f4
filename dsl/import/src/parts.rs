//! An op that is being imported, and its operands, results, attributes, regions and successors.

use crate::attributes::Attribute;
use crate::draft::Gap;
use crate::ods::Def;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PartSort {
    Operand,
    Result,
    Attribute,
    Region,
    Successor,
    /// One that is no attribute. It is kept, but is not declared.
    Property,
}

pub struct OdsPart<'a> {
    pub sort: PartSort,
    pub name: String,
    /// "Optional", "Variadic" or nothing.
    pub arity: &'static str,
    /// That of one value.
    pub constraint: Def<'a>,
    pub effects: Vec<Def<'a>>,
    pub attribute: Option<Attribute<'a>>,
    /// The part that its type follows from, and how.
    pub source: Option<(String, String)>,
    /// For a successor, the operands that it is passed.
    pub passes: Option<String>,
}

pub struct OdsOp<'a> {
    pub record: Def<'a>,
    pub parts: Vec<OdsPart<'a>>,
    pub traits: Vec<Def<'a>>,
    pub gaps: Vec<(Gap, String)>,
    /// What its traits require, and its declaration cannot.
    pub unchecked: Vec<String>,
    /// The one that its regions may leave out.
    pub terminator: Option<String>,
    /// A statement for its verifier.
    pub requirement: Option<String>,
}

impl OdsPart<'_> {
    pub fn is_single(&self) -> bool {
        self.arity.is_empty()
    }

    pub fn is_value(&self) -> bool {
        matches!(self.sort, PartSort::Operand | PartSort::Result)
    }

    /// Its values, as an expression.
    pub fn as_list(&self) -> Option<String> {
        match self.arity {
            "" => Some(format!("[${}]", self.name)),
            "Variadic" => Some(format!("${}", self.name)),
            _ => None,
        }
    }
}

impl<'a> OdsOp<'a> {
    pub fn part(&self, name: &str) -> Option<&OdsPart<'a>> {
        self.parts.iter().find(|part| part.name == name)
    }
}
