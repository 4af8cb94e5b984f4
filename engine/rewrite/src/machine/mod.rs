//! What rules run on, whether compiled or interpreted: calls, limits, failure, and the state of one rewrite.

mod build;
mod calls;
mod clone;
mod convert;
mod effects;
mod fold;
mod formulas;
mod fresh;
mod infer;
mod least;
mod limits;
mod lists;
mod maps;
mod methods;
mod order;
mod parts;
mod plain;
mod rewrite;
mod scope;
mod scratch;
mod setting;
mod symbols;
mod uses;
mod view;
mod word;

use patternc_ir::cache::Switch;
use patternc_schema::FunctionId;
use rustc_hash::FxHashMap;

pub(crate) use clone::MAX_DEPTH;
pub use effects::Effect;
pub use fold::{INDEX_WIDTHS, width_on};
pub use fold::{MAX_LANES, number_in};
pub use fresh::{FreshName, marks};
pub use least::{held, plain_number};
pub use lists::Items;
pub use plain::{Plain, Returned};
pub use rewrite::Point;
pub use rewrite::{Attempt, Edits};
pub use scope::{Additions, TablePlace};
pub(crate) use setting::is_illegal;
pub use setting::{OpStatus, Setting};
pub use uses::Uses;
pub use word::{FromWord, IntoWord};

use patternc_ir::registry::Registry;
use patternc_ir::{Attr, Body, Context, List, Op, Str, Term, Type, Word};

use crate::family::Family;
use crate::library::{Code, Linked, NOT_DECLARED, Rulebook};

/// A rule has failed. The machine knows why, if anyone asked.
#[derive(Debug)]
pub struct Stop;

pub type Outcome<T = Word> = Result<T, Stop>;

/// One a thread. It keeps caches, so reuse it.
pub struct Machine<'c> {
    pub context: &'c Context,
    pub registry: &'c Registry,
    pub libraries: &'c [Linked],
    /// The arena being worked on, which the driver lends to it.
    pub body: Body,
    /// The library of the running function.
    library: Option<&'c Linked>,
    pub setting: &'c Setting,

    /// The interpreter's locals.
    pub stack: Vec<Word>,
    lists: lists::Lists,
    pub(crate) maps: maps::Maps,
    work: limits::Work,

    /// Whether to word the reason for a failure. Most failures are never shown, and wording is slow.
    pub explains: bool,
    reason: String,
    /// A limit was passed. That is a fault in the rule, so no other rule is tried.
    is_runaway: bool,
    /// What a rule that ended with `stop` told its client.
    pub(crate) stop_code: Str,

    strings: Vec<Word>,
    constants: Vec<Vec<Option<Word>>>,
    memo: FxHashMap<(u64, [Word; 3]), Word>,
    converted_types: Vec<Type>,
    /// Those that have an entry there.
    types_met: Vec<Type>,
    /// The constants that were last asked about.
    numbers: [std::cell::Cell<parts::Numbers>; 32],
    /// By an op's kind, attributes, operands and result types.
    folds: FxHashMap<Box<[Word]>, Option<List>>,
    /// Whether a term passed a library's test.
    verdicts: FxHashMap<(u32, FunctionId, Term), bool>,
    implementations: methods::Implementations,
    references: symbols::References,

    /// The dense constant whose `literal` a rule last asked for, and that literal.
    pub last_literal: (Attr, Str),

    pub edits: Edits,
    pub scope: scope::Scope<'c>,
    draft: build::Draft,
    pub uses: Option<Uses>,
}

impl<'c> Machine<'c> {
    pub fn new(context: &'c Context, rulebook: &'c Rulebook) -> Self {
        debug_assert!(std::ptr::eq(&*context.registry, &*rulebook.registry), "kinds belong to one registry");
        Self {
            context,
            registry: &rulebook.registry,
            libraries: &rulebook.libraries,
            body: Body::default(),
            library: None,
            setting: Setting::plain(),
            stack: Vec::new(),
            lists: lists::Lists::default(),
            maps: maps::Maps::default(),
            work: limits::Work::default(),
            explains: false,
            reason: String::new(),
            is_runaway: false,
            stop_code: Str::NONE,
            strings: vec![0; rulebook.string_count],
            constants: vec![Vec::new(); rulebook.linked_count()],
            memo: FxHashMap::default(),
            converted_types: Vec::new(),
            types_met: Vec::new(),
            numbers: Default::default(),
            folds: FxHashMap::default(),
            verdicts: FxHashMap::default(),
            implementations: FxHashMap::default(),
            references: FxHashMap::default(),
            last_literal: Default::default(),
            edits: Edits::default(),
            scope: scope::Scope::default(),
            draft: build::Draft::default(),
            uses: None,
        }
    }

