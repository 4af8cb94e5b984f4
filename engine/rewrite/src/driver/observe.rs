//! Records what the rules do, for `--trace`, `--why-not`, `--stats` and `patternc test`.
//!
//! Each body is recorded by itself, and the records are joined in the bodies' order, so threads leave no mark.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use patternc_ir::registry::LibraryId;
use patternc_ir::{Loc, Op};
use patternc_schema::CandidateDef;
use patternc_text::{print_op_line, print_value_name};

use super::pass::StagePass;
use super::why_not::{Inquiry, Suspect, Verdict};
use crate::machine::library::Rulebook;
use crate::machine::{Attempt, Machine};

/// What to record, and what has been recorded.
#[derive(Default)]
pub struct Observation {
    /// Without this, the drivers run as they do unobserved, and only `times` is filled in.
    pub watches: bool,
    pub traces: bool,
    /// Whether to say how an e-graph came to each new value, and whether to draw it.
    pub explains: bool,
    pub draws: bool,
    /// The input, from which those two take the names of values.
    pub source: Arc<[u8]>,
    /// The names of the rules to give verdicts on.
    pub why_not: Vec<String>,
    pub record: Record,
    /// The name of each rule of `why_not`, with that of an op that it has been tried on.
    pub sought: Vec<(&'static str, &'static str)>,
    /// Left to the caller, who has the clock.
    pub times: Vec<(String, Duration)>,
}

#[derive(Default)]
pub struct Record {
    /// How often each rule applied, by its name and location.
    pub counts: BTreeMap<(&'static str, &'static str), u64>,
    pub rewrites: Vec<Rewrite>,
    pub verdicts: Vec<Verdict>,
    /// How many e-graphs stopped for each reason, and how many of all gave something cheaper.
    pub stops: BTreeMap<&'static str, u64>,
    pub improved_pieces: u64,
    pub explanations: Vec<Explanation>,
    /// Where each e-graph's ops begin, and the statements of its Graphviz `digraph`.
    pub drawings: Vec<(Loc, String)>,
}

/// How an e-graph took a value from its old form to its new one.
pub struct Explanation {
    pub at: Loc,
    pub value: String,
    pub old: String,
    pub new: String,
    /// Each a rule, and the part of the term that it changed, before and after.
    pub steps: Vec<[String; 3]>,
}

pub struct Rewrite {
    pub rule: &'static CandidateDef,
    pub at: Loc,
    pub removed: Vec<String>,
    pub built: Vec<String>,
    /// The names of each old value and its replacement.
    pub replaced: Vec<(String, String)>,
}

/// Watches one stage on one body.
pub struct Observer {
    traces: bool,
    pub explains: bool,
    pub draws: bool,
    source: Arc<[u8]>,
    inquiry: Inquiry,
    pub record: Record,
}

/// What the observers of one stage look for.
pub(super) struct Brief {
    traces: bool,
    explains: bool,
    draws: bool,
    source: Arc<[u8]>,
    suspects: Arc<[Suspect]>,
}

/// Runs a driver on a body.
pub(super) fn during<T>(
    machine: &mut Machine,
    brief: Option<&Brief>,
    work: impl FnOnce(&mut Machine, Option<&mut Observer>) -> T,
) -> (T, Option<Record>) {
    let mut observer = brief.map(|brief| {
        let inquiry = Inquiry::new(machine, brief.suspects.clone());
        let Brief { traces, explains, draws, .. } = *brief;
        Observer { traces, explains, draws, source: brief.source.clone(), inquiry, record: Record::default() }
    });
    let result = work(machine, observer.as_mut());
    (result, observer.map(|observer| Record { verdicts: observer.inquiry.finish(), ..observer.record }))
}

