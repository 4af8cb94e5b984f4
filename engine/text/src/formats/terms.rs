//! What reading and printing a declared type or attribute both need of its declaration.

use patternc_ir::{Context, List, TermKind, Word};
use patternc_schema::format::Constant;
use patternc_schema::{ParameterDef, ParameterKind, TermDef};

/// Goes before the name of an op, type or attribute to declare a syntax that it once had.
pub const OLD: &str = "old.";

pub fn default(parameter: &ParameterDef) -> Option<Word> {
    if parameter.list { Some(List::EMPTY.word()) } else { parameter.default.map(|word| word as Word) }
}

pub fn constant(context: &Context, value: Constant) -> Word {
    match value {
        Constant::Number(number) => number as Word,
        Constant::EmptyList => List::EMPTY.word(),
        Constant::String(text) | Constant::Text(text) => context.string(text).word(),
    }
}

/// The dialect's name with its dot.
pub fn prefix(def: &TermDef) -> &'static str {
    def.name.strip_prefix(OLD).unwrap_or(def.name).split_inclusive('.').next().unwrap_or_default()
}

/// A parameter of a declared type that holds a type, or else a string.
pub struct TypePart {
    pub kind: TermKind,
    pub position: usize,
    /// How many parameters the type has.
    pub count: usize,
    pub is_type: bool,
}

impl TypePart {
    pub fn find(context: &Context, name: &str, parameter: &str) -> Option<Self> {
        let kind = context.registry.term_named(true, name.as_bytes())?;
        let all = context.registry.term(kind)?.def.parameters;
        let position = all.iter().position(|each| each.name == parameter && !each.list)?;
        let is_type = all[position].kind == ParameterKind::Type;
        let fits = is_type || all[position].kind == ParameterKind::String;
        fits.then_some(Self { kind, position, count: all.len(), is_type })
    }
}
