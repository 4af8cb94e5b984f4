//! What holds of every body between edits. Debug builds check it after each stage.

use crate::{Body, Op};

impl Body {
    /// Panics unless each op that is in a block agrees with its neighbours and the block about where it is.
    pub fn assert_linked(&self) {
        for op in self.all_ops().filter(|&op| self.block_of(op).is_some()) {
            let (block, previous, next) = (self.block_of(op), self.previous(op), self.next(op));
            let from_before = previous.some().map_or(self.first_op(block), |previous| self.next(previous));
            let from_after = next.some().map_or(self.last_op(block), |next| self.previous(next));
            assert_eq!([from_before, from_after], [op; 2], "the ops of {block:?} are no list");
            assert!(next == Op::NONE || self.block_of(next) == block, "{op:?} leads out of {block:?}");
            assert!(self.regions(op).iter().all(|&region| self.owner_of(region) == op), "{op:?} shares a region");
        }
    }
}
