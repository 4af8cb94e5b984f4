//! Remembers what was worked out for a small op, by its kind, types and attributes.
//!
//! This is [`super::SignatureCache`] for the ops that nearly all are. Its key has a fixed size, so no loop makes or
//! compares it, and an entry fills one cache line.

use super::signature::MISSES_BEFORE_USE;
use crate::ir::{Body, Op, Word};

const SLOTS: usize = 1 << 11;

/// No op's is all zeros, for each has a kind.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Shape(pub [Word; 6]);

#[derive(Default)]
pub(crate) struct ShapeCache<T> {
    entries: Vec<(Shape, T)>,
    misses: u32,
}

impl Shape {
    /// `None` unless the op is plain, with at most three operands, one result and three attributes.
    #[inline(always)]
    pub fn of(body: &Body, op: Op) -> Option<Self> {
        let (operands, mut results, slots) = (body.operands(op), body.results(op), body.slots(op));
        if !body.is_plain(op)
            || operands.len() > 3
            || results.len() > 1
            || slots.words.len() > 3
            || slots.mask >> 32 != 0
        {
            return None;
        }
        let ty = |i: usize| operands.get(i).map_or(0, |&operand| body.type_of(operand).word());
        let (result, word) = (results.next().map_or(0, |result| body.type_of(result).word()), |i| {
            slots.words.get(i).copied().unwrap_or(0)
        });
        let head = (Word::from(body.kind(op).0) + 1) | slots.mask << 32;
        Some(Self([head, ty(0) | ty(1) << 32, ty(2) | result << 32, word(0), word(1), word(2)]))
    }

    #[inline(always)]
    fn slot(&self) -> usize {
        let [a, b, c, d, e, f] = self.0;
        let mix = |x: Word, y: Word| (x ^ y.rotate_left(21)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mix(mix(a, b) ^ mix(c, d).rotate_left(9), mix(e, f)) >> 40) as usize % SLOTS
    }

    #[inline(always)]
    fn is(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |difference, (a, b)| difference | a ^ b) == 0
    }
}

impl<T: Copy + Default> ShapeCache<T> {
    #[inline(always)]
    pub fn get(&self, shape: &Shape) -> Option<T> {
        self.entries.get(shape.slot()).filter(|entry| entry.0.is(shape)).map(|entry| entry.1)
    }

    /// Counts a miss, and says whether its answer would be kept.
    pub fn wants_more(&mut self) -> bool {
        self.misses = MISSES_BEFORE_USE.min(self.misses + 1);
        self.misses == MISSES_BEFORE_USE
    }

    /// It takes the place of the entry with the same hash.
    pub fn insert(&mut self, shape: &Shape, answer: T) {
        if self.wants_more() {
            self.entries.resize(SLOTS, Default::default());
            self.entries[shape.slot()] = (*shape, answer);
        }
    }
}
