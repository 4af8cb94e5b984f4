//! Clean-up that follows from the declarations alone, and needs no rule.

mod blocks;
mod constants;
mod dead;
mod duplicates;

pub use blocks::{Step, forwarded_arguments, steps};
pub use constants::Constants;

use patternc_ir::Op;

use crate::machine::Machine;

/// Removes unreachable blocks, joins those that always run together, puts constants on the right, and removes what has
/// no effect and no use.
pub fn tidy(machine: &mut Machine) {
    let mut ops = super::all_ops(machine);
    if simplifies_regions(machine) && blocks::simplify(machine, &ops) {
        ops = super::all_ops(machine);
        update_operands(machine, &ops);
    }
    ops.iter().for_each(|&op| constants::move_right(machine, op));
    dead::remove(machine, &ops);
}

/// Makes equal computations one, and removes what has no effect and no use.
pub fn deduplicate(machine: &mut Machine) {
    duplicates::merge(machine);
    let ops = super::all_ops(machine);
    update_operands(machine, &ops);
    dead::remove(machine, &ops);
}

/// Keeps one of each constant, at the start of its function. The others are only redirected.
pub fn gather_constants(machine: &mut Machine) {
    let mut constants = Constants::default();
    for op in steps(machine).into_iter().filter_map(Step::runnable_op) {
        if let Some(equal) = Constants::includes(machine, op).then(|| constants.place(machine, op)).flatten() {
            machine.body.results(op).for_each(|old| machine.redirect(old, equal));
            machine.body.unlink_op(op);
        }
    }
}

/// Swaps each operand for the value that has taken its place.
pub fn update_operands(machine: &mut Machine, ops: &[Op]) {
    for &op in ops {
        for i in 0..machine.body.operands(op).len() {
            machine.body.operands_mut(op)[i] = machine.latest(machine.body.operands(op)[i]);
        }
    }
}

fn simplifies_regions(machine: &Machine) -> bool {
    machine.setting.tuning.simplifies_regions
}
