//! A line without the names of its values and blocks. Most lines of a large file have the key of an earlier one.

use std::ops::Range;

use patternc_ir::cache::{self, IdTable};
use wide::u8x16;

use crate::lexer::{DIGIT, sigil_name_end, span};

/// Longer lines seldom come again.
const MAX_CHUNKS: usize = 128;
pub const MAX_NAMES: usize = 32;

/// Sixteen bytes. One that has a sigil, a slash or the line's end is filled up with zeros after that.
type Chunk = u128;

pub struct LineKey {
    /// With room for what [`LineKey::add_equalities`] adds.
    chunks: [Chunk; MAX_CHUNKS + MAX_NAMES],
    length: usize,
    hash: u64,
    names: [Range<u32>; MAX_NAMES],
    name_count: usize,
}

/// A map from keys. Most are short, and are compared sooner by a loop than by a call.
pub struct LineMap<V> {
    places: IdTable,
    /// Each value with its key's share of `chunks`.
    entries: Vec<(Range<u32>, V)>,
    chunks: Vec<Chunk>,
}

impl Default for LineKey {
    fn default() -> Self {
        Self {
            chunks: [0; MAX_CHUNKS + MAX_NAMES],
            length: 0,
            hash: 0,
            names: [const { 0..0 }; MAX_NAMES],
            name_count: 0,
        }
    }
}

impl LineKey {
    /// Makes the key of the text from `start` to the end of its line or to a `//`, and says where that is.
    /// There is none for a line that is long, has many names, or is among the text's last few bytes.
    #[inline(never)]
    pub fn read(&mut self, text: &[u8], start: usize) -> Option<usize> {
        let (mut position, mut hash, mut name_count) = (start, 0, 0);
        for (index, chunk) in self.chunks[..MAX_CHUNKS].iter_mut().enumerate() {
            let bytes = *text.get(position..)?.first_chunk()?;
            let stops = stops(bytes);
            // Apart from the rest, so that the processor can load the next bytes before it has looked at these.
            if stops == 0 {
                *chunk = Chunk::from_le_bytes(bytes);
                (hash, position) = (mixed(hash, *chunk), position + bytes.len());
                continue;
            }
            let stop = stops.trailing_zeros() as usize;
            *chunk = Chunk::from_le_bytes(bytes) & LEADING_BYTES[stop + 1];
            (hash, position) = (mixed(hash, *chunk), position + stop);
            match text[position] {
                b'%' | b'^' => {
                    let end = name_end(text, position);
                    // A sigil without a name must not pass for one with.
                    *self.names.get_mut(name_count).filter(|_| end > position + 1)? = position as u32..end as u32;
                    (position, name_count) = (end, name_count + 1);
                }
                b'/' if text.get(position + 1) != Some(&b'/') => position += 1,
                _ => {
                    (self.length, self.hash, self.name_count) = (index + 1, hash, name_count);
                    return Some(position);
                }
            }
        }
        None
    }

    /// Where the names are in the text. A `%` or `^` in a string is taken for one too.
    #[inline(always)]
    pub fn names(&self) -> &[Range<u32>] {
        &self.names[..self.name_count]
    }

    /// Adds to the key which of its names are the same.
    #[inline]
    pub fn add_equalities(&mut self, text: &[u8]) {
        let last_byte = |name: &Range<u32>| text[name.end as usize - 1];
        let whole = |name: &Range<u32>| &text[name.start as usize..name.end as usize];
        for later in 1..self.name_count {
            let name = &self.names[later];
            let is_same = |other| last_byte(other) == last_byte(name) && whole(other) == whole(name);
            if let Some(first) = self.names[..later].iter().position(is_same) {
                // It comes after the line's end, so it cannot be taken for text.
                let chunk = (first << 8 | later) as Chunk;
                self.chunks[self.length] = chunk;
                (self.length, self.hash) = (self.length + 1, mixed(self.hash, chunk));
            }
        }
    }

    #[inline(always)]
    fn chunks(&self) -> &[Chunk] {
        &self.chunks[..self.length]
    }
}

impl<V> Default for LineMap<V> {
    fn default() -> Self {
        Self { places: IdTable::default(), entries: Vec::new(), chunks: Vec::new() }
    }
}

impl<V> LineMap<V> {
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    pub fn get(&self, key: &LineKey) -> Option<&V> {
        self.place(key).map(|place| &self.entries[place].1)
    }

    pub fn insert(&mut self, key: &LineKey, value: V) {
        if let Some(place) = self.place(key) {
            return self.entries[place].1 = value;
        }
        let start = self.chunks.len() as u32;
        self.chunks.extend_from_slice(key.chunks());
        self.places.insert(key.hash as u32, self.entries.len() as u32, |_| false);
        self.entries.push((start..self.chunks.len() as u32, value));
    }

    pub fn clear(&mut self) {
        self.places.clear();
        self.entries.clear();
        self.chunks.clear();
    }

    #[inline(always)]
    fn place(&self, key: &LineKey) -> Option<usize> {
        let is_it = |&place: &usize| is_key(key, &self.chunks, &self.entries[place].0);
        self.places.find(key.hash as u32, |place| Some(place as usize).filter(is_it))
    }
}

#[inline(always)]
fn is_key(key: &LineKey, chunks: &[Chunk], share: &Range<u32>) -> bool {
    let chunks = &chunks[share.start as usize..share.end as usize];
    chunks.len() == key.length && chunks.iter().zip(key.chunks()).all(|(a, b)| a == b)
}

/// Where the name of a value, with any `#1`, or of a block ends.
#[inline(always)]
pub fn name_end(text: &[u8], start: usize) -> usize {
    let end = sigil_name_end(text, start);
    let is_numbered = text.get(end) == Some(&b'#') && text.get(end + 1).is_some_and(u8::is_ascii_digit);
    if is_numbered && text[start] == b'%' { span(text, end + 1, DIGIT) } else { end }
}

/// By a number of bytes, a mask that keeps so many.
pub static LEADING_BYTES: [u128; 17] = {
    let (mut masks, mut length) = ([u128::MAX; 17], 0);
    while length < 16 {
        masks[length] = (1 << (8 * length)) - 1;
        length += 1;
    }
    masks
};

/// A bit for each byte that may end the line or start a name.
#[inline(always)]
fn stops(bytes: [u8; 16]) -> u16 {
    let is = |byte| u8x16::new(bytes).cmp_eq(u8x16::splat(byte));
    (is(b'%') | is(b'^') | is(b'\n') | is(b'/')).move_mask() as u16
}

#[inline(always)]
fn mixed(hash: u64, chunk: Chunk) -> u64 {
    cache::mixed(hash, chunk as u64, (chunk >> 64) as u64)
}
