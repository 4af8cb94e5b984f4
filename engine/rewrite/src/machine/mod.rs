//! What rules run on, whether compiled or interpreted.
//!
//! The machine joins an evaluator, a rewriter and caches to the libraries of a run. What is here needs several of them:
//! building an op, for one, runs the formulas of its declaration, remembers what they gave, and edits the IR.

mod build;
mod calls;
mod clone;
mod convert;
mod editing;
mod effects;
mod evaluating;
pub mod family;
mod fold;
mod formulas;
mod infer;
mod least;
pub mod library;
mod methods;
mod parts;
mod plain;
mod remember;
mod setting;
mod word;

use patternc_schema::FunctionId;

pub(crate) use clone::MAX_DEPTH;
pub use convert::Converting;
pub use editing::Attempt;
pub use effects::OpEffect;
pub use fold::{INDEX_WIDTHS, constant_lanes, number_in, width_on};
pub use least::{held, plain_number};
pub use plain::{Plain, Returned};
pub(crate) use setting::is_illegal;
pub use setting::{OpStatus, Setting, TypeRule};
pub use word::{FromWord, IntoWord};

use patternc_ir::registry::{LibraryId, Registry};
use patternc_ir::{Context, Op, Str, Word};

use self::family::{Family, InFamily};
use self::library::{LibraryCode, Linked, NOT_DECLARED, Rulebook};
use crate::caches::Caches;
use crate::evaluator::Evaluator;
pub use crate::evaluator::{Items, Outcome, Stop};
use crate::rewriter::Rewriter;

/// One a thread. It keeps caches, so reuse it.
pub struct Machine<'c> {
    pub context: &'c Context,
    pub registry: &'c Registry,
    pub libraries: &'c [Linked],
    /// The library of the running function.
    library: Option<&'c Linked>,
    pub setting: &'c Setting,
    pub converting: Converting,
    pub evaluator: Evaluator<'c>,
    pub ir: Rewriter<'c>,
    pub(crate) caches: Caches,
    /// The buffers of the op being built, which are reused.
    draft: Option<Box<build::Parts>>,
}

impl<'c> Machine<'c> {
    pub fn new(context: &'c Context, rulebook: &'c Rulebook) -> Self {
        debug_assert!(std::ptr::eq(&*context.registry, &*rulebook.registry), "kinds belong to one registry");
        Self {
            context,
            registry: &rulebook.registry,
            libraries: &rulebook.libraries,
            library: None,
            setting: Setting::plain(),
            converting: Converting::default(),
            evaluator: Evaluator::new(context),
            ir: Rewriter::new(context),
            caches: Caches::new(rulebook.linked_count()),
            draft: None,
        }
    }

    /// Fails the running rule. The reason is only worded if it will be shown.
    #[cold]
    pub fn fail(&mut self, reason: impl FnOnce(&Self) -> String) -> Stop {
        if self.wants_reason() {
            self.evaluator.reason = reason(self);
        }
        Stop
    }

    /// [`Machine::fail`] with a string of the rule's.
    #[cold]
    pub fn fail_with(&mut self, reason: Str) -> Stop {
        self.fail(|machine| String::from_utf8_lossy(machine.context.text(reason)).into_owned())
    }

    #[inline]
    pub fn wants_reason(&self) -> bool {
        self.evaluator.explains || self.ir.edits.is_changed
    }

    /// The running library's string with this index.
    #[inline]
    pub fn string(&mut self, index: u32) -> Word {
        match self.caches.strings.get(self.linked().first_string + index as usize) {
            Some(&known @ 1..) => known.into(),
            _ => self.new_string_of(index as usize),
        }
    }

    #[cold]
    fn new_string_of(&mut self, index: usize) -> Word {
        let (linked, strings) = (self.linked(), &mut self.caches.strings);
        let string = self.context.string(linked.library.schema.strings[index]);
        strings.resize(strings.len().max(linked.first_string + index + 1), 0);
        strings[linked.first_string + index] = string.0;
        string.word()
    }

    /// The kind of the running library's op with this index.
    #[inline]
    pub fn op_kind(&self, index: u32) -> Word {
        self.linked().op_kinds[index as usize].0.into()
    }

    #[inline]
    pub fn term_kind(&self, index: u32) -> Word {
        self.linked().term_kinds[index as usize].0.into()
    }

    /// The inverse of [`Machine::op_kind`] for an op's kind. No declared op has the answer that others give.
    #[inline]
    pub fn op_index(&self, op: Op) -> u32 {
        self.linked().own_ops.get(self.ir.body.kind(op).0 as usize).copied().unwrap_or(NOT_DECLARED)
    }

    #[inline]
    pub fn call(&mut self, library: LibraryId, function: FunctionId, arguments: &[Word]) -> Outcome {
        let linked = &self.libraries[library.index()];
        match linked.families.place_of(function) {
            Some(InFamily { family, index }) => {
                self.in_family(family, |machine, it| (it.call)(machine, index, arguments))
            }
            None => self.call_own(linked, function, arguments),
        }
    }

    fn call_own(&mut self, linked: &'c Linked, function: FunctionId, arguments: &[Word]) -> Outcome {
        let caller = self.library.replace(linked);
        let result = match &linked.library.code {
            LibraryCode::Compiled { call, .. } => call(self, function, arguments),
            LibraryCode::Loaded(interpreter) => interpreter.call(self, function, arguments),
        };
        self.library = caller;
        result
    }

    /// Runs some code of one of the built-in library's families.
    #[inline]
    pub(crate) fn in_family<T>(&mut self, position: usize, run: impl FnOnce(&mut Self, &Family) -> T) -> T {
        let (linked, family) = self.libraries[0].family(position, self.registry);
        let caller = self.library.replace(linked);
        let result = run(self, family);
        self.library = caller;
        result
    }

    /// Appends the candidates of a pass whose structure fits the op, in the order to try them.
    #[inline]
    pub fn select(&mut self, library: LibraryId, pass: u32, op: Op, candidates: &mut Vec<u32>) {
        let linked = &self.libraries[library.index()];
        self.library = Some(linked);
        match &linked.library.code {
            LibraryCode::Compiled { select, .. } => select(self, pass, op, candidates),
            LibraryCode::Loaded(interpreter) => interpreter.select(self, pass, op, candidates),
        }
        if candidates.len() > 1 {
            candidates.sort_unstable();
        }
    }

    /// An op's name, for a message.
    pub(crate) fn shown_name(&self, op: Op) -> String {
        String::from_utf8_lossy(self.context.op_name(self.ir.body.kind(op))).into_owned()
    }

    /// Why the last failure happened, if [`Machine::wants_reason`] held then.
    pub fn reason(&self) -> &str {
        &self.evaluator.reason
    }

    /// Whether the last rule passed a limit.
    pub fn is_runaway(&self) -> bool {
        self.evaluator.is_runaway
    }

    /// The code that the last rule gave to `stop`. It is empty if the rule ended otherwise.
    pub fn stop_code(&self) -> &[u8] {
        self.evaluator.stop_code.some().map_or(b"", |code| self.context.text(code))
    }

    /// Whether `work` succeeds. A limit that it passes still ends the rule.
    pub fn succeeds<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<bool> {
        let mark = self.gathered().len();
        let result = work(self);
        self.gathered().truncate(mark);
        if !self.evaluator.is_runaway {
            self.evaluator.failed_calls.clear();
        }
        if self.evaluator.is_runaway { Err(Stop) } else { Ok(result.is_ok()) }
    }

    #[inline]
    pub fn linked(&self) -> &'c Linked {
        self.library.expect("only a library's own code asks for its tables")
    }
}
