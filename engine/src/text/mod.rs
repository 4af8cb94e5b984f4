//! MLIR text: the reader and the printer.

use crate::ir::{Context, Term};

pub struct OpSyntax;
pub struct TermSyntax;

pub fn spell(_context: &Context, _term: Term) -> Vec<u8> {
    Vec::new()
}
