//! Runs one program before and after a lowering, and says whether the second run refines the first.

use patternc_execute::{Cause, End, Limits, POISON, Style, UNSET};
use patternc_ir::{Loc, Module};
use patternc_rewrite::driver::{self, Observation};
use patternc_rewrite::verify::verify;

use crate::lowering::Lowering;
use crate::{Bench, Fired};

/// A lowering may take so many times the steps and the memory that a program may take before it.
const LIMITS: Limits = Limits { steps: 200_000, memory: 1 << 20 };
const GROWTH: u64 = 25;

/// The most of a program's output that a counterexample shows.
const MAX_SHOWN: usize = 240;

pub enum Outcome {
    NotFired,
    /// Why the runs show nothing.
    Unjudged(String),
    Same(Fired),
    Differs(Difference),
}

pub struct Difference {
    pub fired: Fired,
    /// If the program should have aborted, the subjects that rewrote the op which does that.
    pub guards: Fired,
    pub fault: &'static str,
    pub before: String,
    pub after: String,
}

struct Behaviour {
    printed: String,
    /// `None` if it returned.
    stop: Option<(Cause, String)>,
    stopped_at: Option<Loc>,
    status: u8,
    leaks: usize,
    inexact_width: Option<u32>,
    has_large_values: bool,
}

/// One file has several names, so a place is known by the last part of its path.
fn place(location: &str) -> &str {
    location.rsplit(['/', '\\']).next().unwrap_or(location)
}

impl Bench<'_> {
    /// If a subject is `needed`, the program is only run if that one fires.
    pub fn judge(&self, text: &str, lowering: &Lowering, needed: Option<usize>) -> Outcome {
        self.outcome(text, lowering, needed).unwrap_or_else(Outcome::Unjudged)
    }

    fn outcome(&self, text: &str, lowering: &Lowering, needed: Option<usize>) -> Result<Outcome, String> {
        let (rulebook, mut lowered) = (self.trial.rulebook, self.read(text)?);
        verify(rulebook, &mut lowered).map_err(|fault| fault.message)?;
        let traces = needed.is_none() || self.trial.subjects.iter().any(|subject| subject.among_namesakes.is_some());
        let mut observation = Observation { watches: true, traces, ..Observation::default() };
        let mut stages = lowering.stages.iter();
        let rewritten =
            stages.try_for_each(|stage| driver::run_observed(rulebook, &mut lowered, stage, Some(&mut observation)));
        let (counts, rewrites) = (observation.record.counts, observation.record.rewrites);
        let has_fired = |subject: &crate::Subject| {
            let is_named = |name, location| name == subject.name && place(location) == place(&subject.location);
            match &subject.among_namesakes {
                None => counts.keys().any(|it| is_named(it.0, it.1)),
                Some(own) => rewrites
                    .iter()
                    .any(|it| own.contains(&it.rule.function) && is_named(it.rule.rule, it.rule.location)),
            }
        };
        let fired: Fired =
            (0..self.trial.subjects.len()).filter(|&index| has_fired(&self.trial.subjects[index])).collect();
        if needed.is_some_and(|subject| !fired.contains(&subject)) {
            return Ok(Outcome::NotFired);
        }
        rewritten.map_err(|faults| faults.into_iter().next().map(|fault| fault.message).unwrap_or_default())?;
        let before = self.behaviour(self.read(text)?, lowering, LIMITS)?;
        match &before.stop {
            Some((Cause::Undefined | Cause::Limit, why)) => return Err(format!("before the rule: {why}")),
            Some((Cause::Refused, why)) => return Err(why.clone()),
            _ => {}
        }
        let is_guard = |&index: &usize| {
            rewrites
                .iter()
                .any(|it| Some(it.at) == before.stopped_at && it.rule.rule == self.trial.subjects[index].name)
        };
        let guards = fired.iter().copied().filter(is_guard).collect();
        if let Err(fault) = verify(rulebook, &mut lowered) {
            let after = format!("is not valid: {}", fault.message);
            return Ok(Outcome::Differs(Difference {
                fired,
                guards,
                fault: "what it builds is not valid",
                before: before.shown(),
                after,
            }));
        }
        let after =
            self.behaviour(lowered, lowering, Limits { steps: LIMITS.steps * GROWTH, memory: LIMITS.memory * GROWTH })?;
        let fault = match (&before.stop, &after.stop) {
            (_, Some((Cause::Refused, why))) => return Err(format!("after the rule: {why}")),
            (_, Some((Cause::Undefined, _))) => "it adds undefined behaviour",
            (_, Some((Cause::Limit, _))) => "the program no longer ends",
            (old, new) if old.is_some() != new.is_some() || before.status != after.status => {
                "it changes how the program ends"
            }
            _ if !prints_alike(&before, &after) => "it changes the result",
            (None, None) if after.leaks > before.leaks && !before.has_large_values => "it leaks memory",
            _ => return Ok(Outcome::Same(fired)),
        };
        Ok(Outcome::Differs(Difference { fired, guards, fault, before: before.shown(), after: after.shown() }))
    }

    fn behaviour(&self, module: Module, lowering: &Lowering, limits: Limits) -> Result<Behaviour, String> {
        let program =
            self.meanings.compile(module, "main", lowering.index_width, limits).map_err(|fault| fault.message)?;
        let mut printed = Vec::new();
        let run = program.run(limits, Style::Exact, &mut printed);
        let stopped_at = if let End::Stopped(_, fault) = &run.end { Some(fault.at) } else { None };
        let (stop, status) = match run.end {
            End::Exited(status) => (None, status),
            End::Stopped(cause, fault) => (Some((cause, fault.message)), 0),
            End::Unwritten(error) => return Err(error.to_string()),
        };
        let (inexact_width, has_large_values) = (program.inexact_width, program.has_large_values);
        let printed = String::from_utf8_lossy(&printed).into_owned();
        Ok(Behaviour { printed, stop, stopped_at, status, leaks: run.leaks, inexact_width, has_large_values })
    }
}

