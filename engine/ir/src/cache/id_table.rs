//! Finds by hash the number of something that is kept elsewhere.
//!
//! The caches are asked at every op, and wait for memory more than they compute. A general table reads two places before
//! it comes to a key, and spreads its entries out. This reads one, and the entries can lie in the order of their first use.

#[derive(Default)]
pub struct IdTable {
    /// A hash above one more than an id, in the first free slot. At least half are free, which is zero.
    slots: Vec<u64>,
    count: usize,
}

const FIRST_SIZE: usize = 64;

impl IdTable {
    /// What `check` gives for the first id with this hash that it accepts.
    #[inline(always)]
    pub fn find<T>(&self, hash: u32, mut check: impl FnMut(u32) -> Option<T>) -> Option<T> {
        let (mask, mut place) = (self.slots.len().wrapping_sub(1), hash as usize);
        loop {
            let slot = *self.slots.get(place & mask)?;
            let id = (slot as u32).checked_sub(1)?;
            if (slot >> 32) as u32 == hash
                && let Some(found) = check(id)
            {
                return Some(found);
            }
            place = place.wrapping_add(1);
        }
    }

    /// The id takes the place of the one that `is_same` accepts, if there is one.
    pub fn insert(&mut self, hash: u32, id: u32, is_same: impl Fn(u32) -> bool) {
        if 2 * self.count >= self.slots.len() {
            self.grow();
        }
        let place = self.place_for(hash, |slot| (slot >> 32) as u32 == hash && is_same(slot as u32 - 1));
        self.count += usize::from(self.slots[place] == 0);
        self.slots[place] = u64::from(hash) << 32 | u64::from(id + 1);
    }

    pub fn clear(&mut self) {
        self.slots.clear();
        self.count = 0;
    }

    #[cold]
    fn grow(&mut self) {
        let size = FIRST_SIZE.max(2 * self.slots.len());
        for slot in std::mem::replace(&mut self.slots, vec![0; size]).into_iter().filter(|&slot| slot != 0) {
            let place = self.place_for((slot >> 32) as u32, |_| false);
            self.slots[place] = slot;
        }
    }

    #[inline]
    fn place_for(&self, hash: u32, may_replace: impl Fn(u64) -> bool) -> usize {
        let (mask, mut place) = (self.slots.len() - 1, hash as usize);
        while self.slots[place & mask] != 0 && !may_replace(self.slots[place & mask]) {
            place = place.wrapping_add(1);
        }
        place & mask
    }
}

/// Adds two words to a hash. All bits of the result depend on all of theirs.
#[inline(always)]
pub fn mixed(hash: u64, first: u64, second: u64) -> u64 {
    let product = u128::from(hash ^ first ^ 0x2545_f491_4f6c_dd1d) * u128::from(second ^ 0x9e37_79b9_7f4a_7c15);
    product as u64 ^ (product >> 64) as u64
}
