//! What the IR and its text need of the rule files. The layer that runs rules provides it.

use std::sync::Arc;

use patternc_schema::{Formula, Part};

use crate::registry::Registry;
use crate::{Body, Context, OpKind, Word};

/// Declared ops, types and attributes, with the code of their declarations.
pub trait Dialects: Send + Sync {
    fn registry(&self) -> &Arc<Registry>;

    /// For one thread. It remembers what it has worked out, so reuse it.
    fn formulas<'c>(&'c self, context: &'c Context) -> Box<dyn Formulas + 'c>;
}

/// Runs the formulas in declarations, such as the one for a result's type.
pub trait Formulas: Send {
    /// Evaluates a formula of the op `kind`, or says why it has no value.
    ///
    /// `input` gives a type's id, an interned list of types for a variadic group, or an attribute's stored word,
    /// and `None` for what is absent. The result is a type's id, or an interned list of them.
    fn evaluate(
        &mut self,
        kind: OpKind,
        formula: &Formula,
        input: &mut dyn FnMut(Part) -> Option<Word>,
    ) -> Result<Word, String>;

    /// What a default, a variable or an equation of the op `kind` gives for `target`, or why it gives nothing.
    ///
    /// Inputs and result are as an op stores them, with an interned list for the types of a variadic group, and `None`
    /// for what is absent. A region is one of [`Formulas::arena`].
    fn compute(
        &mut self,
        kind: OpKind,
        formula: &Formula,
        target: Option<Part>,
        inputs: &[Option<Word>],
    ) -> Result<Option<Word>, String>;

    fn arena(&mut self) -> &mut Body;
}
