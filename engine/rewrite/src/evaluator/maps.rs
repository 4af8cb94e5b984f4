//! The maps that a rule computes with. Like its lists, they are gone when the next rule begins.

use patternc_ir::Word;
use rustc_hash::FxHashMap;

/// A map's word is one more than its index.
#[derive(Default)]
pub struct Maps(Vec<Map>);

/// Keeps its entries in the order in which they were added, because the order of ids depends on the threads.
#[derive(Default)]
pub struct Map {
    places: FxHashMap<Word, usize>,
    /// `None` where one was removed.
    entries: Vec<Option<(Word, Word)>>,
}

impl Maps {
    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn add(&mut self) -> Word {
        self.0.push(Map::default());
        self.0.len() as Word
    }

    /// `None` for `?`.
    #[inline]
    pub fn get(&mut self, map: Word) -> Option<&mut Map> {
        self.0.get_mut((map as usize).wrapping_sub(1))
    }
}

impl Map {
    #[inline]
    pub fn get(&self, key: Word) -> Option<Word> {
        Some(self.entries[*self.places.get(&key)?]?.1)
    }

    #[inline]
    pub fn set(&mut self, key: Word, value: Word) {
        let place = *self.places.entry(key).or_insert(self.entries.len());
        self.entries.resize(self.entries.len().max(place + 1), None);
        self.entries[place] = Some((key, value));
    }

    pub fn remove(&mut self, key: Word) {
        if let Some(place) = self.places.remove(&key) {
            self.entries[place] = None;
        }
        // So that listing the entries takes no longer than they are many.
        if self.entries.len() > 2 * self.places.len() {
            self.entries.retain(Option::is_some);
            self.places = self.entries.iter().flatten().enumerate().map(|(place, entry)| (entry.0, place)).collect();
        }
    }

    pub fn size(&self) -> usize {
        self.places.len()
    }

    pub fn entries(&self) -> impl Iterator<Item = (Word, Word)> {
        self.entries.iter().flatten().copied()
    }
}
