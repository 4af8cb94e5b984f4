//! Runs one program before and after a lowering, and says whether the second run refines the first.

use patternc_execute::{Cause, End, Limits, POISON, Precision, Style, UNSET};
use patternc_ir::fault::Fault;
use patternc_ir::{Body, Loc, Module};
use patternc_rewrite::driver::{self, Observation};
use patternc_rewrite::verify::verify;

use crate::lowering::Lowering;
use crate::{Bench, Fired, Subject};

const LIMITS: Limits = Limits { steps: 200_000, memory: 1 << 20 };
/// After a lowering, a program may take so many times the steps and the memory.
const GROWTH: u64 = 25;

/// The most of a program's output that a counterexample shows.
const MAX_SHOWN: usize = 240;

const OTHER_RESULT: &str = "it changes the result";

pub enum Outcome {
    NotFired,
    /// The program is undefined, or does not end, to begin with.
    Undefined(String),
    /// A pass refuses it.
    Unlowered(String),
    /// A partial lowering has left casts.
    Incomplete,
    /// Any other reason that the runs show nothing.
    Unjudged(String),
    Same(Fired),
    Differs(Difference),
}

pub struct Difference {
    /// Each subject that fired, with the place of an op that it rewrote if rewrites were traced. In the text's order.
    rewrites: Vec<(Loc, usize)>,
    /// Those that can be at fault, in the same order.
    pub suspects: Vec<usize>,
    pub fault: &'static str,
    pub before: String,
    pub after: String,
}

/// What one run did.
pub struct Observed {
    printed: String,
    /// `None` if it returned.
    pub stop: Option<(Cause, Box<Fault>)>,
    status: u8,
    leaks: usize,
    heap_blocks: Vec<(Loc, u64)>,
    precision: Precision,
    has_large_values: bool,
}

impl Difference {
    pub fn fired(&self) -> Fired {
        self.rewrites.iter().map(|rewrite| rewrite.1).collect()
    }
}

impl Subject {
    /// The place tells it from a built-in rule that it was copied from.
    fn is_named(&self, name: &str, location: &str) -> bool {
        name == self.name && location == self.location
    }

    /// Where it fired. Without a trace, all that is known is whether it did.
    fn places(&self, observation: &Observation) -> Vec<Loc> {
        if !observation.traces {
            let has_fired = observation.record.counts.keys().any(|it| self.is_named(it.0, it.1));
            return Vec::from_iter(has_fired.then_some(Loc(0)));
        }
        let named = observation.record.rewrites.iter().filter(|it| self.is_named(it.rule.rule, it.rule.location));
        let own = named.filter(|it| self.among_namesakes.as_ref().is_none_or(|own| own.contains(&it.rule.function)));
        own.map(|rewrite| rewrite.at).collect()
    }
}

impl Bench<'_> {
    /// If a subject is `needed`, the program is known to be valid, and is only run if that one fires.
    pub fn judge(&self, text: &str, lowering: &Lowering, needed: Option<usize>) -> Outcome {
        self.outcome(text, lowering, needed).unwrap_or_else(Outcome::Unjudged)
    }

    fn outcome(&self, text: &str, lowering: &Lowering, needed: Option<usize>) -> Result<Outcome, String> {
        let (rulebook, subjects, mut lowered) = (self.trial.rulebook, self.trial.subjects, self.read(text)?);
        if needed.is_none() {
            verify(rulebook, &mut lowered).map_err(|fault| fault.message)?;
        }
        let traces = needed.is_none_or(|subject| subjects[subject].among_namesakes.is_some());
        let mut observation = Observation { watches: true, traces, ..Observation::default() };
        for (position, stage) in lowering.stages.iter().enumerate() {
            let result = driver::run_observed(rulebook, &mut lowered, stage, Some(&mut observation));
            let is_last_chance = position == lowering.own_stage || result.is_err();
            if is_last_chance && needed.is_some_and(|subject| subjects[subject].places(&observation).is_empty()) {
                return Ok(Outcome::NotFired);
            }
            if let Err(faults) = result {
                return Ok(Outcome::Unlowered(faults.into_iter().next().map(|it| it.message).unwrap_or_default()));
            }
        }
        if lowering.is_partial && has_cast(&mut lowered) {
            return Ok(Outcome::Incomplete);
        }
        let places = |(index, subject): (usize, &Subject)| {
            subject.places(&observation).into_iter().map(move |place| (place, index))
        };
        let mut rewrites: Vec<(Loc, usize)> = subjects.iter().enumerate().flat_map(places).collect();
        rewrites.sort_by_key(|&(place, subject)| (place.0, subject));

        let before = self.observe_text(text, lowering.index_width)?;
        match &before.stop {
            Some((Cause::Undefined | Cause::Limit, fault)) => {
                return Ok(Outcome::Undefined(format!("before the rule: {}", fault.message)));
            }
            Some((Cause::Refused, fault)) => return Err(fault.message.clone()),
            _ => {}
        }
        let (fault, after, place) = match verify(rulebook, &mut lowered) {
            Err(fault) => ("what it builds is not valid", format!("is not valid: {}", fault.message), Some(fault.at)),
            Ok(()) => {
                let limits = Limits { steps: LIMITS.steps * GROWTH, memory: LIMITS.memory * GROWTH };
                let after = self.observe(lowered, lowering.index_width, limits)?;
                match fault_between(&before, &after, lowering)? {
                    Some(fault) => (fault, after.shown(), origin(fault, &before, &after)),
                    None => return Ok(Outcome::Same(rewrites.iter().map(|rewrite| rewrite.1).collect())),
                }
            }
        };
        let is_known = rewrites.iter().any(|rewrite| Some(rewrite.0) == place);
        let suspects = rewrites.iter().filter(|it| !is_known || Some(it.0) == place).map(|it| it.1).collect();
        Ok(Outcome::Differs(Difference { rewrites, suspects, fault, before: before.shown(), after }))
    }

    pub fn observe_text(&self, text: &str, index_width: u32) -> Result<Observed, String> {
        self.observe(self.read(text)?, index_width, LIMITS)
    }

    fn observe(&self, module: Module, index_width: u32, limits: Limits) -> Result<Observed, String> {
        let program = self.meanings.compile(module, "main", index_width, limits).map_err(|fault| fault.message)?;
        let mut printed = Vec::new();
        let run = program.run(limits, Style::Exact, &mut printed);
        let (stop, status) = match run.end {
            End::Exited(status) => (None, status),
            End::Stopped(cause, fault) => (Some((cause, fault)), 0),
            End::Unwritten(error) => return Err(error.to_string()),
        };
        Ok(Observed {
            printed: String::from_utf8_lossy(&printed).into_owned(),
            stop,
            status,
            leaks: run.leaks,
            heap_blocks: run.heap_blocks,
            precision: program.precision,
            has_large_values: program.has_large_values,
        })
    }
}

