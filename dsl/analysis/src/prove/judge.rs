//! Comes to the verdict on one rule: gathers its goals, searches them, and hands the solver those that are left.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use rustc_hash::FxHashSet;

use super::case::{Case, Goal};
use super::diagrams::is_false_by_diagrams;
use super::explore::{Explorer, RunEnd, Trail, advance};
use super::formula::FormulaId;
use super::search::{Model, Searched, search, shrink};
use super::shortcuts::is_false_by_logic;
use super::solver::Answer;
use super::{Reason, RuleOrder, Verdict};

/// The widths that are tried first, in every combination. A counterexample reads best at the first of them.
pub const SOME_WIDTHS: [u32; 12] = [8, 1, 2, 3, 4, 7, 16, 31, 32, 33, 63, 64];

const ALL_WIDTHS: [u32; 64] = {
    let (mut widths, mut i) = ([0; 64], 0);
    while i < 64 {
        widths[i] = i as u32 + 1;
        i += 1;
    }
    widths
};

/// Limits on one rule. All are counts, so that the verdict is the same on every machine.
const MAX_FREE_WIDTHS: usize = 3;
const MAX_STEPS: u64 = 150_000_000;
const MAX_GOALS: usize = 12_000;
const MAX_UNSUPPORTED_RUNS: usize = 200;
const MAX_SOLVER_WORK: u64 = 60_000_000;
/// After so many goals have been too much for the solver, it is not asked about any as wide.
const MAX_TIMEOUTS: usize = 2;
/// After so many goals have been too large for decision diagrams, those are not tried again.
const MAX_OVERFLOWS: usize = 4;

/// The inputs to try: on each goal before the solver is asked, and shared among the goals that it has not settled.
const QUICK_SEARCH: u64 = 64;
const LONG_SEARCH: u64 = 1 << 19;
const LONG_SEARCH_EACH: std::ops::RangeInclusive<u64> = 128..=1 << 14;

/// A goal, and how to run the rule again to the case that it came from.
struct ProofTask<'a> {
    goal: Goal,
    width: u32,
    order: &'a RuleOrder,
    widths: &'a [u32],
    trail: Trail,
}

/// Ends the work on a rule early.
enum Ended {
    Refuted(Verdict),
    Solver(io::Error),
}

struct Judge<'a> {
    explorer: Explorer<'a>,
    seen: FxHashSet<FormulaId>,
    /// The widths that its values have where the rule applies, and those that are the widest of a case.
    widths: BTreeSet<u32>,
    widest: BTreeSet<u32>,
    /// What was not proved, and at which widths.
    open: BTreeMap<Reason, BTreeSet<u32>>,
    unsupported: Option<String>,
    free_widths: usize,
    timeouts: Vec<u32>,
    overflows: usize,
    /// The inputs that were tried and met the rule's conditions.
    samples: u64,
    is_any_proved: bool,
}

pub fn judge<'a>(explorer: Explorer<'a>, orders: &'a [RuleOrder]) -> io::Result<Verdict> {
    let (seen, widths, widest, open, unsupported, free_widths, timeouts, samples, is_any_proved) = Default::default();
    let mut judge = Judge {
        explorer,
        seen,
        widths,
        widest,
        open,
        unsupported,
        free_widths,
        timeouts,
        overflows: 0,
        samples,
        is_any_proved,
    };
    match judge.examine(orders) {
        Ok(()) => Ok(judge.verdict()),
        Err(Ended::Refuted(verdict)) => Ok(verdict),
        Err(Ended::Solver(error)) => Err(error),
    }
}

