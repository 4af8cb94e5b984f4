//! All that the code which the macros emit refers to.

use patternc_ir::registry::LibraryId;
pub use patternc_ir::{Op, Word};
pub use patternc_schema;
use patternc_schema::FunctionId;
pub use patternc_schema::program::Role;

use crate::machine::FromWord;
pub use crate::machine::family::Family;
pub use crate::machine::{IntoWord, Items, Machine, Outcome, Plain, Returned, Stop};
pub use crate::natives::*;

#[inline]
pub fn from_word<T: FromWord>(word: Word) -> T {
    T::from_word(word)
}

#[cold]
pub fn fail_with(reason: Word, machine: &mut Machine) -> Outcome {
    Err(machine.fail_with(from_word(reason)))
}

#[inline(never)]
pub fn fail_with_literal(string: u32, machine: &mut Machine) -> Outcome {
    if machine.wants_reason() { fail_with(machine.string(string), machine) } else { Err(Stop) }
}

#[inline]
pub fn list_of(items: &[Word], machine: &mut Machine) -> Outcome {
    machine.list(items)
}

#[inline(never)]
pub fn build_op(op: u32, parts: &[(Role, Word)], machine: &mut Machine) -> Outcome {
    machine.build(machine.op_kind(op), parts)
}

pub fn call_builtin(function: FunctionId, arguments: &[Word], machine: &mut Machine) -> Outcome {
    machine.call(LibraryId::BUILTIN, function, arguments)
}
