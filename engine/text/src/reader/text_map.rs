//! A map from pieces of the source. Most are short, and those are hashed and compared as one word or two.

use rustc_hash::FxHashMap;

use crate::line_key::LEADING_BYTES;

/// A key is the first `length` bytes of `rest`, which goes on to the end of the source.
#[derive(Default)]
pub struct TextMap<'a, V> {
    tiny: FxHashMap<u64, V>,
    short: FxHashMap<(u64, u64), V>,
    long: FxHashMap<&'a [u8], V>,
}

impl<'a, V: Copy> TextMap<'a, V> {
    #[inline(always)]
    pub fn get(&self, rest: &'a [u8], length: usize) -> Option<V> {
        match tiny_key(rest, length) {
            Some(key) => self.tiny.get(&key).copied(),
            None => self.get_longer(rest, length),
        }
    }

    #[inline(never)]
    fn get_longer(&self, rest: &'a [u8], length: usize) -> Option<V> {
        match short_key(rest, length) {
            Some(key) => self.short.get(&key).copied(),
            None => self.long.get(&rest[..length]).copied(),
        }
    }

    #[inline(never)]
    pub fn insert(&mut self, rest: &'a [u8], length: usize, value: V) {
        match (tiny_key(rest, length), short_key(rest, length)) {
            (Some(key), _) => self.tiny.insert(key, value),
            (_, Some(key)) => self.short.insert(key, value),
            _ => self.long.insert(&rest[..length], value),
        };
    }

    pub fn clear(&mut self) {
        // Clearing takes time for all the room there is, however little of it is used.
        if self.tiny.capacity() + self.short.capacity() + self.long.capacity() > 1 << 13 {
            (self.tiny, self.short, self.long) = Default::default();
        }
        self.tiny.clear();
        self.short.clear();
        self.long.clear();
    }
}

#[inline(always)]
fn tiny_key(rest: &[u8], length: usize) -> Option<u64> {
    let mask = if length <= 8 { LEADING_BYTES[length] as u64 } else { return None };
    match rest.first_chunk() {
        Some(&bytes) => Some(u64::from_le_bytes(bytes) & mask),
        None => Some(rest.iter().rfold(0, |bytes, &byte| bytes << 8 | u64::from(byte)) & mask),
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
