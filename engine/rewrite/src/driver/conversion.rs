//! The conversion driver: one walk, in which each op meets the stage's passes in order.
//!
//! What a rule builds is converted at once, by the same pass or a later one. Nothing is folded or dropped.

use patternc_ir::Op;
use patternc_ir::fault::Fault;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::lineage::{Lineage, Origin};
use super::observe::Observer;
use super::pass::StagePass;
use super::replay::Replay;
use super::stage::Stage;
use super::{all_ops, apply_first, casts};
use crate::machine::Machine;

/// How many rewrites in a row one op of the input may lead to.
const MAX_REWRITE_DEPTH: usize = 1000;

struct Task {
    op: Op,
    /// The first pass that may take it.
    pass: u32,
    origin: Origin,
}

struct Conversion<'s> {
    stage: &'s Stage,
    observer: Option<&'s mut Observer>,
    stack: Vec<Task>,
    candidates: Vec<u32>,
    lineage: Lineage,
    replay: Replay,
    /// The illegal ops that no rule took. A rule for another op may still remove one.
    refused: Vec<(Op, Fault)>,
}

pub(super) fn run(machine: &mut Machine, stage: &Stage, observer: Option<&mut Observer>) -> Vec<Fault> {
    let mut conversion = Conversion {
        stage,
        observer,
        stack: Vec::new(),
        candidates: Vec::new(),
        lineage: Lineage::default(),
        replay: Replay::default(),
        refused: Vec::new(),
    };
    for op in all_ops(machine) {
        if conversion.passes_for(machine, op) == 0 || !stage.reaches(machine, op) {
            continue;
        }
        conversion.lineage.clear();
        let mut next = Some(Task { op, pass: 0, origin: Origin::default() });
        while let Some(task) = next {
            if let Err(fault) = conversion.convert(machine, &task) {
                return vec![*fault];
            }
            conversion.replay.after_task(machine, conversion.stack.len());
            next = conversion.stack.pop();
        }
    }
    // What is directly inside a refused op, such as its terminator, is no news.
    let ops: FxHashSet<Op> = conversion.refused.iter().map(|entry| entry.0).collect();
    let refused = conversion
        .refused
        .into_iter()
        .filter(|&(op, _)| machine.ir.is_in_module(op) && !ops.contains(&machine.ir.body.parent(op)));
    let faults: Vec<Fault> = refused.map(|(_, fault)| fault).collect();
    if faults.is_empty() && !machine.ir.edits.replacements.is_empty() {
        return casts::settle(machine).err().map(|fault| *fault).into_iter().collect();
    }
    faults
}

impl Conversion<'_> {
    /// A bit for each pass that has rules for the op, or does not allow it.
    #[inline(always)]
    fn passes_for(&self, machine: &Machine, op: Op) -> u64 {
        let status = self.stage.setting.op_without_folding(machine.context, machine.ir.body.kind(op));
        status.has_rules | status.illegal
    }

    #[inline(always)]
    fn push(&mut self, machine: &Machine, op: Op, pass: u32, origin: Origin) {
        if self.passes_for(machine, op) >> pass != 0 {
            self.stack.push(Task { op, pass, origin });
        }
    }

    #[inline(always)]
    fn convert(
        &mut self,
        machine: &mut Machine,
        task @ &Task { op, pass: first, origin }: &Task,
    ) -> Result<(), Box<Fault>> {
        if machine.ir.body.block_of(op).is_none() {
            return Ok(());
        }
        let Some(room) = MAX_REWRITE_DEPTH.checked_sub(self.lineage.depth(origin)) else {
            return Err(self.lineage.loop_fault(machine, op, origin).into());
        };
        machine.enter_table_of(op);
        if self.observer.is_none() && self.replay.converts(machine, op, first, room, self.stack.len()) {
            return Ok(());
        }
        self.run_rules(machine, task)
    }

    #[inline(never)]
    fn run_rules(&mut self, machine: &mut Machine, &Task { op, pass: first, origin }: &Task) -> Result<(), Box<Fault>> {
        let status = self.stage.setting.op_without_folding(machine.context, machine.ir.body.kind(op));
        let mut remaining = (status.has_rules | status.illegal) >> first << first;
        while remaining != 0 {
            let position = remaining.trailing_zeros();
            remaining &= remaining - 1;
            let pass = self.stage.passes[position as usize];
            (machine.converting.pass, machine.converting.is_required) = (position, false);
            if let Some(rule) =
                apply_first(machine, self.observer.as_deref_mut(), pass, &self.stage.tuning, op, &mut self.candidates)?
            {
                let origin = self.lineage.add(origin, rule);
                self.replay.count(1);
                // An op with regions is built after the ops inside it, but must be converted before them.
                let (body, mut holders) = (&machine.ir.body, SmallVec::<[Op; 2]>::new());
                for &built in machine.ir.edits.built.iter().rev() {
                    match body.is_plain(built) || body.regions(built).is_empty() {
                        true => self.push(machine, built, position, origin),
                        false => holders.push(built),
                    }
                }
                holders.into_iter().rev().for_each(|holder| self.push(machine, holder, position, origin));
                // An op that the rule kept is still there for the later passes.
                if machine.ir.body.block_of(op).is_some() {
                    continue;
                }
                return Ok(());
            }
            // A rule that insists on its op knows that what a later pass would make of it is wrong.
            if machine.converting.is_required
                || status.illegal >> position & 1 == 1
                    && !self.stage.leaves_for_later(position, machine.context.op_name(machine.ir.body.kind(op)))
            {
                let fault = self.refusal(machine, op, pass);
                self.refused.push((op, fault));
                self.replay.give_up();
                break;
            }
        }
        Ok(())
    }

    /// Tries the candidates again, this time for their reasons.
    #[cold]
    fn refusal(&self, machine: &mut Machine, op: Op, pass: StagePass) -> Fault {
        let mut fault = Fault::new(
            machine.ir.body.loc(op),
            format!("`{}` cannot convert `{}`", pass.name(), machine.shown_name(op)),
        );
        machine.evaluator.explains = true;
        for &candidate in &self.candidates {
            let rule = machine.candidate(pass.library, candidate);
            machine.attempt(pass.library, rule, op);
            let note = format!("rule `{}` ({}): {}", rule.rule, rule.location, machine.reason_with_calls());
            if !fault.notes.contains(&note) {
                fault.notes.push(note);
            }
        }
        machine.evaluator.explains = false;
        if fault.notes.is_empty() {
            fault.notes.push("the pass has no rule that matches this op".to_owned());
        }
        *fault.help("lower this op first, with another pass or with a rule of your own (`--rules FILE`)")
    }
}
