//! All that the code which the macros emit refers to.

use patternc_ir::Value;
use patternc_ir::registry::LibraryId;
pub use patternc_ir::{Op, Word};
pub use patternc_schema;
use patternc_schema::FunctionId;
pub use patternc_schema::program::Role;

use crate::machine::FromWord;
pub use crate::machine::family::Family;
pub use crate::machine::{IntoWord, Items, Machine, Outcome, Plain, Returned, Stop};
pub use crate::natives::*;
use crate::rewriter::Reach;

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

/// `depth` is 1 to fill in the op too, and 2 for the answers as well.
#[inline(never)]
pub fn see(op: Op, group: usize, depth: u8, machine: &Machine) -> Seen {
    let mut seen = Seen { value: machine.operand(op, group), op: Op::NONE, index: 0, answers: [0; 4], count: 0 };
    if depth > 0 {
        seen.op = machine.sole_definer(seen.value);
        seen.index = machine.op_index(seen.op);
    }
    if depth > 1
        && let [Some(signed), unsigned] = machine.constant_numbers(seen.value)
    {
        seen.answers = [patternc_schema::plan::ANY_CONSTANT, signed, unsigned.unwrap_or(0), 0];
        seen.count = 2 + usize::from(unsigned.is_some());
    }
    seen
}

/// Comes before each native that is not local, and each Rust function.
#[inline(always)]
pub fn look_elsewhere(machine: &Machine) {
    machine.ir.reads.reach(Reach::ELSEWHERE);
}

/// There are thousands of these, which inlined took longer to build than the rules.
#[inline(never)]
pub fn accept(candidate: u32, candidates: &mut Vec<u32>) {
    candidates.push(candidate);
}

pub fn call_builtin(function: FunctionId, arguments: &[Word], machine: &mut Machine) -> Outcome {
    machine.call(LibraryId::BUILTIN, function, arguments)
}
