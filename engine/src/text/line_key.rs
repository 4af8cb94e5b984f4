//! A line without the names of its values and blocks. Most lines of a large file have the key of an earlier one.

use std::ops::Range;

use hashbrown::HashTable;

use super::lexer::{DIGIT, sigil_name_end, span};

/// Longer lines seldom come again.
const MAX_WORDS: usize = 256;
pub const MAX_NAMES: usize = 32;

#[derive(Default)]
pub struct LineKey {
    /// Eight bytes each. One that has a sigil, a slash or the line's end is filled up with zeros after that.
    words: Vec<u64>,
    hash: u64,
    /// Where the names are in the text. A `%` or `^` in a string is taken for one too.
    pub names: Vec<Range<u32>>,
}

/// A map from keys. Most are short, and are compared sooner by a loop than by a call.
pub struct LineMap<V> {
    /// Each value with its key's hash and its key's share of `words`.
    table: HashTable<(u64, Range<u32>, V)>,
    words: Vec<u64>,
}

impl LineKey {
    /// Makes the key of the text from `start` to the end of its line or to a `//`, and says where that is.
    /// There is none for a line that is long, has many names, or is among the text's last few bytes.
    #[inline]
    pub fn read(&mut self, text: &[u8], start: usize) -> Option<usize> {
        let mut position = start;
        self.hash = 0;
        self.words.clear();
        self.names.clear();
        while self.words.len() < MAX_WORDS {
            let word = u64::from_le_bytes(*text.get(position..)?.first_chunk()?);
            let stops = stops(word);
            self.push(word & (stops ^ stops.wrapping_sub(1)));
            if stops == 0 {
                position += 8;
                continue;
            }
            position += stops.trailing_zeros() as usize / 8;
            match text[position] {
                b'\n' => return Some(position),
                b'/' if text.get(position + 1) == Some(&b'/') => return Some(position),
                b'/' => position += 1,
                _ => {
                    let end = name_end(text, position);
                    // A sigil without a name must not pass for one with.
                    if end == position + 1 || self.names.len() == MAX_NAMES {
                        return None;
                    }
                    self.names.push(std::mem::replace(&mut position, end) as u32..end as u32);
                }
            }
        }
        None
    }

    /// Adds to the key which of its names are the same.
    #[inline]
    pub fn add_equalities(&mut self, text: &[u8]) {
        let last_byte = |name: &Range<u32>| text[name.end as usize - 1];
        let whole = |name: &Range<u32>| &text[name.start as usize..name.end as usize];
        for later in 1..self.names.len() {
            let name = &self.names[later];
            let is_same = |other| last_byte(other) == last_byte(name) && whole(other) == whole(name);
            if let Some(first) = self.names[..later].iter().position(is_same) {
                // No word of the line itself has two sigils.
                self.push(u64::from_le_bytes([b'%', b'%', first as u8, later as u8, 0, 0, 0, 0]));
            }
        }
    }

    #[inline(always)]
    fn push(&mut self, word: u64) {
        self.words.push(word);
        self.hash = (self.hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    }
}

impl<V> Default for LineMap<V> {
    fn default() -> Self {
        Self { table: HashTable::new(), words: Vec::new() }
    }
}

impl<V> LineMap<V> {
    pub fn count(&self) -> usize {
        self.table.len()
    }

    #[inline(always)]
    pub fn get(&self, key: &LineKey) -> Option<&V> {
        self.table.find(key.hash, |entry| is_key(key, &self.words, &entry.1)).map(|entry| &entry.2)
    }

    pub fn insert(&mut self, key: &LineKey, value: V) {
        if let Some(entry) = self.table.find_mut(key.hash, |entry| is_key(key, &self.words, &entry.1)) {
            return entry.2 = value;
        }
        let start = self.words.len() as u32;
        self.words.extend_from_slice(&key.words);
        self.table.insert_unique(key.hash, (key.hash, start..self.words.len() as u32, value), |entry| entry.0);
    }
}

#[inline(always)]
fn is_key(key: &LineKey, words: &[u64], share: &Range<u32>) -> bool {
    let words = &words[share.start as usize..share.end as usize];
    words.len() == key.words.len() && words.iter().zip(&key.words).all(|(a, b)| a == b)
}

/// Where the name of a value, with any `#1`, or of a block ends.
#[inline(always)]
pub fn name_end(text: &[u8], start: usize) -> usize {
    let end = sigil_name_end(text, start);
    let is_numbered = text.get(end) == Some(&b'#') && text.get(end + 1).is_some_and(u8::is_ascii_digit);
    if is_numbered && text[start] == b'%' { span(text, end + 1, DIGIT) } else { end }
}

/// Zero, unless a byte may end the line or start a name. The lowest bit is then the highest of the first such byte.
#[inline(always)]
fn stops(word: u64) -> u64 {
    const ONES: u64 = u64::MAX / 0xff;
    let borrows = |byte: u8| (word ^ (ONES * u64::from(byte))).wrapping_sub(ONES);
    (borrows(b'%') | borrows(b'^') | borrows(b'\n') | borrows(b'/')) & !word & (ONES << 7)
}
