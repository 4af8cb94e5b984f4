//! The walk: tries the rules once on each op of the input, on inner ops before the op that holds them.
//!
//! Nothing is removed unasked, and what a rule builds is not visited. Uses are exact after every edit, so that one rule
//! can analyse and rewrite a whole function.

use patternc_ir::Op;
use patternc_ir::fault::Fault;

use super::lineage::erased_in_use_fault;
use super::observe::Observer;
use super::stage::Stage;
use super::{all_ops, apply_first};
use crate::machine::Machine;
use crate::rewriter::Uses;

pub(super) fn run(machine: &mut Machine, stage: &Stage, mut observer: Option<&mut Observer>) -> Result<(), Box<Fault>> {
    let (ops, mut candidates) = (all_ops(machine), Vec::new());
    (machine.ir.uses, machine.ir.edits.has_exact_uses) = (Some(Uses::of(&machine.ir.body, ops.iter().copied())), true);
    for (op, size) in inner_first(machine, &ops) {
        let has_rules = stage.op(machine.context, machine.ir.body.kind(op)).has_rules != 0;
        if !has_rules || !machine.ir.uses.as_ref().is_some_and(|uses| uses.knows(op)) {
            continue;
        }
        machine.enter_table_of(op);
        machine.ir.edits.root_size = size;
        let applied =
            apply_first(machine, observer.as_deref_mut(), stage.passes[0], &stage.tuning, op, &mut candidates);
        machine.ir.edits.root_size = 0;
        let Some(rule) = applied? else { continue };
        machine.ir.count_built();
        if let Some(used) = erased_in_use(machine) {
            return Err(erased_in_use_fault(machine, op, rule, used).into());
        }
    }
    Ok(())
}

/// From a list with each op before those inside it, to one with each after them, and with how many they are.
fn inner_first(machine: &Machine, ops: &[Op]) -> Vec<(Op, usize)> {
    let (mut order, mut open) = (Vec::with_capacity(ops.len()), Vec::<(Op, usize)>::new());
    for &op in ops.iter().chain([&Op::NONE]) {
        let parent = machine.ir.body.parent(op);
        while let Some((done, start)) = open.pop_if(|holder| holder.0 != parent) {
            order.push((done, order.len() - start));
        }
        open.push((op, order.len()));
    }
    order
}

/// A use in a copy that the rule never put anywhere does not count.
fn erased_in_use(machine: &mut Machine) -> Option<Op> {
    (0..machine.ir.edits.erased.len()).find_map(|i| {
        let (op, uses) = (machine.ir.edits.erased[i], machine.ir.uses.as_mut()?);
        let users: Vec<Op> = machine.ir.body.results(op).flat_map(|result| uses.users(result)).collect();
        users.into_iter().any(|user| machine.ir.is_in_module(user)).then_some(op)
    })
}
