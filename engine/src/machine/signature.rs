//! Remembers what was worked out for an op of some kind, types and attributes.
//!
//! A module has many ops but few such signatures, so checking and inferring once for each saves most of that work.

use crate::ir::{Body, Op, Value, Word};

const MAX_WORDS: usize = 14;
const SLOTS: usize = 1 << 11;
/// A small input is done before the table would have paid for its memory.
pub(super) const MISSES_BEFORE_USE: u32 = 500;

/// All that an answer depends on. One that grows too long is never remembered.
#[derive(Clone, Copy, Default)]
pub(crate) struct Signature {
    length: usize,
    hash: u64,
    words: [Word; MAX_WORDS],
}

pub(crate) struct SignatureCache<T> {
    /// A new entry takes the place of the one with the same hash.
    entries: Vec<(Signature, T)>,
    misses: u32,
}

impl Signature {
    #[inline]
    pub fn clear(&mut self) {
        (self.length, self.hash) = (0, 0);
    }

    #[inline]
    pub fn push(&mut self, word: Word) {
        if let Some(place) = self.words.get_mut(self.length) {
            *place = word;
        }
        self.length += 1;
        self.hash = (self.hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    /// Adds an op's kind, types and declared attributes, and how many of each part it has.
    #[inline]
    pub fn describe(&mut self, body: &Body, op: Op) {
        let (operands, results, slots) = (body.operands(op), body.results(op), body.slots(op));
        self.push(u64::from(body.kind(op).0) | (operands.len() as u64) << 32);
        let types = |pair: &[Value]| pair.iter().fold(0, |both, &value| both << 32 | body.type_of(value).word());
        operands.chunks(2).for_each(|pair| self.push(types(pair)));
        self.push(slots.mask);
        slots.words.iter().for_each(|&word| self.push(word));
        // Types are never zero and have no high half, so the counts after them cannot be taken for one.
        results.for_each(|result| self.push(body.type_of(result).word()));
        if !body.is_plain(op) {
            self.push(1 << 63 | (body.regions(op).len() as u64) << 32 | body.successors(op).len() as u64);
            body.segments(op).iter().for_each(|&size| self.push(size.into()));
        }
    }

    /// For an op whose answer depends on more than its signature.
    #[inline]
    pub fn spoil(&mut self) {
        self.length = MAX_WORDS + 1;
    }

    #[inline]
    pub fn is_whole(&self) -> bool {
        self.length <= MAX_WORDS
    }

    #[inline]
    fn slot(&self) -> usize {
        (self.hash >> 40) as usize % SLOTS
    }
}

impl<T> Default for SignatureCache<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), misses: 0 }
    }
}

impl<T: Copy + Default> SignatureCache<T> {
    #[inline]
    pub fn get(&self, signature: &Signature) -> Option<&T> {
        let (known, answer) = self.entries.get(signature.slot())?;
        let words = signature.words.get(..signature.length)?;
        let is_same = known.hash == signature.hash
            && known.length == signature.length
            && words.iter().zip(&known.words).all(|(a, b)| a == b);
        is_same.then_some(answer)
    }

    pub fn insert(&mut self, signature: &Signature, answer: T) {
        if self.misses < MISSES_BEFORE_USE {
            self.misses += 1;
        } else if signature.is_whole() {
            self.entries.resize(SLOTS, Default::default());
            self.entries[signature.slot()] = (*signature, answer);
        }
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.misses = 0;
    }
}
