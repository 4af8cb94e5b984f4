//! Interfaces and their methods.

use patternc_ir::{Op, Str, Word};
use smallvec::SmallVec;

use crate::machine::{Items, Machine, Outcome, Stop};

#[inline]
pub fn implements(machine: &mut Machine, op: Op, interface: Str) -> Outcome<bool> {
    Ok(machine.implementation(op, interface).is_some())
}

pub fn has_method(machine: &mut Machine, op: Op, interface: Str, position: usize) -> Outcome<bool> {
    Ok(machine.method(op, interface, position).is_some())
}

/// The checker cannot see where such a call leads, so each counts as if it recursed.
pub fn call_method(machine: &mut Machine, op: Op, interface: Str, position: usize, arguments: Items) -> Outcome {
    let (library, function) = machine.method(op, interface, position).ok_or(Stop)?;
    let arguments: SmallVec<[Word; 4]> = machine.items(arguments).into();
    machine.nested("a method", 4, |machine| machine.call(library, function, &arguments))
}
