//! Decides which programs one rule is tried on, and with which options.

use std::sync::Arc;

use patternc_ir::OpKind;

use crate::generate::{Recipe, Source};
use crate::judge::Outcome;
use crate::lowering::{Lowering, Lowerings};
use crate::{Bench, Fired};

/// Of the programs on which a rule differs, so many are kept for finding the culprit.
const MAX_FAILURES: usize = 8;
/// A program of so few lines is made again with so many copies of its op, which costs less than as many programs.
const SHORT_PROGRAM: usize = 20;
const COPIES: usize = 8;
/// An example's function is given up after so many more programs that show nothing than programs that do.
const EXAMPLE_CREDIT: i32 = 4;

/// What came of the programs that were made for one rule.
#[derive(Default)]
pub struct Record {
    /// How many valid programs were made.
    pub attempts: usize,
    pub passed: Vec<Fired>,
    pub failures: Vec<Failure>,
    /// What last kept a program from being made, and what last kept one on which the rule fired from being judged.
    pub unmade: Option<String>,
    pub unjudged: Option<String>,
}

pub struct Failure {
    pub text: String,
    pub lowering: Arc<Lowering>,
    pub fired: Fired,
}

struct Search<'a> {
    bench: &'a Bench<'a>,
    subject: usize,
    roots: Vec<OpKind>,
    lowerings: Lowerings<'a>,
    /// Each with its credit.
    examples: Vec<(Source<'a>, i32)>,
    /// How many of the judged programs are not from examples.
    own_programs: usize,
    /// The settings under which a program was judged, in order.
    fruitful: Vec<usize>,
    record: Record,
}

impl Bench<'_> {
    pub fn record(&self, subject: usize) -> Record {
        let roots = self.roots(&self.trial.subjects[subject]);
        let lowerings = Lowerings::new(self, &self.trial.subjects[subject], &roots);
        let examples: Vec<_> = self.example_functions(&roots).into_iter().map(|it| (it, EXAMPLE_CREDIT)).collect();
        let (example_count, fruitful, record) = (examples.len(), Vec::new(), Record::default());
        let mut search = Search { bench: self, subject, roots, lowerings, examples, own_programs: 0, fruitful, record };
        for turn in 1.. {
            let judged = search.fruitful.len();
            let turns = if judged == 0 { self.plan.patience } else { self.plan.attempts } + example_count;
            if judged >= self.plan.programs || search.record.failures.len() >= MAX_FAILURES || turn > turns {
                break;
            }
            search.take_turn(turn);
        }
        search.record
    }
}

impl Search<'_> {
    fn take_turn(&mut self, turn: usize) {
        // The file's examples take every third turn, and every other once nothing else seems to make the rule fire.
        let share = if turn > 60 && self.own_programs == 0 { 2 } else { 3 };
        let wants_example = turn.is_multiple_of(share) || self.roots.is_empty() || turn > self.bench.plan.attempts;
        let example = (wants_example && !self.examples.is_empty()).then(|| turn / share % self.examples.len());
        let source = match example {
            Some(position) => self.examples[position].0,
            None if self.roots.is_empty() => return,
            None => Source::Op(self.roots[turn % self.roots.len()], &self.bench.trial.subjects[self.subject].tests),
        };
        let judged = self.fruitful.len();
        let (recipe, setting) =
            (Recipe { source, seed: turn as u64, size: judged.max(turn / 4), copies: 1 }, self.setting(turn));
        let lines = self.try_program(recipe, setting);
        match example {
            Some(position) => {
                self.examples[position].1 += if lines.is_some() { EXAMPLE_CREDIT } else { -1 };
                self.examples.retain(|entry| entry.1 > 0);
            }
            None => self.own_programs += usize::from(lines.is_some()),
        }
        let is_rare = judged * 4 < turn;
        if example.is_none() && lines.is_some_and(|lines| lines <= SHORT_PROGRAM) && (is_rare || turn % 4 == 1) {
            self.try_program(Recipe { copies: COPIES, ..recipe }, setting);
        }
    }

    /// Half of all programs have no option set, unless the rule seems to need one.
    fn setting(&self, turn: usize) -> usize {
        match self.fruitful.last() {
            _ if turn / 2 % 2 == 1 => turn / 4 % self.lowerings.count(),
            Some(&last) if !self.fruitful.contains(&0) && turn > 20 => last,
            _ => 0,
        }
    }

    /// Gives the number of its lines, if it could be judged.
    fn try_program(&mut self, recipe: Recipe, setting: usize) -> Option<usize> {
        let (bench, record) = (self.bench, &mut self.record);
        let mut text = bench.generate(recipe).map_err(|why| record.unmade = Some(why)).ok()?;
        let mut lowering = self.lowerings.get(setting, true).map_err(|why| record.unmade = Some(why)).ok()?;
        record.attempts += 1;
        // A bounds check of the user's would end most programs early. In some, that of the rule's own op is left to do so.
        let may_abort = if recipe.seed % 5 < 2 { &self.roots[..] } else { &[] };
        let mut is_repaired = false;
        if !bench.own_ops.is_empty()
            && let Some(repaired) = bench.repaired(&text, lowering.index_width, may_abort)
        {
            (text, is_repaired) = (repaired, true);
        }
        loop {
            match bench.judge(&text, &lowering, Some(self.subject)) {
                Outcome::Same(fired) => break record.passed.push(fired),
                Outcome::Differs(difference) => {
                    break record.failures.push(Failure { text: text.clone(), lowering, fired: difference.fired() });
                }
                Outcome::NotFired | Outcome::Incomplete => return None,
                Outcome::Undefined(why) if !is_repaired => {
                    record.unjudged = Some(why);
                    (text, is_repaired) = (bench.repaired(&text, lowering.index_width, may_abort)?, true);
                }
                Outcome::Unlowered(why) if lowering.goes_to_llvm => {
                    record.unjudged = Some(why);
                    lowering = self.lowerings.get(setting, false).ok()?;
                }
                Outcome::Undefined(why) | Outcome::Unlowered(why) | Outcome::Unjudged(why) => {
                    record.unjudged = Some(why);
                    return None;
                }
            }
        }
        self.fruitful.push(setting);
        Some(text.lines().count())
    }
}
