//! A map from short lists of words to others, which keeps each value right after its key.

use super::{IdTable, mixed, threshold};
use crate::Word;

/// With this many words in it, most of a cache is of no more use, and it crowds the rest out of the processor's own.
const MAX_WORDS: usize = 1 << 15;

#[derive(Default)]
pub struct WordMap {
    /// Where each entry starts.
    starts: IdTable,
    /// Each is the length of a key, that key, and its value.
    entries: Vec<Word>,
}

impl WordMap {
    /// The words from the start of the value on. A value must tell its own length.
    #[inline(always)]
    pub fn get(&self, key: &[Word]) -> Option<&[Word]> {
        self.starts.find(Self::hash(key), |start| value_at(&self.entries, start, key))
    }

    /// An earlier value of the key takes up room until the map is cleared.
    pub fn insert(&mut self, key: &[Word], value: &[Word]) {
        let Self { starts, entries } = self;
        starts.insert(Self::hash(key), entries.len() as u32, |start| value_at(entries, start, key).is_some());
        entries.push(key.len() as Word);
        entries.extend_from_slice(key);
        entries.extend_from_slice(value);
    }

    pub fn is_full(&self) -> bool {
        self.entries.len() > threshold(MAX_WORDS).max(256)
    }

    pub fn clear(&mut self) {
        self.starts.clear();
        self.entries.clear();
    }

    #[inline(always)]
    pub fn hash(mut key: &[Word]) -> u32 {
        let mut hash = 0;
        while let [first, second, rest @ ..] = key {
            (hash, key) = (mixed(hash, *first, *second), rest);
        }
        mixed(hash, key.first().copied().unwrap_or(0), 0) as u32
    }
}

/// A loop is quicker than a call to `memcmp`, on so few words.
#[inline(always)]
fn value_at<'e>(entries: &'e [Word], start: u32, key: &[Word]) -> Option<&'e [Word]> {
    let (&length, rest) = entries.get(start as usize..)?.split_first()?;
    let (own, value) = rest.split_at_checked(key.len())?;
    (length == key.len() as Word && own.iter().zip(key).all(|(a, b)| a == b)).then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_has_its_last_value() {
        let key = |i: Word| [vec![i / 5], vec![0; i as usize % 5]].concat();
        let mut map = WordMap::default();
        (0..3000).chain(0..1000).zip(0..).for_each(|(i, turn)| map.insert(&key(i), &[turn]));
        for i in 0..4000 {
            let wanted = (i < 3000).then_some(if i < 1000 { 3000 + i } else { i });
            assert_eq!(map.get(&key(i)).map(|value| value[0]), wanted);
        }
        map.clear();
        assert!(map.get(&key(1)).is_none());
    }
}
