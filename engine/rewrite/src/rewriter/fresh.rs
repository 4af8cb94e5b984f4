//! Fresh names, which stand in for themselves until the pass ends.
//!
//! A stand-in is the prefix and then a mark, which the name's number will replace. The mark is a plain word, so it comes
//! through whatever a rule makes of the name: a longer string, an attribute, or that attribute's text.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use memchr::memmem;
use patternc_ir::{Block, Str, Term, TermKind};
use patternc_schema::ParameterKind;

use super::Rewriter;

const MARK_START: &str = "__fresh_";
const MARK_LENGTH: usize = MARK_START.len() + 32;

pub struct FreshName {
    pub table: Block,
    pub prefix: Str,
    pub stand_in: Str,
}

impl FreshName {
    /// The mark in the text of its stand-in.
    pub fn mark(stand_in: &[u8]) -> &[u8] {
        &stand_in[stand_in.len() - MARK_LENGTH..]
    }
}

/// Where a text may have marks.
pub fn marks(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    memmem::find_iter(text, MARK_START).map(|start| start..start + MARK_LENGTH).filter(|mark| mark.end <= text.len())
}

impl Rewriter<'_> {
    /// The mark is a hash, not an id, so that a trace or a message does not depend on the threads.
    pub(super) fn fresh_name(&self, table: Block, prefix: Str, key: Str) -> FreshName {
        let texts = [prefix, key].map(|text| self.context.text(text));
        let [high, low] = [0u8, 1].map(|half| {
            let mut hasher = DefaultHasher::new();
            (half, table, texts).hash(&mut hasher);
            hasher.finish()
        });
        let mark = format!("{MARK_START}{high:016x}{low:016x}");
        FreshName { table, prefix, stand_in: self.context.string([texts[0], mark.as_bytes()].concat()) }
    }

    #[inline]
    pub fn has_fresh_name(&self, text: Str) -> bool {
        self.scope.has_fresh_names() && marks(self.context.text(text)).next().is_some()
    }

    /// To be called for each string, type and attribute that a rule makes. Only if one holds a fresh name must all of
    /// them be searched when the pass ends.
    #[inline]
    pub(crate) fn note_made(&mut self, term: Term) {
        if self.scope.has_fresh_names() && self.holds_fresh_name(term) {
            self.scope.note_embedded_name();
        }
    }

    fn holds_fresh_name(&self, term: Term) -> bool {
        let mut strings = self.context.parts(term).filter(|part| part.0 == ParameterKind::String);
        (self.context.kind(term) == TermKind::STRING && self.has_fresh_name(term.into()))
            || strings.any(|(_, word)| self.has_fresh_name(Str::from_word(word)))
    }
}
