//! The maps that a rule computes with. Like its lists, they are gone when the next rule begins.

use std::cmp::Ordering;

use patternc_ir::Word;
use rustc_hash::FxHashMap;

/// A map's word is one more than its index.
#[derive(Default)]
pub struct Maps(Vec<Map>);

/// Keeps its entries in the order in which they were added, because the order of ids depends on the threads.
#[derive(Default)]
pub struct Map {
    /// Empty while there are so few entries that they are searched.
    places: FxHashMap<Word, usize>,
    /// `None` where one was removed.
    entries: Vec<Option<(Word, Word)>>,
    size: usize,
}

const MAX_SEARCHED: usize = 8;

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
        Some(self.entries[self.place(key)?]?.1)
    }

    pub fn set(&mut self, key: Word, value: Word) {
        if let Some(place) = self.place(key) {
            return self.entries[place] = Some((key, value));
        }
        self.entries.push(Some((key, value)));
        self.size += 1;
        match self.entries.len().cmp(&(MAX_SEARCHED + 1)) {
            Ordering::Less => {}
            Ordering::Equal => self.find_places(),
            Ordering::Greater => _ = self.places.insert(key, self.entries.len() - 1),
        }
    }

    pub fn remove(&mut self, key: Word) {
        let Some(place) = self.place(key) else { return };
        (self.entries[place], self.size) = (None, self.size - 1);
        self.places.remove(&key);
        // So that listing the entries takes no longer than they are many.
        if self.entries.len() > 2 * self.size {
            self.entries.retain(Option::is_some);
            self.find_places();
        }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    #[inline]
    fn place(&self, key: Word) -> Option<usize> {
        match self.entries.len() {
            ..=MAX_SEARCHED => self.entries.iter().position(|entry| entry.is_some_and(|entry| entry.0 == key)),
            _ => self.places.get(&key).copied(),
        }
    }

    fn find_places(&mut self) {
        let entries = self.entries.iter().enumerate().filter(|_| self.entries.len() > MAX_SEARCHED);
        self.places = entries.filter_map(|(place, &entry)| Some((entry?.0, place))).collect();
    }

    pub fn entries(&self) -> impl Iterator<Item = (Word, Word)> {
        self.entries.iter().flatten().copied()
    }
}