impl<'a> Judge<'a> {
    fn examine(&mut self, orders: &'a [RuleOrder]) -> Result<(), Ended> {
        let (first, is_whole) = self.gather(orders, &SOME_WIDTHS);
        let mut left = self.settle(first)?;
        if !is_whole {
            self.open.entry(Reason::TooManyCases).or_default();
        } else if self.free_widths > 0 && self.unsupported.is_none() {
            match (self.free_widths <= MAX_FREE_WIDTHS).then(|| self.gather(orders, &ALL_WIDTHS)) {
                Some((rest, true)) => left.extend(self.settle(rest)?),
                _ => _ = self.open.entry(Reason::SomeWidths).or_default(),
            }
        }
        let effort = (LONG_SEARCH / left.len().max(1) as u64).clamp(*LONG_SEARCH_EACH.start(), *LONG_SEARCH_EACH.end());
        for (task, reason) in left {
            if !self.search(&task, effort)? {
                self.open.entry(reason).or_default().insert(task.width);
            }
        }
        Ok(())
    }

    /// The goals that are new and not plainly false, and whether they are all.
    fn gather(&mut self, orders: &'a [RuleOrder], widths: &'a [u32]) -> (Vec<ProofTask<'a>>, bool) {
        let (mut tasks, mut failures, last_step) = (Vec::new(), 0, self.explorer.steps + MAX_STEPS);
        self.explorer.widths = widths;
        for order in orders {
            self.explorer.trail.clear();
            loop {
                let outcome = self.run(order);
                let width = outcome.as_ref().map(|found| found.0.width()).ok();
                self.free_widths = self.free_widths.max(self.explorer.run.free_widths);
                for gap in std::mem::take(&mut self.explorer.run.gaps) {
                    self.open.entry(gap).or_default().extend(width);
                }
                self.widest.extend(width);
                self.widths.extend(outcome.iter().flat_map(|found| found.0.widths()));
                match (outcome, width) {
                    (Ok((_, goal)), _) if !self.seen.insert(goal.wrong) => {}
                    (Ok((_, goal)), _) if self.is_plainly_false(goal.wrong) => self.is_any_proved = true,
                    (Ok((_, goal)), Some(width)) => {
                        tasks.push(ProofTask { goal, width, order, widths, trail: self.explorer.trail.clone() })
                    }
                    (Err(RunEnd::Unsupported(reason)), _) => {
                        self.unsupported.get_or_insert(reason);
                        failures += 1;
                    }
                    _ => {}
                }
                if !advance(&mut self.explorer.trail) {
                    break;
                } else if tasks.len() > MAX_GOALS || self.explorer.steps > last_step || failures > MAX_UNSUPPORTED_RUNS
                {
                    return (tasks, false);
                }
            }
        }
        (tasks, true)
    }

    fn is_plainly_false(&mut self, goal: FormulaId) -> bool {
        let is_false = is_false_by_logic(&self.explorer.formulas, goal);
        if is_false || self.overflows == MAX_OVERFLOWS {
            return is_false;
        }
        let verdict = is_false_by_diagrams(&self.explorer.formulas, goal);
        self.overflows += usize::from(verdict.is_none());
        verdict == Some(true)
    }

    fn run(&mut self, order: &RuleOrder) -> Result<(Case, Goal), RunEnd> {
        // Each run has a cost of its own, beside that of the expressions in it.
        self.explorer.steps += 100;
        self.explorer.rewrite(order)?;
        let mut case = self.explorer.case()?;
        let goal = case.goal(&mut self.explorer.formulas).map_err(RunEnd::Unsupported)?;
        Ok((case, goal))
    }

    /// Returns the tasks that neither a quick search nor the solver settles, each with the reason.
    fn settle(&mut self, tasks: Vec<ProofTask<'a>>) -> Result<Vec<(ProofTask<'a>, Reason)>, Ended> {
        let mut hard = Vec::new();
        for task in tasks {
            if !self.search(&task, QUICK_SEARCH)? {
                hard.push(task);
            }
        }
        if self.explorer.solver.is_some() {
            hard.sort_by_key(|task| task.width);
        }
        let mut left = Vec::new();
        for task in hard {
            let Some(solver) = &mut self.explorer.solver else {
                left.push((task, Reason::NoSolver));
                continue;
            };
            let narrower = self.timeouts.iter().filter(|&&width| width <= task.width).count();
            if narrower >= MAX_TIMEOUTS || solver.spent > MAX_SOLVER_WORK {
                left.push((task, Reason::NotAsked));
                continue;
            }
            match solver.solve(&self.explorer.formulas, task.goal.wrong).map_err(Ended::Solver)? {
                Answer::Never => self.is_any_proved = true,
                Answer::When(model) => self.refute(&task, &model)?,
                Answer::OutOfResources => {
                    self.timeouts.push(task.width);
                    left.push((task, Reason::TimedOut));
                }
            }
        }
        Ok(left)
    }

