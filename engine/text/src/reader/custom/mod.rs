//! Reading custom syntax, as the formats of declared ops, types and attributes describe it.

mod directives;
mod formulas;
mod implied;
mod lists;
mod ods;
mod op;
mod terms;
mod types;

pub(super) use formulas::fill_defaults;
pub(super) use op::read_op;
use patternc_ir::Context;
pub(super) use terms::read_term;

use crate::formats::FormatConstants;
use crate::formats::formulas::Results;

/// What one reader keeps from op to op.
pub(super) struct ReadState<'a> {
    formulas: Results<'a>,
    #[allow(clippy::vec_box, reason = "they are large, and are taken and put back for each op")]
    spare_parts: Vec<Box<op::WrittenParts>>,
    constants: FormatConstants<'a>,
    recent_results: Vec<types::RecentResult>,
}

impl<'a> ReadState<'a> {
    pub fn new(context: &'a Context) -> Self {
        let (formulas, constants) = (Results::new(context), FormatConstants::new(context));
        Self { formulas, spare_parts: Vec::new(), constants, recent_results: Vec::new() }
    }
}
