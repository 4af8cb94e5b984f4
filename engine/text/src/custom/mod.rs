//! Custom syntax, driven by the formats of declared ops, types and attributes. `docs/formats.md` describes them.
//!
//! `reading` and `printing` follow the steps that all formats share, and hand the rest to the op or term at hand.

mod cursors;
mod formulas;
mod implied;
mod ods;
mod print_directives;
mod print_formulas;
mod print_lists;
mod print_op;
mod printing;
mod read_directives;
mod read_formulas;
mod read_lists;
mod read_op;
mod read_types;
mod reading;
mod terms;

use std::ops::Range;

use patternc_schema::format::{self, FormatError, FormatStep, OpFormat, TermItem};
use patternc_schema::{Arity, OpDef, Part, TypeSpec};

pub(super) use print_op::print_op;
pub(super) use read_formulas::fill_defaults;
pub(super) use read_op::read_op;
pub(super) use terms::{read_term, spell_term};

use patternc_ir::registry::{OpInfo, TermInfo};
use patternc_ir::{Attr, Context, List, TermKind, Type, Word};

use super::reader::read_attribute;
use formulas::Results;

/// An op's format, and what follows from its declaration alone.
pub struct OpSyntax {
    format: Result<OpFormat, FormatError>,
    /// It has defaults, variables, equations or lists of items, which few ops do.
    computes: bool,
    has_segments: bool,
    /// The operand group that takes the spare operands, or one past the last group.
    open_group: usize,
    /// The groups, as [`group_bit`] numbers them, whose types a reader cannot infer.
    uninferred: u64,
}

pub struct TermSyntax {
    steps: Result<Box<[FormatStep<TermItem>]>, FormatError>,
}

/// What one reader keeps from op to op.
pub(super) struct ReadState<'a> {
    formulas: Results<'a>,
    #[allow(clippy::vec_box, reason = "they are large, and are taken and put back for each op")]
    spare_parts: Vec<Box<read_op::WrittenParts>>,
    constants: FormatConstants<'a>,
    recent_results: Vec<read_types::RecentResult>,
}

/// What one printer keeps from op to op. It moves between threads.
pub(super) struct PrintState<'a> {
    formulas: Results<'a>,
    constants: FormatConstants<'a>,
}

impl<'a> ReadState<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self {
            formulas: Results::new(context),
            spare_parts: Vec::new(),
            recent_results: Vec::new(),
            constants: FormatConstants { context, known: Vec::new() },
        }
    }
}

impl<'a> PrintState<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self { formulas: Results::new(context), constants: FormatConstants { context, known: Vec::new() } }
    }
}

impl OpSyntax {
    #[inline]
    fn of(info: &OpInfo) -> &Self {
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
    fn operand_range(&self, groups: usize, total: usize, group: usize) -> Range<usize> {
        let from_end = |group: usize| (total + group).saturating_sub(groups);
        let start = if group <= self.open_group { group } else { from_end(group) };
        let end = if group < self.open_group { group + 1 } else { from_end(group + 1).max(start) };
        start.min(total)..end.min(total)
    }
}

impl TermSyntax {
    fn of(info: &TermInfo) -> &Self {
        info.syntax.get_or_init(|| Self { steps: format::parse_term(info.def).map(|format| format.steps) })
    }
}

/// Operand groups have the low half of a mask, and result groups the high half.
#[inline]
fn group_bit(part: Part) -> u64 {
    match part {
        Part::OperandType(group) => 1 << (group % 32),
        Part::ResultType(group) => 1 << (32 + group % 32),
        _ => 0,
    }
}

/// What a formula is given for a group with these types.
fn group_word(context: &Context, def: &OpDef, part: Part, types: &[Word]) -> Option<Word> {
    if def.group(part)?.arity == Arity::Variadic { Some(context.list(types).word()) } else { types.first().copied() }
}

fn vector_of(context: &Context, length: usize, element: Type) -> Type {
    context.term(TermKind::VECTOR, &[context.list(&[length as Word]).word(), element.word(), List::EMPTY.word()]).into()
}

/// The attributes that formats spell out, each read once.
struct FormatConstants<'a> {
    context: &'a Context,
    known: Vec<(&'static str, Option<Attr>)>,
}

impl FormatConstants<'_> {
    fn attribute(&mut self, text: &'static str) -> Option<Attr> {
        if let Some(known) = self.known.iter().find(|known| known.0 == text) {
            return known.1;
        }
        let attribute = read_attribute(self.context, text.as_bytes()).ok();
        self.known.push((text, attribute));
        attribute
    }
}