    /// Fails the running rule. The reason is only worded if it will be shown.
    #[cold]
    pub fn fail(&mut self, reason: impl FnOnce(&Self) -> String) -> Stop {
        if self.wants_reason() {
            self.reason = reason(self);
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
        self.explains || self.edits.is_changed
    }

    /// Runs the body of a pure function, unless it has been run on these arguments before.
    #[inline]
    pub fn remembered(
        &mut self,
        function: FunctionId,
        arguments: [Word; 3],
        is_list: bool,
        body: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        let key = (u64::from(self.linked().index) << 32 | u64::from(function), arguments);
        if let Some(&result) = self.memo.get(&key) {
            return Ok(result);
        }
        let result = body(self)?;
        let result = if is_list { self.freeze(Items(result)) } else { result };
        if Switch::Calls.is_on() {
            self.memo.insert(key, result);
        }
        Ok(result)
    }

    /// [`Machine::remembered`] for a function without arguments.
    #[inline]
    pub fn constant(
        &mut self,
        function: FunctionId,
        is_list: bool,
        body: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        let (library, function) = (self.linked().index as usize, function as usize);
        if let Some(&Some(result)) = self.constants[library].get(function) {
            return Ok(result);
        }
        let result = body(self)?;
        let result = if is_list { self.freeze(Items(result)) } else { result };
        let known = &mut self.constants[library];
        known.resize(known.len().max(function + 1), None);
        known[function] = Switch::Constants.is_on().then_some(result);
        Ok(result)
    }

    /// The running library's string with this index.
    #[inline]
    pub fn string(&mut self, index: u32) -> Word {
        let linked = self.linked();
        let known = &mut self.strings[linked.first_string + index as usize];
        if *known == 0 {
            *known = self.context.string(linked.library.schema.strings[index as usize]).word();
        }
        *known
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
        self.linked().own_ops.get(self.body.kind(op).0 as usize).copied().unwrap_or(NOT_DECLARED)
    }

    /// Starts on a rule, a verifier or a formula. Lists and maps from before are gone.
    #[inline]
    pub fn begin(&mut self) {
        self.lists.clear();
        self.maps.clear();
        (self.work.steps, self.work.size, self.is_runaway, self.stop_code) = (0, 0, false, Str::NONE);
    }

    #[inline]
    pub fn call(&mut self, library: u32, function: FunctionId, arguments: &[Word]) -> Outcome {
        let linked = &self.libraries[library as usize];
        let caller = self.library.replace(linked);
        let result = match &linked.library.code {
            Code::Compiled { call, .. } => call(self, function, arguments),
            Code::Loaded(interpreter) => interpreter.call(self, function, arguments),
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
    pub fn select(&mut self, library: u32, pass: u32, op: Op, candidates: &mut Vec<u32>) {
        let linked = &self.libraries[library as usize];
        self.library = Some(linked);
        match &linked.library.code {
            Code::Compiled { select, .. } => select(self, pass, op, candidates),
            Code::Loaded(interpreter) => interpreter.select(self, pass, op, candidates),
        }
        candidates.sort_unstable();
    }

    /// Why the last failure happened, if [`Machine::wants_reason`] held then.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// Whether `work` succeeds. A limit that it passes still ends the rule.
    pub fn succeeds<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<bool> {
        let mark = self.gathered().len();
        let result = work(self);
        self.gathered().truncate(mark);
        if !self.is_runaway {
            self.edits.failed_calls.clear();
        }
        if self.is_runaway { Err(Stop) } else { Ok(result.is_ok()) }
    }

    #[inline]
    pub fn linked(&self) -> &'c Linked {
        self.library.expect("only a library's own code asks for its tables")
    }

    #[cold]
    pub fn runaway(&mut self, reason: String) -> Stop {
        (self.reason, self.is_runaway) = (reason, true);
        Stop
    }
}
