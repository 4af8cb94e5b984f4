//! All that the code which the macros emit refers to.

use patternc_ir::Value;
use patternc_ir::registry::LibraryId;
pub use patternc_ir::{Op, Word};
pub use patternc_schema;
pub use patternc_schema::program::Role;
use patternc_schema::{FunctionId, Traits};

use crate::machine::FromWord;
pub use crate::machine::family::Family;
use crate::machine::library::NOT_DECLARED;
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

#[inline(never)]
pub fn list_of(items: &[Word], machine: &mut Machine) -> Outcome {
    machine.list(items)
}

#[inline(never)]
pub fn build_op(op: u32, parts: &[(Role, Word)], machine: &mut Machine) -> Outcome {
    machine.build(machine.op_kind(op), parts)
}

/// What a decision tree knows of an operand. It asks once, however many of its tests are about that.
pub struct Seen {
    pub value: Value,
    /// The op of which it is the only result, and the running library's number for its kind.
    pub op: Op,
    pub index: u32,
    /// The first `count` are its [`Machine::constant_answers`].
    pub answers: [i64; 4],
    pub count: usize,
}

/// Only what the tree asks is filled in.
#[inline(never)]
pub fn see(op: Op, group: usize, asks_op: bool, asks_constant: bool, machine: &Machine) -> Seen {
    let (body, value) = (&machine.ir.body, machine.operand(op, group));
    let (definer, mut seen) =
        (body.defining_op(value), Seen { value, op: Op::NONE, index: NOT_DECLARED, answers: [0; 4], count: 0 });
    if asks_op && body.results(definer).len() == 1 {
        (seen.op, seen.index) = (definer, machine.op_index(definer));
    }
    // A constant is known by its kind, so most values are done with here.
    if asks_constant && machine.context.traits(body.kind(definer)).has(Traits::CONSTANT) {
        (seen.answers, seen.count) = machine.constant_answers(value);
    }
    machine.ir.reads.ask_of_definition(asks_op, asks_constant);
    seen
}

/// Comes before each native that is not local, and each Rust function.
#[inline(always)]
pub fn look_elsewhere(machine: &Machine) {
    machine.ir.reads.look_elsewhere();
}

/// There are thousands of these, which inlined took longer to build than the rules.
#[inline(never)]
pub fn accept(candidate: u32, candidates: &mut Vec<u32>) {
    candidates.push(candidate);
}

pub fn call_builtin(function: FunctionId, arguments: &[Word], machine: &mut Machine) -> Outcome {
    machine.call(LibraryId::BUILTIN, function, arguments)
}
