//! The key of an op with any number of operands and attributes.

use super::CacheKey;
use crate::{Body, Op, Word};

const MAX_WORDS: usize = 14;

/// All that an answer depends on. One that grows too long is never remembered.
#[derive(Clone, Copy, Default)]
pub struct Signature {
    length: usize,
    hash: u64,
    words: [Word; MAX_WORDS],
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

    /// An op's kind, types and declared attributes, and how many of each part it has.
    #[inline]
    pub fn of(body: &Body, op: Op) -> Self {
        let mut signature = Self::default();
        signature.set(body, op);
        signature
    }

    /// [`Signature::of`], in place.
    #[inline(always)]
    pub fn set(&mut self, body: &Body, op: Op) {
        let (operands, results, slots, signature) = (body.operands(op), body.results(op), body.slots(op), self);
        signature.clear();
        signature.push(u64::from(body.kind(op).0) | (operands.len() as u64) << 32);
        let mut rest = operands;
        while let [a, b, more @ ..] = rest {
            signature.push(body.type_of(*a).word() << 32 | body.type_of(*b).word());
            rest = more;
        }
        signature.push(rest.first().map_or(0, |&last| body.type_of(last).word()) | (results.len() as u64) << 32);
        signature.push(slots.mask);
        slots.words.iter().for_each(|&word| signature.push(word));
        results.for_each(|result| signature.push(body.type_of(result).word()));
        if !body.is_plain(op) {
            signature.push((body.regions(op).len() as u64) << 32 | body.successors(op).len() as u64);
            body.segments(op).iter().for_each(|&size| signature.push(size.into()));
        }
    }

    /// For an op whose answer depends on more than its signature.
    #[inline]
    pub fn spoil(&mut self) {
        self.length = MAX_WORDS + 1;
    }
}

impl CacheKey for Signature {
    #[inline]
    fn hash(&self) -> u64 {
        self.hash
    }

    #[inline]
    fn is(&self, other: &Self) -> bool {
        let has_same_words = |words: &[Word]| words.iter().zip(&other.words).all(|(a, b)| a == b);
        (self.hash, self.length) == (other.hash, other.length)
            && self.words.get(..self.length).is_some_and(has_same_words)
    }

    #[inline]
    fn is_whole(&self) -> bool {
        self.length <= MAX_WORDS
    }
}
