//! Which rewrite built the op of which, so that a loop can be stopped and its rules named.

use patternc_ir::Op;
use patternc_ir::fault::Fault;
use patternc_schema::CandidateDef;

use crate::machine::Machine;

/// A rewrite, or with zero the input.
#[derive(Clone, Copy, Default)]
pub(super) struct Origin(u32);

#[derive(Default)]
pub(super) struct Lineage {
    rewrites: Vec<Ancestor>,
}

struct Ancestor {
    parent: Origin,
    rule: &'static CandidateDef,
    depth: usize,
}

/// A rule of a loop is among the last this many rewrites, unless the loop is longer.
const LOOK_BACK: usize = 500;

impl Lineage {
    pub fn clear(&mut self) {
        self.rewrites.clear();
    }

    /// How many rewrites in a row led here.
    pub fn depth(&self, origin: Origin) -> usize {
        self.rewrite(origin).map_or(0, |rewrite| rewrite.depth)
    }

    pub fn add(&mut self, parent: Origin, rule: &'static CandidateDef) -> Origin {
        self.rewrites.push(Ancestor { parent, rule, depth: self.depth(parent) + 1 });
        Origin(self.rewrites.len() as u32)
    }

    pub fn loop_fault(&self, machine: &Machine, op: Op, origin: Origin) -> Fault {
        let recent =
            std::iter::successors(self.rewrite(origin), |rewrite| self.rewrite(rewrite.parent)).take(LOOK_BACK);
        let mut rules: Vec<(&str, &str)> = recent.map(|rewrite| (rewrite.rule.rule, rewrite.rule.location)).collect();
        rules.sort_unstable();
        rules.dedup();
        let names: Vec<String> = rules.iter().map(|rule| format!("`{}`", rule.0)).collect();
        let fault = Fault::new(
            machine.ir.body.loc(op),
            format!("rewriting this op never ends: the rules loop through {}", names.join(", ")),
        );
        let fault =
            rules.iter().fold(fault, |fault, (name, location)| fault.note(format!("`{name}` is at {location}")));
        *fault.help("make one of these rules narrower, so that it does not match what the others build")
    }

    fn rewrite(&self, origin: Origin) -> Option<&Ancestor> {
        self.rewrites.get((origin.0 as usize).wrapping_sub(1))
    }
}

/// For a rule that failed after it had changed the IR, or passed a limit.
pub fn failed_rule(machine: &Machine, op: Op, rule: &CandidateDef, reason: &str) -> Fault {
    let op = machine.ir.edits.blamed.some().unwrap_or(op);
    let fault = Fault::new(machine.ir.body.loc(op), format!("cannot rewrite `{}`: {reason}", machine.shown_name(op)));
    let fault = machine.evaluator.failed_calls.iter().fold(fault, |fault, call| fault.note(call));
    *fault.note(format!("in rule `{}` at {}", rule.rule, rule.location))
}

pub(super) fn erased_in_use_fault(machine: &Machine, op: Op, rule: &CandidateDef, erased: Op) -> Fault {
    let reason = format!("the rule erased `{}`, whose result is still used", machine.shown_name(erased));
    failed_rule(machine, op, rule, &reason)
}
