//! Printing custom syntax, as the formats of declared ops describe it.

mod directives;
mod formulas;
mod implied;
mod lists;
mod ods;
mod op;

pub(super) use op::print_op;
use patternc_ir::Context;

use crate::formats::FormatConstants;
use crate::formats::formulas::Results;

/// What one printer keeps from op to op. It moves between threads.
pub(super) struct PrintState<'a> {
    formulas: Results<'a>,
    constants: FormatConstants<'a>,
}

impl<'a> PrintState<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self { formulas: Results::new(context), constants: FormatConstants::new(context) }
    }
}
