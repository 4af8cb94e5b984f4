//! Which definitions each file sees, and which hides which.

use patternc_schema::source::Span;
use patternc_syntax::ast;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

/// For each file, the files that it includes, directly or not.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Visibility {
    pub includes: Vec<Vec<bool>>,
    /// The files of the prelude are the first ones.
    pub prelude: u32,
    pub is_builtin: Vec<bool>,
    /// The names of the definitions that only their own files see.
    private: FxHashSet<Span>,
}

impl Visibility {
    pub fn sees(&self, file: u32, other: u32) -> bool {
        file == other || other < self.prelude || self.includes(file, other)
    }

    /// Whether a file sees the definition whose name is there.
    pub fn sees_name(&self, file: u32, name: Span) -> bool {
        file == name.file || (self.sees(file, name.file) && !self.is_private(name))
    }

    pub fn is_private(&self, name: Span) -> bool {
        self.private.contains(&name)
    }

    pub fn note_private(&mut self, items: &[ast::Item]) {
        for item in items {
            match item {
                ast::Item::Private(name) => _ = self.private.insert(*name),
                ast::Item::Foreach(_, items) | ast::Item::Let(_, Some(items)) => self.note_private(items),
                _ => {}
            }
        }
    }

    pub fn is_prelude(&self, file: u32) -> bool {
        file < self.prelude
    }

    /// Whether a definition in `file` hides one of the same name in `other`. Any user's hides a built-in one, so
    /// that a new built-in name changes nothing.
    pub fn hides(&self, file: u32, other: u32) -> bool {
        self.includes(file, other)
            || (other < self.prelude && file >= self.prelude)
            || (self.is_builtin[other as usize] && !self.is_builtin[file as usize])
    }

    /// The definitions that `file` sees and that no other hides.
    pub fn nearest<'a, T>(&self, file: u32, all: &'a [(Span, T)]) -> impl Iterator<Item = &'a (Span, T)> {
        let seen = move || all.iter().filter(move |entry| self.sees_name(file, entry.0));
        seen().filter(move |entry| !seen().any(|other| self.hides(other.0.file, entry.0.file)))
    }

    fn includes(&self, file: u32, other: u32) -> bool {
        self.includes[file as usize].get(other as usize) == Some(&true)
    }
}
