//! The register code that a program is compiled to.
//!
//! A register holds one scalar of up to 128 bits. A vector, a struct or a memref is a list of registers, so taking one
//! apart or putting one together costs nothing at run time.

use patternc_ir::{FloatFormat, Loc};
use patternc_schema::{Binary, BitCount, Meaning};

use crate::floats::{Function as FloatFunction, Rounding};
use crate::memory::Place;
use crate::runtime::External;

pub type Reg = u32;

pub const MAX_WIDTH: u32 = 128;

/// A scalar. The bits above its width are zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    pub bits: u128,
    /// [`POISON`], [`UNSET`], both or neither. A result has those of all that it was computed from.
    pub state: u8,
}

pub const POISON: u8 = 1;
/// It comes from memory that was never written, or from `undef`.
pub const UNSET: u8 = 2;

impl Cell {
    #[inline(always)]
    pub fn of(bits: u128) -> Self {
        Self { bits, state: 0 }
    }

    /// What a message calls a value that has a state.
    pub fn flaw(self) -> &'static str {
        if self.state & POISON != 0 { "poison" } else { "a value that was never set" }
    }
}

/// A range of [`Function::lists`].
#[derive(Clone, Copy, Default)]
pub struct List {
    pub start: u32,
    pub len: u32,
}

/// Where a scalar lies, from an address.
#[derive(Clone, Copy)]
pub struct Access {
    pub address: Reg,
    pub offset: u32,
    pub bytes: u8,
    /// A lane of a vector may begin inside a byte.
    pub shift: u8,
    pub width: u8,
    /// The logarithm of what the address must be a multiple of.
    pub alignment: u8,
}

#[derive(Clone, Copy)]
pub enum Instruction {
    Move {
        to: Reg,
        from: Reg,
    },
    Binary {
        binary: Binary,
        width: u8,
        to: Reg,
        a: Reg,
        b: Reg,
    },
    Count {
        count: BitCount,
        width: u8,
        to: Reg,
        from: Reg,
    },
    Resize {
        from_width: u8,
        width: u8,
        is_signed: bool,
        to: Reg,
        from: Reg,
    },
    Select {
        to: Reg,
        condition: Reg,
        then: Reg,
        otherwise: Reg,
    },
    IsPoison {
        to: Reg,
        from: Reg,
    },
    /// Copies a value, and makes it poison if the bits of `when` are 1. Otherwise it keeps its state, or is made good.
    Taint {
        to: Reg,
        from: Reg,
        when: Reg,
        keeps_state: bool,
    },
    /// An entry of [`Program::formulas`].
    Formula {
        formula: u32,
        operands: List,
        results: List,
    },

    Float {
        function: FloatFunction,
        format: &'static FloatFormat,
        to: Reg,
        operands: [Reg; 3],
    },
    /// `relations` has a bit for each of less, equal, greater and unordered.
    Compare {
        relations: u8,
        format: &'static FloatFormat,
        to: Reg,
        a: Reg,
        b: Reg,
    },
    ToFloat {
        from_width: u8,
        is_signed: bool,
        format: &'static FloatFormat,
        to: Reg,
        from: Reg,
    },
    ToInteger {
        width: u8,
        is_signed: bool,
        format: &'static FloatFormat,
        to: Reg,
        from: Reg,
    },
    Reformat {
        rounding: Rounding,
        formats: [&'static FloatFormat; 2],
        to: Reg,
        from: Reg,
    },

    Allocate {
        place: Place,
        alignment: u8,
        to: Reg,
        bytes: Reg,
    },
    Free {
        address: Reg,
    },
    MarkStack {
        to: Reg,
    },
    ReleaseStack {
        mark: Reg,
    },
    /// The result is poison unless both addresses are in or just after one allocation.
    AdvanceInBounds {
        to: Reg,
        address: Reg,
        bytes: Reg,
    },
    Load {
        to: Reg,
        access: Access,
    },
    Store {
        from: Reg,
        access: Access,
    },
    Copy {
        target: Reg,
        source: Reg,
        bytes: Reg,
        may_overlap: bool,
    },
    Fill {
        target: Reg,
        byte: Reg,
        bytes: Reg,
    },

    Jump {
        target: u32,
    },
    JumpIf {
        condition: Reg,
        is: bool,
        target: u32,
    },
    Call {
        function: u32,
        arguments: List,
        results: List,
    },
    CallAddress {
        address: Reg,
        arguments: List,
        results: List,
    },
    Return {
        values: List,
    },
    /// Undefined behaviour unless the condition holds. The message shows the values.
    Require {
        condition: Reg,
        message: u32,
        values: List,
    },
    /// Undefined behaviour if the bits of `when` are 1: an op's meaning has said so.
    Undefined {
        when: Reg,
        divides: bool,
        message: u32,
        values: List,
    },
    Abort {
        message: u32,
    },
    Refuse {
        message: u32,
    },
}

#[derive(Default)]
pub struct Function {
    pub name: String,
    /// If there is one, the function has no code.
    pub external: Option<External>,
    /// These are the first registers.
    pub parameters: u32,
    pub code: Vec<Instruction>,
    /// The source of each instruction.
    pub places: Vec<Loc>,
    /// What a frame starts as: the constants are in their registers.
    pub registers: Vec<Cell>,
    pub lists: Vec<Reg>,
}

impl Function {
    #[inline(always)]
    pub fn list(&self, list: List) -> &[Reg] {
        &self.lists[list.start as usize..][..list.len as usize]
    }
}

/// Memory that is there from the start.
pub struct Global {
    pub at: Loc,
    pub size: u64,
    pub alignment: u8,
    /// Without these, it begins as never set.
    pub bytes: Option<Vec<u8>>,
    pub is_constant: bool,
}

/// An integer meaning that needs more than [`MAX_WIDTH`] bits on its way, and so runs on exact integers.
pub struct WideFormula {
    pub name: &'static str,
    pub meaning: Meaning,
    pub attributes: Vec<u64>,
    pub operand_widths: Vec<u32>,
    pub result_widths: Vec<u32>,
}

/// How far the floats of two correct runs of a program may differ.
#[derive(Clone, Copy, Default)]
pub struct Precision {
    /// If some results may be approximate, the width of the narrowest such type.
    pub inexact_width: Option<u32>,
    /// Whether sums and products may be taken in another order.
    pub reassociates: bool,
    /// Whether a constant is so large or so small that another rounding could change a result altogether.
    pub has_extremes: bool,
    /// Whether a constant is infinite or NaN.
    pub has_specials: bool,
}

/// A compiled module.
#[derive(Default)]
pub struct Program {
    pub(crate) functions: Vec<Function>,
    pub(crate) globals: Vec<Global>,
    pub(crate) formulas: Vec<WideFormula>,
    pub(crate) messages: Vec<String>,
    /// Functions without parameters that run in turn: those that fill in globals, before constants are protected...
    pub(crate) initializers: Vec<u32>,
    /// ...and then the one that calls the entry.
    pub(crate) start: u32,
    pub precision: Precision,
    /// Whether it has values, such as tensors, that take memory which a lowering must allocate.
    pub has_large_values: bool,
}
