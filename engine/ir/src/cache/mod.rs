//! Remembers what was worked out for an op of some kind, types and attributes.
//!
//! A module has many ops but few such keys, so checking, inferring and printing once for each saves most of that work.

mod shape;
mod signature;
mod switches;

pub use shape::OpShape;
pub use signature::Signature;
pub use switches::{Switch, set_switches, threshold};

const SLOT_BITS: u32 = 11;
/// A small input is done before the table would have paid for its memory.
const MISSES_BEFORE_USE: u32 = 500;

/// The default key is that of no op.
pub trait CacheKey: Copy + Default {
    /// Only the high bits are used.
    fn hash(&self) -> u64;
    fn is(&self, other: &Self) -> bool;

    /// Whether it holds all that an answer depends on.
    fn is_whole(&self) -> bool {
        true
    }
}

#[derive(Default)]
pub struct Cache<K, T> {
    /// A new entry takes the place of the one with the same hash.
    entries: Vec<(K, T)>,
    misses: u32,
}

impl<K: CacheKey, T: Copy + Default> Cache<K, T> {
    #[inline(always)]
    pub fn get(&self, key: &K) -> Option<&T> {
        self.entries.get(self.slot(key)).filter(|entry| key.is(&entry.0)).map(|entry| &entry.1)
    }

    /// Counts a miss, and says whether its answer would be kept.
    pub fn wants_more(&mut self) -> bool {
        self.misses = MISSES_BEFORE_USE.min(self.misses + 1);
        self.misses >= threshold(MISSES_BEFORE_USE)
    }

    pub fn insert(&mut self, key: &K, answer: T) {
        if self.wants_more() && key.is_whole() {
            self.entries.resize(1 << threshold(SLOT_BITS).max(4), Default::default());
            let slot = self.slot(key);
            self.entries[slot] = (*key, answer);
        }
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.misses = 0;
    }

    #[inline(always)]
    fn slot(&self, key: &K) -> usize {
        (key.hash() >> (u64::BITS - SLOT_BITS)) as usize & self.entries.len().wrapping_sub(1)
    }
}
