//! The rewriter: one body of IR, the edits that are made to it, and what can be seen of the module around it.
//!
//! It runs no code of a rule, and knows no pass.

mod edits;
mod fresh;
mod order;
mod scope;
mod symbols;
mod uses;
mod view;

use std::cell::Cell;

pub use edits::{Edits, Point};
pub use fresh::{FreshName, marks};
use patternc_ir::{Body, Context, Op};
pub use scope::{Additions, Scope, TablePlace};
pub use uses::Uses;

pub struct Rewriter<'c> {
    context: &'c Context,
    /// The arena being worked on, which is lent to it.
    pub body: Body,
    pub edits: Edits,
    pub scope: Scope<'c>,
    pub uses: Option<Uses>,
    pub reads: Reads,
    references: symbols::References,
}

/// What has been asked since these were last cleared. A rewrite that asked for neither holds for any op like its own.
#[derive(Default)]
pub struct Reads {
    /// Where an op is, or what is around it.
    pub surroundings: bool,
    /// More of that than symbols, and the attributes of the ops that hold it.
    pub(crate) place: bool,
    /// Which op defines a value.
    pub definitions: Cell<bool>,
    pub(crate) reached: Cell<Reach>,
}

/// What rules have seen or changed, beyond an op's own parts and the ops that take its place.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reach(u8);

impl Reach {
    pub const NOTHING: Self = Self(0);
    /// Which constant a value is.
    pub const CONSTANTS: Self = Self(1);
    /// A symbol has been looked up or added.
    pub const SYMBOLS: Self = Self(2);
    /// The op of the function around it.
    pub const FUNCTION: Self = Self(4);
    pub const ELSEWHERE: Self = Self(8);

    #[inline]
    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl Reads {
    #[inline(always)]
    pub(crate) fn reach(&self, more: Reach) {
        self.reached.set(Reach(self.reached.get().0 | more.0));
    }

    #[inline(always)]
    pub(crate) fn look_elsewhere(&self) {
        self.reach(Reach::ELSEWHERE);
    }

    /// Which op defines a value, or only which constant it is.
    #[inline(always)]
    pub(crate) fn ask_of_definition(&self, which_op: bool, which_constant: bool) {
        self.definitions.set(self.definitions.get() | which_op | which_constant);
        self.reach(Reach((Reach::ELSEWHERE.0 * u8::from(which_op)) | (Reach::CONSTANTS.0 * u8::from(which_constant))));
    }

    #[inline]
    pub(crate) fn look_around(&mut self) {
        (self.surroundings, self.place) = (true, true);
    }
}

/// Why an edit is not made, or a question not answered.
pub enum Refusal {
    /// It cannot be done here, though it may be elsewhere.
    Declined(&'static str),
    /// It can be done nowhere, so whoever asked is at fault.
    Fatal(&'static str),
    /// It needs this, which is in another body.
    Unseen(&'static str),
}

pub type Allowed<T> = Result<T, Refusal>;

impl<'c> Rewriter<'c> {
    pub fn new(context: &'c Context) -> Self {
        let (body, edits, scope, reads, references) = Default::default();
        Self { context, body, edits, scope, uses: None, reads, references }
    }

    /// To be called before an op's regions are read. The header of a symbol is in no block.
    #[inline]
    pub(crate) fn look_inside(&mut self, op: Op) {
        self.reads.place |= self.body.block_of(op).is_some();
    }
}
