//! A map from pieces of the source. Most are short, and those are hashed and compared as two words.

use std::cell::Cell;

use patternc_ir::cache::{Switch, threshold};
use rustc_hash::FxHashMap;

use crate::line_key::LEADING_BYTES;

/// Fewer keys are not worth filling [`TextMap::recent`] for.
const MIN_KEYS: usize = 16;
const RECENT_BITS: u32 = 10;

/// A key is the first `length` bytes of `rest`, which goes on to the end of the source.
#[derive(Default)]
pub struct TextMap<'a, V> {
    /// Copies of entries whose keys fit a word, each in the one place that its hash gives.
    recent: Vec<Cell<(u64, V)>>,
    short: FxHashMap<(u64, u64), V>,
    long: FxHashMap<&'a [u8], V>,
}

impl<'a, V: Copy> TextMap<'a, V> {
    #[inline(always)]
    pub fn get(&self, rest: &'a [u8], length: usize) -> Option<V> {
        match self.recent_place(rest, length) {
            Some((word, place)) if place.get().0 == word => Some(place.get().1),
            _ => self.search(rest, length),
        }
    }

    #[inline(never)]
    pub fn insert(&mut self, rest: &'a [u8], length: usize, value: V) {
        match short_key(rest, length) {
            Some(key) => self.short.insert(key, value),
            None => self.long.insert(&rest[..length], value),
        };
        if self.short.len() >= threshold(MIN_KEYS) && Switch::ReadRecent.is_on() {
            self.recent.resize(1 << RECENT_BITS, Cell::new((0, value)));
        }
        self.note(rest, length, value);
    }

    pub fn clear(&mut self) {
        // Clearing takes time for all the room there is, however little of it is used.
        if self.short.capacity() + self.long.capacity() > 1 << 13 {
            (self.short, self.long) = Default::default();
        }
        self.recent.clear();
        self.short.clear();
        self.long.clear();
    }

    #[inline(never)]
    fn search(&self, rest: &'a [u8], length: usize) -> Option<V> {
        match short_key(rest, length) {
            Some(key) => self.short.get(&key).copied().inspect(|&value| self.note(rest, length, value)),
            None => self.long.get(&rest[..length]).copied(),
        }
    }

    fn note(&self, rest: &[u8], length: usize, value: V) {
        self.recent_place(rest, length).into_iter().for_each(|(word, place)| place.set((word, value)));
    }

    #[inline(always)]
    fn recent_place(&self, rest: &[u8], length: usize) -> Option<(u64, &Cell<(u64, V)>)> {
        let word = u64::from_le_bytes(*rest.first_chunk().filter(|_| (1..=8).contains(&length))?) << (64 - 8 * length);
        let hash = (word ^ word >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Some((word, self.recent.get((hash >> (u64::BITS - RECENT_BITS)) as usize)?))
    }
}

/// Padded with zeros, in which no key ends.
#[inline(always)]
fn short_key(rest: &[u8], length: usize) -> Option<(u64, u64)> {
    let mask = LEADING_BYTES.get(length)?;
    let bytes = match rest.first_chunk() {
        Some(&bytes) => u128::from_le_bytes(bytes),
        None => rest.iter().rfold(0, |bytes, &byte| bytes << 8 | u128::from(byte)),
    };
    Some(((bytes & mask) as u64, ((bytes & mask) >> 64) as u64))
}
