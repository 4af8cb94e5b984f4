//! Moving ops and blocks about. None of this touches the uses of a value.

use super::body::{Changes, OpData, PoolRange};
use super::{Block, Body, NewOp, Op, Region};

impl Body {
    /// [`Body::new_op`] and [`Body::insert_op`] in one.
    #[inline(always)]
    pub fn build_op(&mut self, block: Block, before: Op, new: &NewOp) -> Op {
        let place = self.link_next_op(block, before);
        self.add_op(new, place)
    }

    /// Makes room in a block for the op that is created next, and gives its label and neighbours.
    #[inline(always)]
    pub(super) fn link_next_op(&mut self, block: Block, before: Op) -> OpData {
        let (op, data) = (Op(self.ops.len() as u32), &mut self.blocks[block.index()]);
        let previous = std::mem::replace(
            if before.is_none() { &mut data.last } else { &mut self.ops[before.index()].previous },
            op,
        );
        *if previous.is_none() { &mut data.first } else { &mut self.ops[previous.index()].next } = op;
        OpData { label: data.label, previous, next: before, ..OpData::default() }
    }

    /// Puts an op that is in no block before another, or at the end of the block if that is `NONE`.
    #[inline]
    pub fn insert_op(&mut self, block: Block, before: Op, op: Op) {
        self.changes.order += 1;
        self.note_branch(op);
        let previous = if before.is_none() { self.last_op(block) } else { self.previous(before) };
        self.ops[op.index()].label = self.blocks[block.index()].label;
        self.link_ops(block, previous, op);
        self.link_ops(block, op, before);
    }

    #[inline]
    pub fn append_op(&mut self, block: Block, op: Op) {
        self.insert_op(block, Op::NONE, op);
    }

    /// Takes an op out of its block. It stays readable.
    #[inline]
    pub fn unlink_op(&mut self, op: Op) {
        let block = self.block_of(op);
        if block.is_some() {
            self.note_branch(op);
            self.link_ops(block, self.previous(op), self.next(op));
            let data = &mut self.ops[op.index()];
            (data.label, data.previous, data.next) = (0, Op::NONE, Op::NONE);
        }
    }

    /// Puts a block that is in no region before another, or at the end of the region if that is `NONE`.
    pub fn insert_block(&mut self, region: Region, before: Block, block: Block) {
        let previous =
            if before.is_none() { self.regions[region.index()].last } else { self.blocks[before.index()].previous };
        self.blocks[block.index()].region = region;
        self.link_blocks(region, previous, block);
        self.link_blocks(region, block, before);
    }

    #[inline]
    pub fn append_block(&mut self, region: Region, block: Block) {
        self.insert_block(region, Block::NONE, block);
    }

    pub fn unlink_block(&mut self, block: Block) {
        let data = self.blocks[block.index()];
        if data.region.is_some() {
            self.link_blocks(data.region, data.previous, data.next);
            let data = &mut self.blocks[block.index()];
            (data.region, data.previous, data.next) = (Region::NONE, Block::NONE, Block::NONE);
        }
    }

    /// Moves all blocks of one region into another, before a block of it or at its end.
    pub fn move_blocks(&mut self, from: Region, to: Region, before: Block) {
        while let Some(block) = self.entry(from).some() {
            self.unlink_block(block);
            self.insert_block(to, before, block);
        }
    }

    /// Moves `first` and the ops after it to a new block that follows theirs. With `NONE`, the new block is empty.
    pub fn split_block(&mut self, block: Block, first: Op) -> Block {
        let tail = self.new_block();
        self.insert_block(self.region_of(block), self.next_block(block), tail);
        if first.is_some() {
            let (last, previous) = (self.last_op(block), self.previous(first));
            self.link_ops(block, previous, Op::NONE);
            self.link_ops(tail, Op::NONE, first);
            self.link_ops(tail, last, Op::NONE);
            if self.is_shorter(block, tail) {
                self.swap_labels(block, tail);
                self.relabel(block);
            } else {
                self.relabel(tail);
            }
        }
        tail
    }

    /// Moves all ops of one block into another, before an op of it or at its end.
    pub fn move_ops(&mut self, from: Block, to: Block, before: Op) {
        let (first, last) = (self.first_op(from), self.last_op(from));
        if first.is_none() {
            return;
        }
        self.changes = Changes { order: self.changes.order + 1, edges: self.changes.edges + 1 };
        let renamed = if self.is_shorter(to, from) { to } else { from };
        if renamed == to {
            self.swap_labels(from, to);
        }
        self.set_labels(renamed, self.blocks[to.index()].label);
        let previous = if before.is_none() { self.last_op(to) } else { self.previous(before) };
        self.link_ops(from, Op::NONE, Op::NONE);
        self.link_ops(to, previous, first);
        self.link_ops(to, last, before);
    }

    pub fn clear_arguments(&mut self, block: Block) {
        self.blocks[block.index()].arguments = PoolRange::default();
    }

    #[inline]
    fn note_branch(&mut self, op: Op) {
        if !self.is_plain(op) && !self.successors(op).is_empty() {
            self.changes.edges += 1;
        }
    }

    /// Makes two ops neighbours. `NONE` is the block's edge.
    #[inline]
    fn link_ops(&mut self, block: Block, left: Op, right: Op) {
        match left.some() {
            Some(left) => self.ops[left.index()].next = right,
            None => self.blocks[block.index()].first = right,
        }
        match right.some() {
            Some(right) => self.ops[right.index()].previous = left,
            None => self.blocks[block.index()].last = left,
        }
    }

    #[inline]
    fn link_blocks(&mut self, region: Region, left: Block, right: Block) {
        self.changes.edges += 1;
        match left.some() {
            Some(left) => self.blocks[left.index()].next = right,
            None => self.regions[region.index()].first = right,
        }
        match right.some() {
            Some(right) => self.blocks[right.index()].previous = left,
            None => self.regions[region.index()].last = left,
        }
    }

    /// Takes time in proportion to the shorter block.
    fn is_shorter(&self, block: Block, other: Block) -> bool {
        let mut others = self.ops(other);
        self.ops(block).all(|_| others.next().is_some())
    }

    fn swap_labels(&mut self, a: Block, b: Block) {
        let (label_a, label_b) = (self.blocks[a.index()].label, self.blocks[b.index()].label);
        (self.blocks[a.index()].label, self.blocks[b.index()].label) = (label_b, label_a);
        self.labels.swap(label_a as usize, label_b as usize);
    }

    fn relabel(&mut self, block: Block) {
        self.set_labels(block, self.blocks[block.index()].label);
    }

    fn set_labels(&mut self, block: Block, label: u32) {
        let mut op = self.first_op(block);
        while op.is_some() {
            self.ops[op.index()].label = label;
            op = self.next(op);
        }
    }
}