impl Behaviour {
    fn shown(&self) -> String {
        let mut printed = self.printed.split_whitespace().collect::<Vec<_>>().join(" ");
        if let Some((end, _)) = printed.char_indices().nth(MAX_SHOWN) {
            printed.replace_range(end.., " ...");
        }
        let printed = if printed.is_empty() { "nothing" } else { &printed };
        let end = match (&self.stop, self.leaks) {
            (Some((_, why)), _) => format!(", and stops: {why}"),
            (None, 0) => String::new(),
            (None, leaks) => format!(", and ends with {leaks} allocated"),
        };
        format!("prints {printed}{end}")
    }
}

fn prints_alike(before: &Behaviour, after: &Behaviour) -> bool {
    fn words(text: &str) -> Vec<&str> {
        text.split_inclusive([' ', '\n', ','])
            .flat_map(|word| <[&str; 2]>::from(word.split_at(word.trim_end_matches([' ', '\n', ',']).len())))
            .collect()
    }
    // A rule may not make an exact program inexact, so only the first run counts.
    let tolerance = before.inexact_width.map(|width| match width {
        ..32 => 0.06,
        32 => 1e-4,
        _ => 1e-9,
    });
    let float = |word: &str| word.parse::<f64>().ok().filter(|number| number.is_finite() && word.contains(['.', 'e']));
    let is_near = |a: &str, b: &str| match (tolerance, float(a), float(b)) {
        (Some(tolerance), Some(a), Some(b)) => (a - b).abs() <= tolerance * a.abs().max(1.0),
        _ => false,
    };
    let (old, new) = (words(&before.printed), words(&after.printed));
    old.len() == new.len()
        && old.iter().zip(new).all(|(&old, new)| old == new || old == POISON || old == UNSET || is_near(old, new))
}
