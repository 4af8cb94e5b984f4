//! Keeps an arena quick to walk: small after rules have worked on it, and in the processor's cache.

use super::body::{ARGUMENT, OpData};
use super::{Body, Op};

/// The verifier adds copies of the symbols that it looks up. Without room for them, every table would double.
const SPARE: usize = 100;
/// More would not stay in the cache.
const MAX_WARMED_OPS: usize = 20_000;

impl Body {
    /// Drops the ops that are in no block, if they are many. The others get new ids, in their old order. Values, blocks
    /// and regions keep theirs, and nothing defines a result of an op that is dropped.
    pub fn compact(&mut self) {
        let mut count = 0;
        let new_id = |data: &OpData| {
            count += u32::from(data.label != 0);
            Op(if data.label != 0 { count } else { 0 })
        };
        let ids: Vec<Op> = self.ops.iter().map(new_id).collect();
        if count as usize > ids.len() * 3 / 4 {
            return;
        }
        let id = |op: Op| ids[op.index()];
        for value in self.values.iter_mut().filter(|value| value.owner & ARGUMENT == 0) {
            value.owner = id(Op(value.owner)).0;
        }
        self.regions.iter_mut().for_each(|region| region.owner = id(region.owner));
        self.blocks.iter_mut().for_each(|block| (block.first, block.last) = (id(block.first), id(block.last)));
        // Slots and extras lie in the order of their ops, so each only moves forward.
        let (mut slots, mut extras) = (1, 1);
        for (op, new) in (0..).map(Op).zip(&ids).filter(|entry| entry.1.is_some()) {
            let mut data = self.ops[op.index()];
            (data.previous, data.next) = (id(data.previous), id(data.next));
            if data.slots != 0 {
                let (length, old) = (1 + self.slots(op).words.len(), std::mem::replace(&mut data.slots, slots as u32));
                self.slot_pool.copy_within(old as usize..old as usize + length, slots);
                slots += length;
            }
            if data.extra != 0 {
                self.extras[extras] = self.extras[std::mem::replace(&mut data.extra, extras as u32) as usize];
                extras += 1;
            }
            self.ops[new.index()] = data;
        }
        self.ops.truncate(count as usize + 1);
        self.slot_pool.truncate(slots);
        self.extras.truncate(extras);
    }

    /// Reads through the main tables, so that a walk finds them in the processor's cache. A unit has left it
    /// by the time that all the others have had their turn, and a walk would wait for memory at each op.
    pub fn warm(&self) {
        fn sweep<T: Copy>(table: &[T], word: impl Fn(T) -> u32) {
            const LINE: usize = 64;
            std::hint::black_box(table.iter().step_by(LINE / size_of::<T>()).fold(0, |all, &item| all ^ word(item)));
        }
        if self.ops.len() < MAX_WARMED_OPS {
            sweep(&self.ops, |op| op.label);
            sweep(&self.values, |value| value.owner);
            sweep(&self.blocks, |block| block.label);
            sweep(&self.value_pool, |value| value.0);
            sweep(&self.slot_pool, |word| word as u32);
            sweep(&self.extras, |extra| extra.attributes.0);
        }
    }

    /// A copy whose tables have little room to spare.
    pub fn trimmed(&self) -> Self {
        // A module may have a million functions of a few ops each.
        let room = SPARE.min(self.ops.len());
        Self {
            ops: with_room(&self.ops, room),
            values: with_room(&self.values, room),
            blocks: with_room(&self.blocks, room),
            regions: with_room(&self.regions, room),
            labels: with_room(&self.labels, room),
            extras: with_room(&self.extras, room),
            value_pool: self.value_pool.clone(),
            slot_pool: with_room(&self.slot_pool, 4 * room),
            segment_pool: self.segment_pool.clone(),
            block_pool: self.block_pool.clone(),
            region_pool: with_room(&self.region_pool, room),
            argument_locs: self.argument_locs.clone(),
            made_locs: self.made_locs.clone(),
            changes: self.changes,
        }
    }
}

fn with_room<T: Copy>(items: &[T], room: usize) -> Vec<T> {
    let mut table = Vec::with_capacity(items.len() + room);
    table.extend_from_slice(items);
    table
}
