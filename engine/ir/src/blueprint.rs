//! All of an op but its place and what it names, as words from which the caches build more ops like it.

use super::body::{OpData, PoolRange, ValueData};
use super::{Attr, Block, Body, Loc, Op, OpKind, Region, Shape, Slots, Type, Value, Word};

const COUNT_BITS: u32 = 6;
/// An op with more of any part has no blueprint.
const MAX_COUNT: usize = (1 << COUNT_BITS) - 1;
const HAS_EXTRA: Word = 1 << 63;

/// The words begin with these, and may go on:
///
/// 1. the shape, and the length of the blueprint;
/// 2. the kind, and the numbers of operands, results, segments, successors and regions;
/// 3. the mask of the slots, and their words;
/// 4. the types of the results;
/// 5. unless the op is plain, its two dictionaries in one word, and its segments.
#[derive(Clone, Copy)]
pub struct Blueprint<'w>(pub &'w [Word]);

impl<'w> Blueprint<'w> {
    #[inline(always)]
    pub fn operand_count(self) -> usize {
        self.count(0)
    }

    #[inline(always)]
    pub fn result_count(self) -> usize {
        self.count(1)
    }

    #[inline(always)]
    pub fn words_after(self) -> &'w [Word] {
        &self.0[(self.0[0] >> 32) as usize..]
    }

    #[inline(always)]
    fn count(self, position: u32) -> usize {
        (self.0[1] >> (32 + COUNT_BITS * position)) as usize & MAX_COUNT
    }
}

/// Where an op is built from a blueprint, and what it names.
pub struct Instance<'a, I> {
    pub block: Block,
    pub before: Op,
    pub loc: Loc,
    pub operands: I,
    pub successors: &'a [Block],
    pub regions: &'a [Region],
}

impl Body {
    /// Appends the op's blueprint, with the shape that it has been given so far. Nothing is appended for a large op.
    pub fn write_blueprint(&self, op: Op, words: &mut Vec<Word>) -> Option<()> {
        let (results, slots, is_plain, start) = (self.results(op), self.slots(op), self.is_plain(op), words.len());
        let mut counts = [self.operands(op).len(), results.len(), 0, 0, 0];
        if !is_plain {
            counts[2..].copy_from_slice(&[self.segments(op).len(), self.successors(op).len(), self.regions(op).len()]);
        }
        counts.iter().all(|&count| count <= MAX_COUNT).then_some(())?;
        let counts = counts.iter().rfold(0, |all, &count| all << COUNT_BITS | count as Word);
        let head = Word::from(self.kind(op).0) | counts << 32 | if is_plain { 0 } else { HAS_EXTRA };
        words.extend_from_slice(&[self.shape(op).word(), head, slots.mask]);
        PoolRange::append(words, slots.words);
        results.for_each(|result| words.push(self.type_of(result).word()));
        if !is_plain {
            words.push(self.attributes(op).word() | self.properties(op).word() << 32);
            self.segments(op).iter().for_each(|&size| words.push(size.into()));
        }
        words[start] |= ((words.len() - start) as Word) << 32;
        Some(())
    }

    /// [`Body::build_op`] for an op like the one that the blueprint is of. It must be given as many of each part, and
    /// operands of the same types.
    #[inline(always)]
    pub fn build_like(&mut self, blueprint: Blueprint, new: Instance<impl Iterator<Item = Value>>) -> Op {
        let (op, Blueprint(words)) = (Op(self.ops.len() as u32), blueprint);
        let (slots, rest) = words[2..].split_at(1 + Slots::count(words[2]));
        let slots = if slots.len() > 1 { PoolRange::append(&mut self.slot_pool, slots).start } else { 0 };
        let (types, rest) = rest.split_at(blueprint.result_count());
        let results = PoolRange { start: self.values.len() as u32, len: types.len() as u32 };
        for &ty in types {
            self.values.push(ValueData { ty: Type::from_word(ty), owner: op.0 });
        }
        let operands = PoolRange { start: self.value_pool.len() as u32, len: blueprint.operand_count() as u32 };
        for operand in new.operands {
            self.value_pool.push(operand);
        }
        debug_assert_eq!(operands.range().end, self.value_pool.len());
        let mut extra = 0;
        if words[1] & HAS_EXTRA != 0 {
            extra = self.extra_from(op, &rest[..=blueprint.count(2)], new.successors, new.regions);
        }
        let (shape, kind) = (Shape::from_word(words[0]), OpKind(words[1] as u32));
        let place = self.link_next_op(new.block, new.before);
        self.ops.push(OpData { kind, shape, loc: new.loc, operands, results, slots, extra, ..place });
        op
    }

    #[inline(never)]
    fn extra_from(&mut self, op: Op, words: &[Word], successors: &[Block], regions: &[Region]) -> u32 {
        let segments = PoolRange { start: self.segment_pool.len() as u32, len: words.len() as u32 - 1 };
        words[1..].iter().for_each(|&size| self.segment_pool.push(size as u32));
        self.new_extra(op, [words[0], words[0] >> 32].map(Attr::from_word), segments, successors, regions)
    }
}
