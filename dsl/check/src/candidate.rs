//! A checked rule, as a pass takes it.

use patternc_schema::FunctionId;
use patternc_schema::packed::Text;
use patternc_schema::plan::Test;
use patternc_schema::source::Span;
use serde::{Deserialize, Serialize};

/// One operand order of a rule.
#[derive(Clone, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub(crate) struct Candidate {
    pub name: String,
    pub span: Span,
    /// It means nothing if the rule is open.
    pub root: u32,
    /// If it starts from no one op: the key of the interface that it starts from, if any.
    pub open: Option<Option<Text>>,
    pub function: FunctionId,
    pub tests: Vec<Test>,
    /// See `Matcher::filters` in the checker.
    pub filters: Vec<Test>,
    pub benefit: i64,
    pub drops: Vec<Text>,
    /// How many things the pattern tests, in the plan or after it.
    pub specificity: usize,
    /// Whether its operands are in another order than the written one.
    pub is_swapped: bool,
    /// How many of the function's first steps finish matching the pattern.
    pub pattern_steps: usize,
}
