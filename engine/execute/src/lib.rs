//! Runs a module, with the behaviour that `.pdl` files give its ops. `docs/running.md` describes what a program sees.
//!
//! An op's behaviour is a function that builds other ops, and in the end those of the small `exec` dialect, or ops that
//! have an integer `meaning`. `compile` asks for it once for each op of the program, and turns the result into the
//! register `code` that the `processor` runs. So this crate knows no dialect but `builtin` and `exec`.
//!
//! This crate has no stable interface: depend on `patternc` instead.

mod code;
mod compile;
mod floats;
mod formula;
mod integers;
mod layout;
mod memory;
mod methods;
mod processor;
mod runtime;

use std::io::Write;

use patternc_ir::fault::Fault;
use patternc_ir::{Loc, Module, OpKind};
use patternc_rewrite::library::Rulebook;

pub use code::{Precision, Program};
pub use methods::{Methods, build_with};

/// What the libraries of a rulebook say about behaviour.
pub struct Meanings<'r> {
    rulebook: &'r Rulebook,
    behaviours: Methods,
    hooks: Methods,
    /// In the order to try them.
    type_rules: Vec<methods::Callee>,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub steps: u64,
    /// In bytes, for what the program allocates and for its frames.
    pub memory: u64,
}

/// How a run ended.
pub struct Run {
    pub end: End,
    pub steps: u64,
    /// How many blocks of the heap were never freed.
    pub leaks: usize,
    /// In [`Style::Exact`], the source and the size of each block that was taken from the heap.
    pub heap_blocks: Vec<(Loc, u64)>,
}

pub enum End {
    /// With this exit status. Returning from the entry gives 0.
    Exited(u8),
    Stopped(Cause, Box<Fault>),
    /// The output could not be written.
    Unwritten(std::io::Error),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The program asked to stop, which is a defined thing to do.
    Aborted,
    Undefined,
    Limit,
    /// It came to an op, a type or a function that has no behaviour.
    Refused,
}

/// How numbers are printed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// As MLIR's run-time libraries print them.
    Usual,
    /// For comparing runs: a float with all its digits, and what was never set as [`UNSET`]. The clocks stand still.
    Exact,
}

/// What is printed for a value that is poison, and in [`Style::Exact`] for one that was never set.
pub const POISON: &str = "poison";
pub const UNSET: &str = "unset";

impl Limits {
    pub const DEFAULT: Self = Self { steps: 4_000_000_000, memory: 1 << 30 };
}

impl<'r> Meanings<'r> {
    pub fn new(rulebook: &'r Rulebook) -> Self {
        let mut type_rules = Vec::new();
        for linked in rulebook.libraries.iter().rev() {
            let converters = linked.library.schema.converters.iter().filter(|it| it.name == "TypeMeanings");
            let rules = converters.flat_map(|converter| converter.rules).filter(|rule| rule.own || linked.index.0 == 0);
            type_rules.extend(rules.map(|rule| (linked.index, rule.function)));
        }
        let (behaviours, hooks) = (Methods::of(rulebook, "Runnable"), Methods::of(rulebook, "InterpreterHooks"));
        Self { rulebook, behaviours, hooks, type_rules }
    }

    /// Whether ops of this kind have a behaviour or an integer meaning.
    pub fn covers(&self, kind: OpKind) -> bool {
        self.behaviours.has(kind) || self.rulebook.registry.op(kind).is_some_and(|info| info.has_meaning)
    }

    /// Compiles the function `entry` and all that it reaches. The module must be valid, and is used up. An op without
    /// behaviour is only an error once it is run.
    pub fn compile(
        &self,
        module: Module,
        entry: &str,
        index_width: u32,
        limits: Limits,
    ) -> Result<Program, Box<Fault>> {
        compile::program(self, module, entry, index_width, limits)
    }
}

impl Program {
    pub fn run(&self, limits: Limits, style: Style, output: &mut dyn Write) -> Run {
        processor::run(self, limits, style, output)
    }
}

/// Why a run must stop. Whoever knows the place makes a fault of it.
struct Trap {
    end: Ending,
    message: String,
    related: Vec<(Loc, &'static str)>,
}

enum Ending {
    Stopped(Cause),
    Exited(u8),
    Unwritten(std::io::Error),
}

type Trapped<T = ()> = Result<T, Box<Trap>>;

impl Trap {
    #[cold]
    fn new(cause: Cause, message: impl Into<String>) -> Box<Self> {
        Box::new(Self { end: Ending::Stopped(cause), message: message.into(), related: Vec::new() })
    }

    #[cold]
    fn undefined(what: impl AsRef<str>) -> Box<Self> {
        Self::new(Cause::Undefined, format!("undefined behaviour: {}", what.as_ref()))
    }

    fn ending(end: Ending) -> Box<Self> {
        Box::new(Self { end, message: String::new(), related: Vec::new() })
    }
}

impl From<std::io::Error> for Box<Trap> {
    fn from(error: std::io::Error) -> Self {
        Trap::ending(Ending::Unwritten(error))
    }
}