impl Observation {
    pub(super) fn brief(&mut self, rulebook: &Rulebook, passes: &[StagePass]) -> Brief {
        let of_pass = |(name, pass)| Suspect::all(rulebook, pass, name);
        let suspects: Arc<[Suspect]> = (self.why_not.iter().map(String::as_str))
            .flat_map(|name| passes.iter().map(move |&pass| (name, pass)))
            .flat_map(of_pass)
            .collect();
        let sought = |suspect: &Suspect| Some((suspect.rule.rule, rulebook.registry.op(suspect.root?)?.def.name));
        self.sought.extend(suspects.iter().filter_map(sought));
        Brief { traces: self.traces, explains: self.explains, draws: self.draws, source: self.source.clone(), suspects }
    }

    pub(super) fn add(&mut self, record: Record) {
        record.counts.into_iter().for_each(|(rule, count)| *self.record.counts.entry(rule).or_default() += count);
        self.record.rewrites.extend(record.rewrites);
        self.record.verdicts.extend(record.verdicts);
        record.stops.into_iter().for_each(|(reason, count)| *self.record.stops.entry(reason).or_default() += count);
        self.record.improved_pieces += record.improved_pieces;
        self.record.explanations.extend(record.explanations);
        self.record.drawings.extend(record.drawings);
    }
}

impl Observer {
    pub fn count(&mut self, rule: &'static CandidateDef) {
        *self.record.counts.entry((rule.rule, rule.location)).or_default() += 1;
    }

    /// What the input calls a value, or the value that it took the place of.
    pub fn value_name(&self, machine: &Machine, value: patternc_ir::Value) -> String {
        let (body, op) = (&machine.ir.body, machine.ir.body.defining_op(value));
        let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"%$._-".contains(byte);
        let name: Option<Vec<u8>> = match body.argument_loc(value) {
            Some(at) => self.source.get(at.0 as usize..).map(|text| text.iter().take_while(is_name).copied().collect()),
            None => {
                self.source.get(..body.loc(op).0 as usize).filter(|_| body.results(op).len() == 1).and_then(|text| {
                    let text = text.trim_ascii_end().strip_suffix(b"=")?.trim_ascii_end();
                    Some(text[text.len() - text.iter().rev().take_while(is_name).count()..].to_vec())
                })
            }
        };
        let name = name.and_then(|name| String::from_utf8(name).ok()).filter(|name| name.starts_with('%'));
        name.unwrap_or_else(|| print_value_name(machine.context, body, value))
    }

    /// To be called when a pass has picked its candidates for an op.
    #[cold]
    pub(super) fn selected(&mut self, machine: &Machine, pass: StagePass, op: Op) {
        self.inquiry.selected(machine, pass, op);
    }

    /// [`Machine::attempt`], recorded.
    #[cold]
    pub(super) fn attempt(
        &mut self,
        machine: &mut Machine,
        library: LibraryId,
        rule: &'static CandidateDef,
        op: Op,
    ) -> Attempt {
        let line = |machine: &Machine, op| print_op_line(machine.context, &machine.ir.body, op);
        let before = self.traces.then(|| line(machine, op));
        let attempt = self.inquiry.attempt(machine, library, rule, op);
        if !matches!(attempt, Attempt::Applied) {
            return attempt;
        }
        self.count(rule);
        if let Some(before) = before {
            let (body, edits) = (&machine.ir.body, &machine.ir.edits);
            let others = edits.erased.iter().filter(|&&other| other != op && !edits.built.contains(&other));
            let removed = std::iter::once(before).chain(others.map(|&other| line(machine, other))).collect();
            let built = edits.built.iter().filter(|&&built| body.block_of(built).is_some());
            let built = built.map(|&built| line(machine, built)).collect();
            let replaced = edits.replaced.clone().into_iter().map(|old| {
                let [old, new] = [old, machine.ir.latest(old)]
                    .map(|value| print_value_name(machine.context, &machine.ir.body, value));
                (old, new)
            });
            let replaced = replaced.collect();
            self.record.rewrites.push(Rewrite { rule, at: machine.ir.body.loc(op), removed, built, replaced });
        }
        attempt
    }
}
