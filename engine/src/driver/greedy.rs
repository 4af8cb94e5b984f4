//! The greedy driver: applies rules from a worklist until none applies, and removes the pure ops that they leave dead.

use patternc_dsl::schema::{CandidateDef, Traits};

use super::lineage::{Lineage, Origin, failed_rule};
use super::stage::Stage;
use super::{all_ops, apply_first, op_name};
use crate::fault::Fault;
use crate::ir::Op;
use crate::machine::{Machine, Uses};

/// A chain of rewrites may pass every op of a function, as a constant that moves outward does, and this many more.
const SPARE_REWRITE_DEPTH: usize = 1000;

struct Greedy<'s> {
    stage: &'s Stage,
    worklist: Vec<Op>,
    /// By op.
    states: Vec<State>,
    candidates: Vec<u32>,
    lineage: Lineage,
    max_depth: usize,
    /// Ops that may have lost their last use.
    suspects: Vec<Op>,
    nested: Vec<Op>,
}

#[derive(Clone, Copy, Default)]
struct State {
    origin: Origin,
    is_queued: bool,
}

pub(super) fn run(machine: &mut Machine, stage: &Stage) -> Vec<Fault> {
    if machine.body.all_ops().all(|op| stage.op(machine.context, machine.body.kind(op)).has_rules == 0) {
        return Vec::new();
    }
    let mut ops = all_ops(machine);
    let mut uses = Uses::default();
    ops.iter().for_each(|&op| uses.add(&machine.body, op));
    machine.uses = Some(uses);
    let mut greedy = Greedy {
        stage,
        worklist: Vec::new(),
        states: Vec::new(),
        candidates: Vec::new(),
        lineage: Lineage::default(),
        max_depth: ops.len() + SPARE_REWRITE_DEPTH,
        suspects: Vec::new(),
        nested: Vec::new(),
    };
    // An edit queues the ops next to it. A rule may look further than that, so sweep until one changes nothing.
    loop {
        match greedy.sweep(machine, &ops) {
            Ok(true) => ops = all_ops(machine),
            Ok(false) => return Vec::new(),
            Err(fault) => return vec![*fault],
        }
    }
}

impl Greedy<'_> {
    fn sweep(&mut self, machine: &mut Machine, ops: &[Op]) -> Result<bool, Box<Fault>> {
        ops.iter().rev().for_each(|&op| self.queue(machine, op));
        let mut has_changed = false;
        while let Some(op) = self.worklist.pop() {
            self.states[op.index()].is_queued = false;
            if machine.uses.as_ref().is_some_and(|uses| uses.knows(op)) {
                has_changed |= self.rewrite(machine, op)?;
            }
        }
        Ok(has_changed)
    }

    fn queue(&mut self, machine: &Machine, op: Op) {
        self.states.resize(machine.body.op_count(), State::default());
        if self.stage.op(machine.context, machine.body.kind(op)).has_rules != 0
            && !std::mem::replace(&mut self.states[op.index()].is_queued, true)
        {
            self.worklist.push(op);
        }
    }

    fn rewrite(&mut self, machine: &mut Machine, op: Op) -> Result<bool, Box<Fault>> {
        let (pass, origin) = (self.stage.passes[0], self.states[op.index()].origin);
        if self.lineage.depth(origin) > self.max_depth {
            return Err(self.lineage.loop_fault(machine, op, origin).into());
        }
        machine.enter_table_of(op);
        let Some(rule) = apply_first(machine, pass, op, &mut self.candidates)? else { return Ok(false) };
        let (origin, mut uses) = (self.lineage.add(origin, rule), machine.uses.take().unwrap_or_default());
        let result = self.follow_edits(machine, &mut uses, rule, origin);
        machine.uses = Some(uses);
        result.map(|()| true)
    }

    /// Brings the uses and the worklist up to date with what a rule did.
    fn follow_edits(
        &mut self,
        machine: &mut Machine,
        uses: &mut Uses,
        rule: &CandidateDef,
        origin: Origin,
    ) -> Result<(), Box<Fault>> {
        for &op in &machine.edits.built {
            uses.add(&machine.body, op);
        }
        for i in 0..machine.edits.erased.len() {
            self.forget(machine, uses, machine.edits.erased[i]);
        }
        for i in 0..machine.edits.replaced.len() {
            let old = machine.edits.replaced[i];
            let (new, mut users) = (machine.latest(old), std::mem::take(&mut self.nested));
            uses.replace(&mut machine.body, old, new, |user| users.push(user));
            users.drain(..).for_each(|user| self.queue(machine, user));
            self.nested = users;
        }
        if let Some(&used) =
            machine.edits.erased.iter().find(|&&op| machine.body.results(op).any(|result| uses.count(result) > 0))
        {
            let reason = format!("the rule erased `{}`, whose result is still used", op_name(machine, used));
            return Err(failed_rule(machine, machine.edits.root, rule, &reason).into());
        }
        for &op in machine.edits.built.iter().rev() {
            self.queue(machine, op);
            self.states[op.index()].origin = origin;
            self.suspects.push(op);
        }
        self.remove_dead(machine, uses);
        Ok(())
    }

    /// Takes an erased op, and those inside it, out of the counts.
    fn forget(&mut self, machine: &Machine, uses: &mut Uses, op: Op) {
        machine.body.collect_nested(op, &mut self.nested);
        for op in self.nested.drain(..) {
            uses.remove(&machine.body, op);
            self.suspects.extend(
                machine.body.operands(op).iter().filter_map(|&operand| machine.body.defining_op(operand).some()),
            );
        }
    }

    fn remove_dead(&mut self, machine: &mut Machine, uses: &mut Uses) {
        while let Some(op) = self.suspects.pop() {
            let traits = machine.context.traits(machine.body.kind(op));
            let is_removable =
                traits.has(Traits::PURE) && !traits.has(Traits::TERMINATOR) && !traits.has(Traits::SYMBOL);
            if is_removable && uses.knows(op) && machine.body.results(op).all(|result| uses.count(result) == 0) {
                machine.body.unlink_op(op);
                self.forget(machine, uses, op);
            }
        }
    }
}
