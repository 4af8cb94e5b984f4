//! Tests rules by running programs before and after them. `docs/proving.md` gives the method.
//!
//! `generate` makes a small closed program around an op that a rule matches, `judge` runs it on both sides, and `blame`
//! shrinks one that differs and finds the rule at fault. What takes knowledge of a dialect is in `patterns/samples`.
//!
//! This crate has no stable interface: depend on `patternc` instead.

mod blame;
mod declared;
mod generate;
mod judge;
mod lowering;

use std::collections::BTreeSet;
use std::sync::Arc;

use patternc_execute::{Meanings, Methods};
use patternc_ir::OpKind;
use patternc_rewrite::driver::FindDriver;
use patternc_rewrite::library::Rulebook;
use patternc_schema::plan::Test;
use rayon::prelude::*;

use generate::{Plan, Source};
use judge::Outcome;
use lowering::Lowering;

/// Of the programs on which a rule differs, so many are kept for finding the culprit.
const MAX_FAILURES: usize = 12;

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
    /// The counterexample is a program, after comments that say how to run it and what it gives.
    Unsound { fault: String, counterexample: String },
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

/// What came of the programs that were made for one rule.
#[derive(Default)]
struct Record {
    lowerings: Vec<Lowering>,
    attempts: usize,
    passed: Vec<Fired>,
    failures: Vec<Failure>,
    /// What last kept a program from being judged.
    obstacle: Option<String>,
}

struct Failure {
    text: String,
    lowering: usize,
    fired: Fired,
}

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
        blame::verdicts(&bench, &subjects.map(|subject| bench.record(subject)).collect::<Vec<Record>>())
    }
}

impl Bench<'_> {
    fn record(&self, index: usize) -> Record {
        let subject = &self.trial.subjects[index];
        let roots = self.roots(subject);
        let mut record = match Lowering::all(self, subject, &roots) {
            Ok(lowerings) => Record { lowerings, ..Record::default() },
            Err(why) => return Record { obstacle: Some(why), ..Record::default() },
        };
        let mut examples = self.example_functions(&roots);
        let (mut seed, mut from_examples) = (0, 0);
        loop {
            let judged = record.passed.len() + record.failures.len();
            let patience = if judged == 0 { self.plan.patience } else { self.plan.attempts };
            if judged >= self.plan.programs
                || record.failures.len() >= MAX_FAILURES
                || seed >= patience + examples.len()
            {
                return record;
            }
            seed += 1;
            // The rule's own examples take every third turn, and all once nothing else seems to make it fire.
            let is_example_turn =
                seed % 3 == 0 || roots.is_empty() || seed > patience || (seed > 60 && judged <= from_examples);
            let example = (is_example_turn && !examples.is_empty()).then(|| seed / 3 % examples.len());
            let source = match example {
                Some(position) => examples[position].0,
                None if roots.is_empty() => return record,
                None => Source::Op(roots[seed % roots.len()], &subject.tests),
            };
            // The first programs are the smallest. Half of all have no option.
            let made = self.generate(source, seed as u64, judged.max(seed / 8));
            let lowering = if seed / 2 % 2 == 0 { 0 } else { seed / 4 % record.lowerings.len() };
            let outcome = made.as_ref().map(|text| self.judge(text, &record.lowerings[lowering], Some(index)));
            record.attempts += usize::from(made.is_ok());
            let is_judged = matches!(outcome, Ok(Outcome::Same(_) | Outcome::Differs(_)));
            match outcome {
                Ok(Outcome::Same(fired)) => record.passed.push(fired),
                Ok(Outcome::Differs(it)) => {
                    record.failures.push(Failure { text: made.unwrap_or_default(), lowering, fired: it.fired })
                }
                Ok(Outcome::Unjudged(why)) => record.obstacle = Some(why),
                Ok(Outcome::NotFired) => {}
                Err(why) if example.is_none() && record.attempts == 0 => record.obstacle = Some(why.clone()),
                Err(_) => {}
            }
            record.obstacle.take_if(|why| record.attempts > 0 && why.starts_with(generate::NO_PROGRAM));
            if let Some(position) = example {
                from_examples += usize::from(is_judged);
                examples[position].1 += if is_judged { 4 } else { -1 };
                examples.retain(|entry| entry.1 > 0);
            }
        }
    }
}
