//! Shows that integer rules are sound, or finds an input on which they are not. `docs/proving.md` gives the method.
//!
//! `explore` runs a rule in every way that it can apply, on the IR of `sketch` and `build`. Each `case` becomes a
//! `formula` that is true where the rule is wrong, and `judge` has `search` and the `solver` look for such a place.

mod bits;
mod build;
mod case;
mod diagrams;
mod explore;
mod formula;
mod judge;
mod natives;
mod search;
mod shortcuts;
mod sketch;
mod solver;
mod source_ops;
#[cfg(test)]
mod tests;
mod words;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

pub use solver::find_z3;

use patternc_schema::FunctionId;
use patternc_schema::diagnostic::{Code, Diagnostic};
use patternc_schema::plan::{Node, Test};
use patternc_schema::program::Program;
use patternc_schema::source::Span;

/// A rule of a program, ready to be proved.
pub struct Rule<'a> {
    pub name: &'static str,
    pub span: Span,
    program: &'a Program,
    pass: usize,
    orders: Vec<RuleOrder>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// For every input, at these widths, which are all from 1 to 64 that it applies at.
    Proved(String),
    /// No counterexample was found. This says what was proved, and why the rest was not.
    Tested(String),
    OutOfScope(String),
    Unsound {
        fault: String,
        counterexample: String,
    },
}

/// The program's rules, in the order of their places. A rule that is in several passes is listed for each.
pub fn rules(program: &Program) -> Vec<Rule<'_>> {
    let mut rules = BTreeMap::new();
    for (pass, plan) in program.plans.iter().enumerate() {
        each_candidate(plan, &mut Vec::new(), &mut |candidate, tests| {
            let candidate = program.schema.candidates[candidate as usize];
            let function = &program.functions[candidate.function as usize];
            let key = (function.span, function.first_order.unwrap_or(candidate.function));
            let rule = Rule { name: candidate.rule, span: function.span, program, pass, orders: Vec::new() };
            let orders = &mut rules.entry(key).or_insert(rule).orders;
            orders.push(RuleOrder { function: candidate.function, tests: tests.to_vec() });
            orders.sort_by_key(|order| order.function);
        });
    }
    for (pass, def) in program.schema.passes.iter().enumerate() {
        for candidate in def.open_rules.iter().map(|open| program.schema.candidates[open.candidate as usize]) {
            let function = &program.functions[candidate.function as usize];
            let rule = Rule { name: candidate.rule, span: function.span, program, pass, orders: Vec::new() };
            rules.insert((function.span, function.first_order.unwrap_or(candidate.function)), rule);
        }
    }
    rules.into_values().collect()
}

impl Rule<'_> {
    /// Uses the solver at that path, or only searches. An error is the solver's.
    pub fn prove(&self, z3: Option<&Path>) -> io::Result<Verdict> {
        if self.orders.is_empty() {
            return Ok(Verdict::OutOfScope("it starts from no one op".to_owned()));
        }
        if self.only_fails() {
            return Ok(Verdict::OutOfScope("it only says why an op is refused".to_owned()));
        }
        patternc_schema::with_deep_stack(|| {
            let pass = &self.program.schema.passes[self.pass];
            judge::judge(explore::Explorer::new(self.program, pass, z3.map(solver::Solver::new)), &self.orders)
        })
    }

    pub fn pass_flag(&self) -> &'static str {
        self.program.schema.passes[self.pass].flag
    }

    /// Whether it can rewrite a module. A migration works on text, and some rules only say why an op is refused.
    pub fn can_be_run(&self) -> bool {
        self.pass_flag() != patternc_schema::MIGRATION && !self.only_fails()
    }

    fn only_fails(&self) -> bool {
        self.orders.iter().any(|order| self.program.functions[order.function as usize].only_fails())
    }

    /// The error, if the verdict is one.
    pub fn diagnostic(&self, verdict: &Verdict) -> Option<Diagnostic> {
        let Verdict::Unsound { fault, counterexample } = verdict else { return None };
        let mut error = Diagnostic::new(Code::Unsound, self.span, format!("`{}` is unsound: {fault}", self.name));
        error.help("make the rule apply only where it holds, with `where` or `require`, or change what it builds");
        Some(Diagnostic { counterexample: Some(counterexample.clone()), rules: vec![self.name.to_owned()], ..error })
    }
}

/// One order of a rule's commutative operands.
struct RuleOrder {
    function: FunctionId,
    tests: Vec<Test>,
}

/// Why something was tested and not proved.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    TimedOut,
    NotAsked,
    NoSolver,
    SampledConstants,
    DefaultOption(&'static str),
    SomeWidths,
    TooManyCases,
}

/// Calls `visit` with each candidate of a plan and the tests that lead to it.
fn each_candidate(node: &Node, tests: &mut Vec<Test>, visit: &mut impl FnMut(u32, &[Test])) {
    node.accept.iter().for_each(|&candidate| visit(candidate, tests));
    for switch in &node.switches {
        for (answer, next) in &switch.arms {
            tests.push(Test { question: switch.question.clone(), answer: *answer });
            each_candidate(next, tests, visit);
            tests.pop();
        }
    }
}
