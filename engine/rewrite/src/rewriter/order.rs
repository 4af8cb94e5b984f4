//! Which op comes first in a block, and which block dominates which. Both are worked out when a rule asks, and kept
//! until an edit outdates them.

use std::iter::successors;

use patternc_ir::{Block, Body, Dominators, Op, Region};
use rustc_hash::FxHashMap;

/// The room between the numbers of neighbours, when a whole block is numbered.
const GAP: u64 = 1 << 32;
/// The most that a new op takes of that room, since more are likely to follow it.
const STEP: u64 = 1 << 16;

#[derive(Default)]
pub struct OpOrder {
    /// Numbers that rise along each block. A new op has none yet.
    numbers: FxHashMap<Op, u64>,
    /// The body's count of such changes when they were given.
    numbered_at: u64,
    dominators: Dominators,
    immediate: FxHashMap<Block, Block>,
    /// The body's count of changes to edges when each region's dominators were found.
    found_at: FxHashMap<Region, u64>,
}

impl OpOrder {
    /// Both must be in one block.
    pub fn is_before(&mut self, body: &Body, first: Op, second: Op) -> bool {
        if std::mem::replace(&mut self.numbered_at, body.changes.order) != body.changes.order {
            self.numbers = FxHashMap::default();
        }
        self.number(body, first);
        self.number(body, second);
        self.numbers[&first] < self.numbers[&second]
    }

    /// Says that the body's last change was to move this one op, so that the others keep their numbers.
    pub fn note_move(&mut self, body: &Body, op: Op) {
        self.numbered_at += u64::from(self.numbered_at + 1 == body.changes.order);
        self.numbers.remove(&op);
    }

    /// Both must be in one region. Every block dominates one that cannot be reached.
    pub fn dominates(&mut self, body: &Body, above: Block, below: Block) -> bool {
        self.find_dominators(body, body.region_of(below));
        !self.dominators.is_reachable(below) || self.dominators.dominates(above, below)
    }

    pub fn immediate_dominator(&mut self, body: &Body, block: Block) -> Block {
        self.find_dominators(body, body.region_of(block));
        self.immediate.get(&block).copied().unwrap_or_default()
    }

    fn find_dominators(&mut self, body: &Body, region: Region) {
        if self.found_at.insert(region, body.changes.edges) != Some(body.changes.edges) {
            body.blocks(region).for_each(|block| _ = self.immediate.remove(&block));
            self.immediate.extend(self.dominators.renew_region(body, region));
        }
    }

    /// Numbers the run of new ops that this one is in, or else the whole block.
    fn number(&mut self, body: &Body, op: Op) {
        let is_new = |op: &Op| op.is_some() && !self.numbers.contains_key(op);
        let Some(first) = successors(Some(op), |&op| Some(body.previous(op))).take_while(is_new).last() else { return };
        let mut run: Vec<Op> = successors(Some(first), |&op| Some(body.next(op))).take_while(is_new).collect();
        let mut low = self.numbers.get(&body.previous(first)).copied().unwrap_or(0);
        let mut step = match self.numbers.get(&body.next(run[run.len() - 1])) {
            Some(high) => STEP.min((high - low) / (run.len() as u64 + 1)),
            None => GAP,
        };
        if step == 0 {
            (run, low, step) = (body.ops(body.block_of(op)).collect(), 0, GAP);
        }
        self.numbers.extend(run.into_iter().zip((1..).map(|place| low + place * step)));
    }
}
