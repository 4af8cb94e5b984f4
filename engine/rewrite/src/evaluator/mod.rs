//! The evaluator: what a running rule computes with, how much work it may do, and why it failed.
//!
//! It knows types and attributes, and no op.

mod limits;
mod lists;
mod maps;

pub use limits::{BYTES_A_STEP, INTERNED_BYTES, Subject};
pub use lists::{Items, is_scratch};
use patternc_ir::{Context, Str, Word};

/// A rule has failed. The evaluator knows why, if anyone asked.
#[derive(Debug)]
pub struct Stop;

pub type Outcome<T = Word> = Result<T, Stop>;

pub struct Evaluator<'c> {
    context: &'c Context,
    /// The interpreter's locals.
    pub(crate) stack: Vec<Word>,
    lists: lists::Lists,
    pub(crate) maps: maps::Maps,
    work: limits::Work,
    /// Whether to word the reason for a failure. Most failures are never shown, and wording is slow.
    pub explains: bool,
    pub(crate) reason: String,
    /// The calls that the failure came out of, from the innermost.
    pub(crate) failed_calls: Vec<String>,
    /// A limit was passed. That is a fault in the rule, so no other rule is tried.
    pub(crate) is_runaway: bool,
    /// What a rule that ended with `stop` told whoever ran it.
    pub(crate) stop_code: Str,
}

impl<'c> Evaluator<'c> {
    pub fn new(context: &'c Context) -> Self {
        let (stack, lists, maps, work, reason, failed_calls, stop_code) = Default::default();
        Self { context, stack, lists, maps, work, explains: false, reason, failed_calls, is_runaway: false, stop_code }
    }

    /// Starts on a rule, a verifier or a formula. Lists and maps from before are gone.
    #[inline]
    pub fn begin(&mut self) {
        debug_assert!(self.stack.is_empty() && self.work.depth == 0, "the running rule would lose its lists");
        self.lists.clear();
        self.maps.clear();
        (self.work.steps, self.work.size, self.is_runaway, self.stop_code) = (0, 0, false, Str::NONE);
    }

    /// Fails the rule for a fault of its own.
    #[cold]
    pub fn runaway(&mut self, reason: String) -> Stop {
        (self.reason, self.is_runaway) = (reason, true);
        Stop
    }
}
