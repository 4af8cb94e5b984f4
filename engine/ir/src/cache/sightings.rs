//! Tells a cache which keys have come before, so that it spends no time or room on those that come only once.

use super::is_eager;

const SLOTS: usize = 1 << 12;

/// It may forget a key, or take one for another.
#[derive(Default)]
pub struct Sightings {
    /// The high half of the last hash that fell on each slot.
    tags: Vec<u16>,
}

impl Sightings {
    /// Notes a key's hash, and tells whether it had been noted. An eager cache is told so of every key.
    pub fn has_seen(&mut self, hash: u32) -> bool {
        self.tags.resize(SLOTS, 0);
        let tag = (hash >> 16) as u16;
        std::mem::replace(&mut self.tags[hash as usize % SLOTS], tag) == tag || is_eager()
    }
}
