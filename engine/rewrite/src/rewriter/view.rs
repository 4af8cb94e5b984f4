//! Refuses the questions that have no true answer where a rule runs.
//!
//! Functions are rewritten side by side, so a rule sees the other symbols only as headers, and their table only in part.
//! And once a region has been moved, what is left of it is not what the rule that reads it means.

use patternc_ir::{Block, Body, Op, Region};

use super::{Allowed, Refusal, Rewriter};

impl Rewriter<'_> {
    #[inline]
    pub(crate) fn require_seen(&mut self, op: Op) -> Allowed<()> {
        // The header of a symbol is in no block.
        let is_header = self.body.block_of(op).is_none() && self.scope.is_imported(op);
        if is_header { Err(Refusal::Unseen("what is in or around another symbol")) } else { Ok(()) }
    }

    /// For a block whose ops or arguments are read.
    #[inline]
    pub(crate) fn require_block(&mut self, block: Block) -> Allowed<()> {
        if block == Body::TOP && self.scope.is_in_unit() {
            return Err(Refusal::Unseen("the other ops of a symbol table"));
        }
        if self.body.first_op(block).is_some() || block.is_none() {
            return Ok(());
        }
        match self.body.region_of(block).some() {
            Some(region) => self.require_seen(self.body.owner_of(region)),
            None if self.scope.added_blocks().any(|added| added == block) => Ok(()),
            None => Err(Refusal::Fatal("it uses a block that has been inlined; `clone` it first")),
        }
    }

    /// For a region whose blocks are read or moved.
    #[inline]
    pub(crate) fn require_region(&mut self, region: Region) -> Allowed<()> {
        self.require_unmoved(region)?;
        if self.body.entry(region).is_some() { self.require_seen(self.body.owner_of(region)) } else { Ok(()) }
    }

    #[inline]
    pub(crate) fn require_unmoved(&mut self, region: Region) -> Allowed<()> {
        let moved_in = if self.body.entry(region).is_none() { self.edits.moved.get(region.index()) } else { None };
        match moved_in {
            // To a later rule, an op that has stayed simply has an empty region.
            Some(&attempt @ 1..)
                if attempt == self.edits.attempts || self.body.block_of(self.body.owner_of(region)).is_none() =>
            {
                Err(Refusal::Fatal("it uses a region that has been moved; `clone` it first"))
            }
            _ => Ok(()),
        }
    }

    /// To be called when a region's last block is about to go.
    #[inline]
    pub(crate) fn note_moved(&mut self, region: Region) {
        let moved = &mut self.edits.moved;
        moved.resize(self.body.region_count(), 0);
        moved[region.index()] = self.edits.attempts;
    }
}
