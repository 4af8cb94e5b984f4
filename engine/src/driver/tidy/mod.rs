//! Clean-up that follows from the declarations alone, and needs no rule.

mod blocks;
mod constants;
mod dead;
mod duplicates;

pub(super) use blocks::{Step, forwarded_arguments, steps};
pub(super) use constants::Constants;

use crate::ir::Op;
use crate::machine::Machine;

/// Removes unreachable blocks, joins those that always run together, and removes what has no effect and no use.
pub(super) fn tidy(machine: &mut Machine) {
    let mut ops = super::all_ops(machine);
    if blocks::simplify(machine, &ops) {
        ops = super::all_ops(machine);
        update_operands(machine, &ops);
    }
    dead::remove(machine, &ops);
}

/// Makes equal computations one, and removes what has no effect and no use.
pub(super) fn deduplicate(machine: &mut Machine) {
    duplicates::merge(machine);
    let ops = super::all_ops(machine);
    update_operands(machine, &ops);
    dead::remove(machine, &ops);
}

/// Swaps each operand for the value that has taken its place.
pub(super) fn update_operands(machine: &mut Machine, ops: &[Op]) {
    for &op in ops {
        for i in 0..machine.body.operands(op).len() {
            machine.body.operands_mut(op)[i] = machine.latest(machine.body.operands(op)[i]);
        }
    }
}
