//! What the reader and the printer share of the formats of declared ops, types and attributes. `docs/formats.md`
//! describes those.
//!
//! `reading` and `printing` follow the steps that all formats have, and hand the rest to the op or term at hand.

pub mod cursors;
pub mod formulas;
pub mod printing;
pub mod reading;
pub mod terms;

use std::num::NonZero;
use std::ops::Range;

use patternc_ir::registry::{OpInfo, TermInfo};
use patternc_ir::{Attr, Context, List, TermKind, Type, Word};
use patternc_schema::format::{self, FormatError, FormatStep, OpFormat, TermItem};
use patternc_schema::{Arity, OpDef, Part, TypeSpec};

/// An op's format, and what follows from its declaration alone.
pub struct OpSyntax {
    pub format: Result<OpFormat, FormatError>,
    /// It has defaults, variables, equations or lists of items, which few ops do.
    pub computes: bool,
    pub has_segments: bool,
    /// The operand group that takes the spare operands, or one past the last group.
    open_group: usize,
    /// The groups, as [`group_bit`] numbers them, whose types a reader cannot infer.
    pub uninferred: u64,
}

pub struct TermSyntax {
    pub steps: Result<Box<[FormatStep<TermItem>]>, FormatError>,
}

impl OpSyntax {
    #[inline]
    pub fn of(info: &OpInfo) -> &Self {
        info.syntax.get_or_init(|| Self::new(info.def))
    }

    fn new(def: &OpDef) -> Self {
        let format = format::parse_op(def);
        let computes = def.defaults.len() + def.variables.len() + def.equations.len() > 0
            || format.as_ref().is_ok_and(|format| format.itemized != 0);
        let operands = def.operands.iter().zip((0..32).map(Part::OperandType));
        let (mut free, mut tied) = (0, 0);
        for (group, part) in operands.chain(def.results.iter().zip((0..32).map(Part::ResultType))) {
            match group.ty {
                TypeSpec::Any | TypeSpec::Satisfies { .. } => free |= group_bit(part),
                TypeSpec::SameAs(other) if group.arity == Arity::One => tied |= group_bit(other),
                _ => {}
            }
        }
        let open_group = def.operands.iter().take_while(|group| group.arity == Arity::One).count();
        Self { format, computes, has_segments: def.has_segments(), open_group, uninferred: free & !tied }
    }

    /// [`patternc_ir::group_range`] for the operands of an op without segments, in constant time.
    #[inline]
    pub fn operand_range(&self, groups: usize, total: usize, group: usize) -> Range<usize> {
        let from_end = |group: usize| (total + group).saturating_sub(groups);
        let start = if group <= self.open_group { group } else { from_end(group) };
        let end = if group < self.open_group { group + 1 } else { from_end(group + 1).max(start) };
        start.min(total)..end.min(total)
    }
}

impl TermSyntax {
    pub fn of(info: &TermInfo) -> &Self {
        info.syntax.get_or_init(|| Self { steps: format::parse_term(info.def).map(|format| format.steps) })
    }
}

/// Tells default dialects apart by where their names lie, without reading those.
#[inline]
pub fn dialect_mark(dialect: Option<&'static str>) -> NonZero<usize> {
    let place = dialect.map_or(0, |dialect| dialect.as_ptr().addr() ^ dialect.len().rotate_right(8));
    NonZero::<usize>::MIN.saturating_add(place)
}

/// Operand groups have the low half of a mask, and result groups the high half.
#[inline]
pub fn group_bit(part: Part) -> u64 {
    match part {
        Part::OperandType(group) => 1 << (group % 32),
        Part::ResultType(group) => 1 << (32 + group % 32),
        _ => 0,
    }
}

/// What a formula is given for a group with these types.
pub fn group_word(context: &Context, def: &OpDef, part: Part, types: &[Word]) -> Option<Word> {
    if def.group(part)?.arity == Arity::Variadic { Some(context.list(types).word()) } else { types.first().copied() }
}

pub fn vector_of(context: &Context, length: usize, element: Type) -> Type {
    context.term(TermKind::VECTOR, &[context.list(&[length as Word]).word(), element.word(), List::EMPTY.word()]).into()
}

/// The attributes that formats spell out, each read once.
pub struct FormatConstants<'a> {
    context: &'a Context,
    known: Vec<(&'static str, Option<Attr>)>,
}

impl<'a> FormatConstants<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self { context, known: Vec::new() }
    }

    pub fn attribute(&mut self, text: &'static str) -> Option<Attr> {
        if let Some(known) = self.known.iter().find(|known| known.0 == text) {
            return known.1;
        }
        let attribute = self.context.read_attribute(text.as_bytes());
        self.known.push((text, attribute));
        attribute
    }
}
