//! Copies an arena without the ops that have been taken out of their blocks.

use super::body::{ARGUMENT, BlockData, Extra, OpData, RegionData, Span, ValueData};
use super::{Body, Op};

/// The verifier adds copies of the symbols that it looks up. Without room for them, every table would double.
const SPARE: usize = 100;

impl Body {
    /// Ops get new ids, in their old order. Values, blocks and regions keep theirs, and nothing defines a result of an op
    /// that is left out.
    pub(crate) fn compacted(&self) -> Self {
        let (mut ids, mut count) = (Vec::with_capacity(self.ops.len()), 0);
        let (mut operands, mut slots, mut extras) = (0, 1, 1);
        for (op, data) in (0..).map(Op).zip(&self.ops) {
            let is_kept = data.label != 0;
            count += u32::from(is_kept);
            ids.push(Op(if is_kept { count } else { 0 }));
            if is_kept {
                operands += data.operands.len as usize;
                slots += if data.slots == 0 { 0 } else { 1 + self.slots(op).words.len() };
                extras += usize::from(data.extra != 0);
            }
        }
        let arguments: usize = self.blocks.iter().map(|block| block.arguments.len as usize).sum();
        let id = |op: Op| ids[op.index()];
        let owner = |owner: u32| if owner & ARGUMENT == 0 { id(Op(owner)).0 } else { owner };
        let mut body = Self {
            ops: starting_with(OpData::default(), count as usize + 1),
            values: with_room(self.values.iter().map(|value| ValueData { owner: owner(value.owner), ..*value })),
            blocks: Vec::with_capacity(self.blocks.len() + SPARE),
            regions: with_room(self.regions.iter().map(|region| RegionData { owner: id(region.owner), ..*region })),
            labels: with_room(self.labels.iter().copied()),
            extras: starting_with(Extra::default(), extras),
            value_pool: Vec::with_capacity(operands + arguments),
            slot_pool: starting_with(0, slots + 4 * SPARE),
            segment_pool: self.segment_pool.clone(),
            block_pool: self.block_pool.clone(),
            region_pool: with_room(self.region_pool.iter().copied()),
            argument_locs: self.argument_locs.clone(),
        };
        for block in &self.blocks {
            let arguments = Span::append(&mut body.value_pool, &self.value_pool[block.arguments.range()]);
            body.blocks.push(BlockData { first: id(block.first), last: id(block.last), arguments, ..*block });
        }
        for (op, data) in (0..).map(Op).zip(&self.ops).filter(|entry| entry.1.label != 0) {
            let mut copy = OpData { previous: id(data.previous), next: id(data.next), ..*data };
            copy.operands = Span::append(&mut body.value_pool, self.operands(op));
            if data.slots != 0 {
                let words = &self.slot_pool[data.slots as usize..][..1 + self.slots(op).words.len()];
                copy.slots = Span::append(&mut body.slot_pool, words).start;
            }
            if data.extra != 0 {
                copy.extra = Span::append(&mut body.extras, &[self.extras[data.extra as usize]]).start;
            }
            body.ops.push(copy);
        }
        body
    }
}

fn starting_with<T>(blank: T, capacity: usize) -> Vec<T> {
    let mut table = Vec::with_capacity(capacity + SPARE);
    table.push(blank);
    table
}

fn with_room<T>(items: impl ExactSizeIterator<Item = T>) -> Vec<T> {
    let mut table = Vec::with_capacity(items.len() + SPARE);
    table.extend(items);
    table
}
