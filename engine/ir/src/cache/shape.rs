//! The key of a small op, as nearly all are. It has a fixed size, so no loop makes or compares it.

use super::CacheKey;
use crate::{Body, Op, Word};

/// The rest of their half of a word is for the links.
const MASK_BITS: u32 = 21;

/// No op's is all zeros, for each has a kind.
#[derive(Clone, Copy, Default)]
pub struct OpShape(pub [Word; 6]);

impl OpShape {
    /// `None` if the op has a region or an undeclared attribute, or more than three operands, one result and three
    /// declared attributes.
    #[inline(always)]
    pub fn of(body: &Body, op: Op) -> Option<Self> {
        let (mut results, ty) = (body.results(op), |value| body.type_of(value).word());
        let links = if body.is_plain(op) { 0 } else { links(body, op)? };
        if results.len() > 1 {
            return None;
        }
        let (first_two, third) = match *body.operands(op) {
            [] => (0, 0),
            [a] => (ty(a), 0),
            [a, b] => (ty(a) | ty(b) << 32, 0),
            [a, b, c] => (ty(a) | ty(b) << 32, ty(c)),
            _ => return None,
        };
        let slots = body.slots(op);
        let [x, y, z] = match *slots.words {
            [] => [0; 3],
            _ if slots.mask >> MASK_BITS != 0 => return None,
            [x] => [x, 0, 0],
            [x, y] => [x, y, 0],
            [x, y, z] => [x, y, z],
            _ => return None,
        };
        let head = (Word::from(body.kind(op).0) + 1) | (slots.mask | links << MASK_BITS) << 32;
        Some(Self([head, first_two, third | results.next().map_or(0, ty) << 32, x, y, z]))
    }
}

/// The number of successors and the sizes of the operand groups, in eleven bits, for an op with few operands.
#[inline]
fn links(body: &Body, op: Op) -> Option<Word> {
    let (successors, segments) = (body.successors(op).len(), body.segments(op));
    let is_bare = body.regions(op).is_empty() && body.attributes(op).is_none() && body.properties(op).is_none();
    let sizes = || segments.iter().fold(1, |bits, &size| bits << 2 | Word::from(size & 3));
    (is_bare && successors < 4 && segments.len() <= 4).then(|| sizes() << 2 | successors as Word)
}

impl CacheKey for OpShape {
    #[inline(always)]
    fn hash(&self) -> u64 {
        let [a, b, c, d, e, f] = self.0;
        let mix = |x: Word, y: Word| (x ^ y.rotate_left(15)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mix(mix(a, b) ^ mix(c, d).rotate_left(9), mix(e, f))
    }

    #[inline(always)]
    fn is(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |difference, (a, b)| difference | a ^ b) == 0
    }
}
