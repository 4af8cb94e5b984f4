//! What an op is made of, apart from how an arena stores it.

use super::{Attr, Block, Loc, Op, OpKind, Region, Type, Value, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    /// A result of this op. A placeholder has `Op::NONE`.
    Result(Op),
    Argument(Block),
}

/// An op's declared attributes: a bit for each one that is there, and their words in order.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slots<'a> {
    pub mask: u64,
    pub words: &'a [Word],
}

impl<'a> Slots<'a> {
    /// `words` may go on after the last slot.
    #[inline(always)]
    pub fn leading(mask: u64, words: &'a [Word]) -> Self {
        Self { mask, words: &words[..ones(mask)] }
    }

    /// How many words there are with this mask.
    #[inline(always)]
    pub(crate) fn count(mask: u64) -> usize {
        ones(mask)
    }

    #[inline]
    pub fn get(self, slot: usize) -> Option<Word> {
        let bit = 1 << slot;
        (self.mask & bit != 0).then(|| self.words[ones(self.mask & (bit - 1))])
    }
}

/// The positions of a mask's ones, from the lowest.
#[inline]
pub fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

/// The oldest x86-64 has no instruction for this, and nearly every mask is small.
#[inline(always)]
fn ones(mask: u64) -> usize {
    static COUNTS: [u8; 256] = {
        let (mut counts, mut byte) = ([0; 256], 0);
        while byte < 256 {
            counts[byte] = byte.count_ones() as u8;
            byte += 1;
        }
        counts
    };
    if mask < 256 { COUNTS[mask as usize].into() } else { mask.count_ones() as usize }
}

/// The parts of an op to create.
#[derive(Clone, Copy, Default)]
pub struct NewOp<'a> {
    pub kind: OpKind,
    pub loc: Loc,
    pub operands: &'a [Value],
    /// The size of each operand group, for a declared op that has segments.
    pub segments: &'a [u32],
    pub result_types: &'a [Type],
    pub slots: Slots<'a>,
    /// A dictionary of the attributes that are not declared, or `NONE`.
    pub attributes: Attr,
    /// What an undeclared op has in `<...>`, or the entries there that a declared op does not declare, or `NONE`.
    pub properties: Attr,
    pub successors: &'a [Block],
    pub regions: &'a [Region],
}
