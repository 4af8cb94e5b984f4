//! What rules run on.

use patternc_dsl::schema::{Formula, Part};

use crate::ir::{Context, OpKind, Word};

/// Runs the functions that declarations refer to. One a thread; it keeps caches, so reuse it.
pub struct Machine<'c> {
    pub context: &'c Context,
}

impl<'c> Machine<'c> {
    pub fn new(context: &'c Context) -> Self {
        Self { context }
    }

    /// Evaluates a formula of the op `kind`, or says why it has no value.
    ///
    /// `input` gives a type's id, an interned list of types for a variadic group, or an attribute's stored word,
    /// and `None` for what is absent. The result is a type's id, or an interned list of them.
    pub fn evaluate(
        &mut self,
        _kind: OpKind,
        _formula: &Formula,
        _input: impl FnMut(Part) -> Option<Word>,
    ) -> Result<Word, String> {
        Err(String::new())
    }
}
