//! The IR of one run: the source ops, made up as the rule asks about them, and the ops that it builds.

use patternc_schema::OpDef;

use super::formula::FormulaId;
use super::words::SketchWord;

/// The root is the first op.
#[derive(Default)]
pub struct Sketch {
    pub values: Vec<SketchValue>,
    pub ops: Vec<SketchOp>,
    /// What takes the place of each of the root's results, unless it is unused.
    pub replacements: Option<Vec<Option<usize>>>,
    /// A built op that its own verifier refuses.
    pub invalid: Option<usize>,
}

/// A value that nothing is known to define stands for every value, and for poison.
#[derive(Clone)]
pub struct SketchValue {
    pub ty: SketchWord,
    pub name: Option<String>,
    /// An op, and which of its results this is.
    pub definer: Option<(usize, usize)>,
    /// A constant of type `index` has 64 bits, however many of them count.
    pub constant: Option<FormulaId>,
    /// The value that this one has turned out to be.
    pub same: Option<usize>,
    /// The value that this one stands for, with the converted type.
    pub converts: Option<usize>,
    pub is_not_constant: bool,
    /// The ops that are known not to define it.
    pub not_from: Vec<u32>,
    pub has_definer: Option<bool>,
    pub uses: Option<SketchWord>,
}

#[derive(Clone)]
pub struct SketchOp {
    pub kind: u32,
    pub def: &'static OpDef,
    pub operands: Vec<usize>,
    pub results: Vec<usize>,
    /// As a rule sees them. One that it has not read is still open.
    pub attributes: Vec<Option<SketchWord>>,
    pub is_built: bool,
}

impl Sketch {
    pub fn add_value(&mut self, ty: SketchWord) -> usize {
        let (name, definer, constant, same, converts, is_not_constant, not_from, has_definer, uses) =
            Default::default();
        self.values.push(SketchValue {
            ty,
            name,
            definer,
            constant,
            same,
            converts,
            is_not_constant,
            not_from,
            has_definer,
            uses,
        });
        self.values.len() - 1
    }

    pub fn actual(&self, value: usize) -> usize {
        self.values[value].same.map_or(value, |same| self.actual(same))
    }

    pub fn definer(&self, value: usize) -> SketchWord {
        let value = self.actual(value);
        match self.values[value] {
            SketchValue { definer: Some((op, _)), .. } => SketchWord::Op(op),
            SketchValue { converts: Some(_), .. } | SketchValue { has_definer: Some(false), .. } => SketchWord::NOTHING,
            _ => SketchWord::Definer(value),
        }
    }

    /// Gives values the names of the rule's variables.
    pub fn name_values(&mut self, names: &[String], locals: &[SketchWord]) {
        for (name, &word) in names.iter().zip(locals).filter(|local| !local.0.is_empty()) {
            if let SketchWord::Value(value) = word
                && !self.values.iter().any(|other| other.name.as_ref() == Some(name))
            {
                let value = self.actual(value);
                self.values[value].name.get_or_insert_with(|| name.clone());
            }
        }
    }

    pub fn is_built(&self, value: usize) -> bool {
        self.values[value].converts.is_some() || self.values[value].definer.is_some_and(|(op, _)| self.ops[op].is_built)
    }

    pub fn depends_on(&self, value: usize, other: usize) -> bool {
        let value = self.actual(value);
        let operands = self.values[value].definer.map_or(&[][..], |(op, _)| &self.ops[op].operands);
        value == other || operands.iter().any(|&operand| self.depends_on(operand, other))
    }
}
