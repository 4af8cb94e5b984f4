//! The locations that `loc(...)` writes, in canonical form.

use patternc_schema::UNSET_INT;
use rustc_hash::FxHashSet;

use crate::{Attr, Context, List, Str, TermKind, Word};

/// A line and a column.
pub type Position = [u32; 2];

/// The locations inside one are attribute ids.
#[derive(Clone, Copy)]
pub enum Location<'a> {
    Unknown,
    File { name: Str, start: Position, end: Position },
    Named { name: Str, inner: Option<Attr> },
    CallSite { callee: Attr, caller: Attr },
    Fused { metadata: Attr, inner: &'a [Word] },
}

impl Context {
    /// After the form, the words are the parameters that rules see.
    pub fn location(&self, location: Location) -> Attr {
        let unplaced = |form: Word, name: Str, metadata: Attr, inner: &[Word]| {
            let none = UNSET_INT as Word;
            [form, name.word(), metadata.word(), self.list(inner).word(), none, none, 0]
        };
        let is_known = |inner: &Attr| !matches!(self.location_in(*inner), Some(Location::Unknown));
        let words = match location {
            Location::Unknown => unplaced(0, Str::NONE, Attr::NONE, &[]),
            Location::File { name, start: [line, column], end } => {
                let end = Word::from(end[0]) << 32 | Word::from(end[1]);
                [1, name.word(), 0, List::EMPTY.word(), line.into(), column.into(), end]
            }
            Location::Named { name, inner } => {
                unplaced(2, name, Attr::NONE, inner.filter(is_known).map(Attr::word).as_slice())
            }
            Location::CallSite { callee, caller } => {
                unplaced(3, Str::NONE, Attr::NONE, &[callee.word(), caller.word()])
            }
            Location::Fused { metadata, inner } => {
                let mut seen = FxHashSet::default();
                let flat = inner.iter().flat_map(|word| match self.location_in(Attr::from_word(*word)) {
                    Some(Location::Fused { metadata: own, inner }) if own == metadata => inner,
                    _ => std::slice::from_ref(word),
                });
                let flat: Vec<Word> =
                    flat.copied().filter(|&word| is_known(&Attr::from_word(word)) && seen.insert(word)).collect();
                match (metadata.some(), &flat[..]) {
                    (None, []) => return self.location(Location::Unknown),
                    (None, &[only]) => return Attr::from_word(only),
                    (Some(_), []) => unplaced(4, Str::NONE, metadata, &[self.location(Location::Unknown).word()]),
                    _ => unplaced(4, Str::NONE, metadata, &flat),
                }
            }
        };
        self.intern(TermKind::LOCATION, &words).into()
    }

    pub fn location_in(&self, attr: Attr) -> Option<Location<'_>> {
        let [form, name, metadata, inner, line, column, end] = self.parameters(attr, TermKind::LOCATION)?;
        let (name, inner) = (Str::from_word(name), self.words(List::from_word(inner)));
        Some(match form {
            0 => Location::Unknown,
            1 => Location::File { name, start: [line as u32, column as u32], end: [(end >> 32) as u32, end as u32] },
            2 => Location::Named { name, inner: inner.first().copied().map(Attr::from_word) },
            3 => Location::CallSite { callee: Attr::from_word(inner[0]), caller: Attr::from_word(inner[1]) },
            _ => Location::Fused { metadata: Attr::from_word(metadata), inner },
        })
    }
}
