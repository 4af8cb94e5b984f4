//! Custom syntax, driven by the formats of declared ops, types and attributes.

use super::Result;
use super::printer::Printer;
use super::reader::{Draft, Reader};
use crate::ir::{Context, Op, Term, TermKind};
use crate::registry::OpInfo;

pub struct OpSyntax;
pub struct TermSyntax;

/// What one reader keeps from op to op.
pub(super) struct ReadState<'a>(&'a Context);

/// What one printer keeps from op to op. It moves between threads.
pub(super) struct PrintState<'a>(&'a Context);

impl<'a> ReadState<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self(context)
    }
}

impl<'a> PrintState<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self(context)
    }
}

/// Reads what follows the name of an op that has a format, up to its location. `draft` has its kind and its `loc`.
pub(super) fn read_op<'a>(_reader: &mut Reader<'a>, draft: &mut Draft, info: &'a OpInfo) -> Result<()> {
    Err(crate::fault::Fault::new(draft.loc, format!("`{}` must be written in the generic form", info.def.name)))
}

/// Prints what follows the name of an op that has a format and no undeclared properties, up to its location.
///
/// `false` takes back what was written and prints the generic form, which is possible until a region is printed.
pub(super) fn print_op<'a>(_printer: &mut Printer<'a>, _op: Op, _info: &'a OpInfo) -> bool {
    false
}

/// Reads what follows the name of a declared type or attribute.
pub(super) fn read_term(reader: &mut Reader, _kind: TermKind) -> Result<Term> {
    Err(reader.fault("this type or attribute has no syntax"))
}

/// Writes a declared type or attribute, from its `!` or `#` on. Parameters go through `spell::write_term`.
pub(super) fn spell_term(context: &Context, term: Term, out: &mut Vec<u8>) {
    if let Some(info) = context.registry.term(context.kind(term)) {
        out.push(if info.def.is_type { b'!' } else { b'#' });
        out.extend_from_slice(info.def.name.as_bytes());
    }
}
