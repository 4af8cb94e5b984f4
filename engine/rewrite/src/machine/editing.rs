//! Runs a rule on the rewriter. What the rewriter refuses, the rule fails with.

use std::mem::{swap, take};

use patternc_ir::registry::LibraryId;
use patternc_ir::symbols::Symbols;
use patternc_ir::{Block, Body, Op, Region, Value};
use patternc_schema::CandidateDef;

use super::{Machine, Outcome, Stop};
use crate::rewriter::{Additions, Refusal};

pub enum Attempt {
    Applied,
    /// The rule does not apply, and the IR is as it was.
    Declined,
    /// The rule failed past the point of return.
    Failed,
}

/// The rewriter's methods of these names.
macro_rules! refusable {
    ($($name:ident($($parameter:ident: $ty:ty),*) -> $result:ty;)*) => {$(
        #[inline]
        pub fn $name(&mut self, $($parameter: $ty),*) -> Outcome<$result> {
            self.ir.$name($($parameter),*).map_err(|refusal| self.refused(refusal))
        }
    )*};
}

impl<'c> Machine<'c> {
    refusable! {
        commit() -> ();
        place() -> (Block, Op);
        take_blocks(from: Region, to: Region, before: Block, near: Block) -> ();
        erase(op: Op) -> ();
        require_rule() -> ();
        require_seen(op: Op) -> ();
        require_block(block: Block) -> ();
        require_region(region: Region) -> ();
        require_unmoved(region: Region) -> ();
    }

    /// Lends the machine a body while `work` runs. `unit` is its index, unless it is the root.
    pub fn work_on<T>(
        &mut self,
        body: &mut Body,
        symbols: &'c Symbols,
        unit: Option<usize>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> (T, Additions) {
        self.ir.enter(body, symbols, unit, self.setting.sees_whole_module());
        self.caches.enter_table(self.ir.table_of_body());
        (work(self), self.ir.leave(body))
    }

    /// Lets rules run on ops that are in no module: empties `scratch`, and has it stand in for the body during `work`.
    pub fn in_scratch<T>(&mut self, scratch: &mut Body, work: impl FnOnce(&mut Self) -> T) -> T {
        scratch.copy_from(&Body::default());
        swap(&mut self.ir.body, scratch);
        let kept = (take(&mut self.ir.scope), take(&mut self.ir.edits));
        let result = work(self);
        (self.ir.scope, self.ir.edits) = kept;
        swap(&mut self.ir.body, scratch);
        result
    }

    /// To be called before rewriting an op.
    #[inline(always)]
    pub fn enter_table_of(&mut self, op: Op) {
        if let Some(table) = self.ir.varying_table(op) {
            self.caches.enter_table(table);
        }
    }

    #[inline]
    pub fn candidate(&self, library: LibraryId, index: u32) -> &'static CandidateDef {
        self.libraries[library.index()].library.schema.candidates.at(index as usize)
    }

    /// Runs a candidate. Afterwards the rewriter's `edits` say what it did, or [`Machine::reason`] why it did not.
    #[inline(always)]
    pub fn attempt(&mut self, library: LibraryId, rule: &CandidateDef, op: Op) -> Attempt {
        self.evaluator.begin();
        self.evaluator.failed_calls.clear();
        self.ir.begin(op);
        let result = self.call(library, rule.function, &[op.word()]);
        match (result, self.ir.end() || self.evaluator.is_runaway) {
            (Ok(_), _) => Attempt::Applied,
            (Err(Stop), true) => Attempt::Failed,
            (Err(Stop), false) => {
                self.ir.take_back();
                Attempt::Declined
            }
        }
    }

    /// Replaces values by others, which must have their types once converted.
    pub fn replace(&mut self, old: &[Value], new: &[Value]) -> Outcome<()> {
        if old.len() != new.len() {
            return Err(self.fail(|_| format!("{} values cannot replace {}", new.len(), old.len())));
        }
        for (&old, &new) in old.iter().zip(new) {
            self.ir.check_replaceable(old, new).map_err(|refusal| self.refused(refusal))?;
            if new.is_some() {
                self.check_replacement(old, new)?;
            }
        }
        self.ir.replace(old, new).map_err(|refusal| self.refused(refusal))
    }

    /// [`Machine::replace`] for one value, by one of its own type.
    #[inline]
    pub(crate) fn replace_alike(&mut self, old: Value, new: Value) -> Outcome<()> {
        let replaced = self.ir.check_replaceable(old, new).and_then(|()| self.ir.replace(&[old], &[new]));
        replaced.map_err(|refusal| self.refused(refusal))
    }

    /// A rule that merely declined would look as if it had nothing to do, so this ends the run. Only a canonicalization
    /// is always right to leave an op alone.
    #[cold]
    pub(crate) fn unseen(&mut self, what: &str) -> Stop {
        let reason = format!(
            "it asks for {what}, which a pass over functions cannot see; add `let whole_module = true;` to the pass"
        );
        if self.setting.may_leave_ops() { self.fail(|_| reason) } else { self.runaway(reason) }
    }

    #[cold]
    pub(super) fn refused(&mut self, refusal: Refusal) -> Stop {
        match refusal {
            Refusal::Declined(reason) => self.fail(|_| reason.to_owned()),
            Refusal::Fatal(reason) => self.runaway(reason.to_owned()),
            Refusal::Unseen(what) => self.unseen(what),
        }
    }
}