/// Nothing says what a cast between a type and its lowering does.
fn has_cast(module: &mut Module) -> bool {
    module.join_units();
    let (body, cast, mut ops) =
        (&module.root, module.context.op_kind(b"builtin.unrealized_conversion_cast"), Vec::new());
    body.collect_nested(body.first_op(Body::TOP), &mut ops);
    ops.into_iter().any(|op| body.kind(op) == cast)
}

/// How the second run fails to refine the first. An error says why that cannot be told.
fn fault_between(before: &Observed, after: &Observed, lowering: &Lowering) -> Result<Option<&'static str>, String> {
    let Precision { inexact_width, reassociates, has_extremes, has_specials } = before.precision;
    // Tensors have no owner before they are bufferized, and an option may well ask for less to be freed.
    let may_leak = before.has_large_values || lowering.has_option;
    Ok(Some(match (&before.stop, &after.stop) {
        (_, Some((Cause::Refused, fault))) => return Err(format!("after the rule: {}", fault.message)),
        (_, Some((Cause::Undefined, _))) => "it adds undefined behaviour",
        (_, Some((Cause::Limit, _))) => "the program no longer ends",
        (old, new) if old.is_some() != new.is_some() || before.status != after.status => {
            "it changes how the program ends"
        }
        _ if !prints_alike(before, after) => match inexact_width {
            Some(_) if has_extremes || (reassociates && has_specials) => {
                return Err("its floats may be rounded or ordered otherwise, and are too extreme for that".to_owned());
            }
            _ => OTHER_RESULT,
        },
        (None, None) if after.leaks > before.leaks && !may_leak => "it leaks memory",
        _ => return Ok(None),
    }))
}

/// The op whose rule is at fault, where the runs tell: a check that lets through what it should stop, whatever goes
/// wrong after it, or an allocation that has become too small for an access.
fn origin(fault: &str, before: &Observed, after: &Observed) -> Option<Loc> {
    if let Some((_, abort)) = before.stop.as_ref().filter(|_| fault != OTHER_RESULT) {
        return Some(abort.at);
    }
    let size = |run: &Observed, place| run.heap_blocks.iter().find(|block| block.0 == place).map(|block| block.1);
    let has_shrunk = |&place: &Loc| size(after, place).zip(size(before, place)).is_some_and(|(new, old)| new < old);
    after.stop.as_ref()?.1.related.iter().map(|related| related.0).find(has_shrunk)
}

impl Observed {
    fn shown(&self) -> String {
        let mut printed = self.printed.split_whitespace().collect::<Vec<_>>().join(" ");
        if let Some((end, _)) = printed.char_indices().nth(MAX_SHOWN) {
            printed.replace_range(end.., " ...");
        }
        let printed = if printed.is_empty() { "nothing" } else { &printed };
        let end = match (&self.stop, self.leaks) {
            (Some((_, fault)), _) => format!(", and stops: {}", fault.message),
            (None, 0) => String::new(),
            (None, leaks) => format!(", and ends with {leaks} allocated"),
        };
        format!("prints {printed}{end}")
    }
}

fn prints_alike(before: &Observed, after: &Observed) -> bool {
    fn words(text: &str) -> Vec<&str> {
        text.split_inclusive([' ', '\n', ','])
            .flat_map(|word| <[&str; 2]>::from(word.split_at(word.trim_end_matches([' ', '\n', ',']).len())))
            .collect()
    }
    // A rule may not make an exact program inexact, so only the first run counts.
    let tolerance = before.precision.inexact_width.map(|width| match width {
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