    /// Returns whether there is no more to do about the task.
    fn search(&mut self, task: &ProofTask<'a>, effort: u64) -> Result<bool, Ended> {
        match search(&self.explorer.formulas, task.goal.wrong, task.goal.premise, effort) {
            Searched::Found(model) => self.refute(task, &model)?,
            Searched::Exhausted => self.is_any_proved = true,
            Searched::Sampled(count) => {
                self.samples += count;
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A rule is only called unsound once its two sides have been seen to differ.
    fn refute(&mut self, task: &ProofTask<'a>, model: &Model) -> Result<(), Ended> {
        if !task.goal.is_exact {
            self.unsupported.get_or_insert("it turns on which value its source picks for poison".to_owned());
            return Ok(());
        }
        (self.explorer.trail, self.explorer.widths) = (task.trail.clone(), task.widths);
        let model = shrink(&self.explorer.formulas, task.goal.wrong, model);
        match self.run(task.order).ok().and_then(|(case, _)| case.replay(&self.explorer.formulas, &model)) {
            Some(found) => Err(Ended::Refuted(Verdict::Unsound { fault: found.fault, counterexample: found.text })),
            None => {
                self.unsupported = Some("a counterexample was found, but did not hold when it was replayed".to_owned());
                Ok(())
            }
        }
    }

    fn verdict(self) -> Verdict {
        if let Some(reason) = self.unsupported {
            return Verdict::OutOfScope(reason);
        } else if self.widths.is_empty() {
            let scope = if self.open.is_empty() { "never applies to" } else { "was not seen to apply to" };
            return Verdict::OutOfScope(format!("it {scope} scalar integers of 1 to 64 bits"));
        } else if self.open.is_empty() {
            return Verdict::Proved(format!("at {}", spelled(&self.widths)));
        } else if !self.is_any_proved && self.samples == 0 {
            return Verdict::OutOfScope("no input that was tried meets its conditions".to_owned());
        }
        let mut proved = self.widest;
        proved.retain(|width| self.open.values().all(|open| !open.is_empty() && !open.contains(width)));
        let mut notes = Vec::from_iter((!proved.is_empty()).then(|| format!("proved at {}", spelled(&proved))));
        notes.extend(self.open.iter().map(|(reason, widths)| {
            let at = if widths.is_empty() { String::new() } else { format!(" at {}", spelled(widths)) };
            match reason {
                Reason::TimedOut => format!("z3 timed out{at}"),
                Reason::NotAsked => format!("z3 was given up on{at}"),
                Reason::NoSolver => format!("edge values only{at}"),
                Reason::SampledConstants => format!("only some of its constants were tried{at}"),
                Reason::DefaultOption(flag) => format!("only the default of `{flag}` was tried"),
                Reason::SomeWidths => format!("too many cases, so only {} were tried", spelled(&SOME_WIDTHS.into())),
                Reason::TooManyCases => "it has too many cases to try all".to_owned(),
            }
        }));
        Verdict::Tested(notes.join("; "))
    }
}

/// "width 1", "widths 2-8, 32".
fn spelled(widths: &BTreeSet<u32>) -> String {
    let all = Vec::from_iter(widths);
    let range = |run: &[&u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let ranges: Vec<String> = all.chunk_by(|a, b| **a + 1 == **b).map(range).collect();
    format!("width{} {}", if all.len() == 1 { "" } else { "s" }, ranges.join(", "))
}
