//! What the lints need to know of the rules, and the back ends do not.

use crate::FunctionId;
use crate::plan::Test;
use crate::source::Span;

#[derive(Default)]
pub struct Outline {
    /// In the order of `Schema::passes`.
    pub passes: Vec<Pass>,
    /// What rule files call each entry of `Schema::terms`.
    pub term_names: Vec<String>,
    /// Where each entry of `Schema::ops` is declared.
    pub op_spans: Vec<Span>,
}

#[derive(Default)]
pub struct Pass {
    pub span: Span,
    pub is_ordered: bool,
    /// The illegal dialects that it names in quotes, which are for other passes to lower.
    pub foreign: Vec<String>,
    /// Its part of `Schema::candidates`.
    pub candidates: std::ops::Range<u32>,
    /// In the order in which they are tried.
    pub rules: Vec<Rule>,
    /// Those that start from an interface or from any op. Their `root` means nothing.
    pub open_rules: Vec<Rule>,
}

pub struct Rule {
    pub name: String,
    pub span: Span,
    pub root: u32,
    pub benefit: i64,
    /// The attributes of its root that it leaves behind on purpose.
    pub drops: Vec<&'static str>,
    /// The first is the pattern as it is written.
    pub orders: Vec<OperandOrder>,
}

/// A rule with the operands of its commutative ops in one order.
pub struct OperandOrder {
    pub function: FunctionId,
    pub tests: Vec<Test>,
    /// How many of the function's first steps finish matching the pattern.
    pub pattern_steps: usize,
}
