//! The key of a small op, as nearly all are. It has a fixed size, so no loop makes or compares it.

use super::Key;
use crate::{Body, Op, Word};

/// No op's is all zeros, for each has a kind.
#[derive(Clone, Copy, Default)]
pub struct OpShape(pub [Word; 6]);

impl OpShape {
    /// `None` unless the op is plain, with at most three operands, one result and three attributes.
    #[inline(always)]
    pub fn of(body: &Body, op: Op) -> Option<Self> {
        let (mut results, ty) = (body.results(op), |value| body.type_of(value).word());
        if !body.is_plain(op) || results.len() > 1 {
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
            _ if slots.mask >> 32 != 0 => return None,
            [x] => [x, 0, 0],
            [x, y] => [x, y, 0],
            [x, y, z] => [x, y, z],
            _ => return None,
        };
        let head = (Word::from(body.kind(op).0) + 1) | slots.mask << 32;
        Some(Self([head, first_two, third | results.next().map_or(0, ty) << 32, x, y, z]))
    }
}

impl Key for OpShape {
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
