//! Clean-up that follows from the declarations alone, and needs no rule.

mod blocks;
mod constants;
mod dead;
mod duplicates;

pub use blocks::{Waypoint, forwarded_arguments, steps};
pub use constants::Constants;

use crate::machine::Machine;

/// Removes unreachable blocks, joins those that always run together, puts constants on the right, and removes what has
/// no effect and no use.
pub fn tidy(machine: &mut Machine, simplifies_regions: bool) {
    let mut ops = super::all_ops(machine);
    if simplifies_regions && blocks::simplify(machine, &ops) {
        ops = super::all_ops(machine);
        machine.ir.update_operands(&ops);
    }
    ops.iter().for_each(|&op| constants::move_right(machine, op));
    dead::remove(machine, &ops, simplifies_regions);
}

/// Makes equal computations one, and removes what has no effect and no use.
pub fn deduplicate(machine: &mut Machine) {
    duplicates::merge(machine);
    let ops = super::all_ops(machine);
    machine.ir.update_operands(&ops);
    dead::remove(machine, &ops, true);
}

/// Keeps one of each constant, at the start of its function. The others are only redirected.
pub fn gather_constants(machine: &mut Machine) {
    let mut constants = Constants::default();
    for op in steps(machine).into_iter().filter_map(Waypoint::runnable_op) {
        if let Some(equal) = Constants::includes(machine, op).then(|| constants.place(machine, op)).flatten() {
            machine.ir.body.results(op).for_each(|old| machine.ir.redirect(old, equal));
            machine.ir.body.unlink_op(op);
        }
    }
}
