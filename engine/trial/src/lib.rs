//! Tests rules by running programs before and after them. `docs/proving.md` gives the method.
//!
//! For each rule, `search` has `generate` make small closed programs around ops that it matches, and `judge` run them
//! before and after a `lowering`. `blame` has `shrink` cut down one that differs, and finds the rule at fault. What takes
//! knowledge of a dialect is in `patterns/samples`.
//!
//! This crate has no stable interface: depend on `patternc` instead.

mod blame;
mod declared;
mod generate;
mod judge;
mod listing;
mod lowering;
mod search;
mod shrink;

use std::collections::BTreeSet;
use std::sync::Arc;

use patternc_execute::{Meanings, Methods};
use patternc_ir::OpKind;
use patternc_rewrite::driver::FindDriver;
use patternc_rewrite::library::Rulebook;
use patternc_schema::plan::Test;
use rayon::prelude::*;

use generate::Plan;

/// A rule to test. It is in the rulebook's last library.
pub struct Subject {
    pub name: &'static str,
    /// As in a candidate: `file:line:column`.
    pub location: String,
    pub pass: u32,
    /// Its candidates' functions, if a template has made other rules with the same name and place.
    pub among_namesakes: Option<Vec<u32>>,
    /// The structure of its pattern. There is none if it starts from an interface or from any op.
    pub tests: Vec<Test>,
}

pub enum Verdict {
    /// It fired on `programs` that ran alike. On `others` there was a difference, for which another rule is to blame.
    Tested { programs: usize, others: usize },
    /// Why there is no program to judge it by.
    Untested(String),
    /// The counterexample is a program, after comments that say how to run it and what it gives. `others` are the
    /// subjects without which it runs alike too.
    Unsound { fault: String, counterexample: String, others: Vec<&'static str> },
}

/// The rules of one file, and what they are tested with.
pub struct Trial<'a> {
    pub rulebook: &'a Arc<Rulebook>,
    pub drivers: &'a [FindDriver],
    /// What a command line calls the file.
    pub file: &'a str,
    pub subjects: &'a [Subject],
    /// MLIR whose functions are also called, with generated arguments.
    pub examples: &'a [&'a str],
}

/// A trial, with what all its programs share.
struct Bench<'a> {
    trial: &'a Trial<'a>,
    meanings: Meanings<'a>,
    harness: Methods,
    samples: Methods,
    plan: Plan,
    /// The ops of the user's that can be run.
    own_ops: Vec<OpKind>,
}

/// Positions among the subjects.
type Fired = BTreeSet<usize>;

impl Trial<'_> {
    /// A verdict for each subject. They are the same on any machine and at any number of threads.
    pub fn run(&self) -> Vec<Verdict> {
        let (meanings, harness) = (Meanings::new(self.rulebook), Methods::of(self.rulebook, "ProgramMaker"));
        let is_own = |kind: &OpKind| self.rulebook.registry.op(*kind).is_some_and(|info| info.library.0 > 0);
        let kinds = self.rulebook.libraries[1..].iter().flat_map(|linked| linked.op_kinds.iter().copied());
        let own_ops = kinds.filter(is_own).filter(|&kind| meanings.covers(kind)).collect();
        let (plan, samples) = (Plan::new(self.rulebook, &harness), Methods::of(self.rulebook, "Sampled"));
        let bench = Bench { trial: self, meanings, harness, samples, plan, own_ops };
        let subjects = (0..self.subjects.len()).into_par_iter().with_max_len(1);
        blame::verdicts(&bench, &subjects.map(|subject| bench.record(subject)).collect::<Vec<_>>())
    }
}
