//! What the stages note for an editor as they go.

use std::collections::BTreeMap;
use std::sync::Arc;

use patternc_schema::source::Span;

use crate::definition::Definition;

/// A field of this name asks what could stand in its place. See [`crate::index::Index::fields_at_cursor`].
pub const CURSOR: &str = "__cursor__";

#[derive(Clone, Debug, Default)]
pub struct NameUse {
    /// The place of the name in its definition. A variable that an op's declaration implies has none.
    pub definition: Option<Span>,
    /// That of a variable or a field, as it would be written.
    pub ty: Option<String>,
}

/// What the stages note for an index.
#[derive(Default)]
pub(crate) struct Notes {
    pub uses: BTreeMap<Span, NameUse>,
    pub fields_at_cursor: Vec<String>,
    pub definitions: Vec<Definition>,
    /// Built-in names to check against, though the files do not mention them.
    pub wanted: Vec<Arc<str>>,
}
