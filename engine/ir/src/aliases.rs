//! The aliases of a file, for the texts that still name them after it has been read.

use std::sync::{PoisonError, RwLock};

use rustc_hash::FxHashMap;

use crate::{List, Str, Term};

#[derive(Default)]
pub struct Aliases(RwLock<AliasTable>);

#[derive(Default)]
struct AliasTable {
    /// The names have their sigils.
    positions: FxHashMap<Box<[u8]>, usize>,
    meanings: Vec<AliasTarget>,
    /// For the first so many definitions.
    tokens: Vec<List>,
}

#[derive(Clone, Copy)]
pub struct AliasTarget {
    pub term: Term,
    pub definition: Str,
}

impl Aliases {
    pub fn add(&self, name: &[u8], meaning: AliasTarget) {
        let table = &mut *self.0.write().unwrap_or_else(PoisonError::into_inner);
        table.positions.insert(name.into(), table.meanings.len());
        table.meanings.push(meaning);
    }

    pub fn get(&self, name: &[u8]) -> Option<AliasTarget> {
        let [b'#' | b'!', ..] = name else { return None };
        let table = self.0.read().unwrap_or_else(PoisonError::into_inner);
        Some(table.meanings[*table.positions.get(name)?])
    }

    /// What `split` makes of an alias's definition. It is given that, and a way to ask the same of an earlier alias.
    /// They are done in order, so a long chain of aliases takes no stack, and a ring of them is not followed.
    pub fn tokens(&self, name: &[u8], split: impl Fn(Str, &dyn Fn(&[u8]) -> Option<List>) -> List) -> Option<List> {
        self.get(name)?;
        let AliasTable { positions, meanings, tokens } = &mut *self.0.write().unwrap_or_else(PoisonError::into_inner);
        let position = *positions.get(name)?;
        while tokens.len() <= position {
            let earlier = |name: &[u8]| tokens.get(*positions.get(name)?).copied();
            let next = split(meanings[tokens.len()].definition, &earlier);
            tokens.push(next);
        }
        Some(tokens[position])
    }
}
