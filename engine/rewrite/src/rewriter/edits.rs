//! One attempt of one rule on one op, and the record of what it did.
//!
//! Until a rule moves, replaces or erases something, all it has done is add ops, and a failure just takes those out.

use patternc_ir::{Block, Loc, Op, Region, Type, Value, Word};

use super::{Allowed, Refusal, Rewriter};

/// A place to build at: before an op, or else at the end of a block.
#[derive(Clone, Copy, Default)]
pub struct Point {
    pub block: Block,
    pub before: Op,
}

impl Point {
    pub(crate) fn from_bits(word: Word) -> Self {
        Self { block: Block::from_word(word), before: Op::from_word(word >> 32) }
    }

    pub(crate) fn bits(self) -> Word {
        self.block.word() | self.before.word() << 32
    }
}

#[derive(Default)]
pub struct Edits {
    /// The op being rewritten, or verified.
    pub root: Op,
    pub point: Point,
    /// Whether a rule is running. A verifier or a formula may not edit.
    pub is_allowed: bool,
    /// Whether the IR has been changed in a way that cannot be taken back.
    pub is_changed: bool,
    pub built: Vec<Op>,
    pub erased: Vec<Op>,
    pub replaced: Vec<Value>,
    /// For each value, the one that has taken its place. Its uses are changed later, by the driver.
    pub replacements: Vec<Value>,
    /// By block, whether its arguments have been converted.
    pub(super) retyped: Vec<bool>,
    /// The rule has said that its op stays.
    pub is_kept: bool,
    /// The op that the rule's failure is about, and whose location new ops get, if that is not its own.
    pub blamed: Op,
    /// Every edit brings the uses up to date at once. Otherwise the driver does, when the rule has ended.
    pub has_exact_uses: bool,
    /// How many ops the root holds, if the driver has counted them.
    pub root_size: usize,
    /// How many of `built` the uses have taken in.
    counted: usize,
    /// How many attempts there have been, and by region the one that moved it, or zero.
    pub(super) attempts: u64,
    pub(super) moved: Vec<u64>,
}

impl Rewriter<'_> {
    /// Allows edits, and starts a new record of them.
    #[inline]
    pub fn begin(&mut self, root: Op) {
        let edits = &mut self.edits;
        debug_assert!(!edits.is_allowed && !edits.is_changed, "one rewrite ends before the next begins");
        (edits.root, edits.point, edits.is_allowed) = (root, Point { block: Block::NONE, before: root }, true);
        edits.built.clear();
        edits.erased.clear();
        edits.replaced.clear();
        (edits.is_kept, edits.blamed, edits.counted, edits.attempts) = (false, Op::NONE, 0, edits.attempts + 1);
    }

    /// Forbids edits again, and says whether one was made that cannot be taken back.
    #[inline]
    pub fn end(&mut self) -> bool {
        self.edits.is_allowed = false;
        std::mem::take(&mut self.edits.is_changed)
    }

    /// Takes out the ops that were built, when nothing else was done.
    #[inline]
    pub fn take_back(&mut self) {
        debug_assert!(self.edits.erased.is_empty() && self.edits.replaced.is_empty(), "those edits commit");
        if let Some(uses) = &mut self.uses {
            self.edits.built[..self.edits.counted].iter().for_each(|&op| uses.remove(&self.body, op));
        }
        self.edits.built.drain(..).for_each(|op| self.body.unlink_op(op));
    }

    /// Lets the uses take in what the rule has built so far.
    pub fn count_built(&mut self) {
        let Some(uses) = &mut self.uses else { return };
        let new = &self.edits.built[std::mem::replace(&mut self.edits.counted, self.edits.built.len())..];
        new.iter().for_each(|&op| uses.add(&self.body, op));
    }

    /// [`Rewriter::count_built`], unless that may wait until the rule has ended.
    #[inline]
    pub(crate) fn count_if_exact(&mut self) {
        if self.edits.has_exact_uses {
            self.count_built();
        }
    }

    /// Changes every use of a value at once, where uses are known.
    pub(crate) fn change_uses(&mut self, old: Value, new: Value) {
        self.count_built();
        if let Some(uses) = self.uses.as_mut().filter(|_| old != new) {
            uses.replace(&mut self.body, old, new, |_| {});
        }
    }

    /// To be called for an op that is moved. It was taken out of exact uses if it was inside an erased op.
    pub(crate) fn readmit(&mut self, op: Op) {
        self.count_if_exact();
        if self.edits.has_exact_uses && self.uses.as_ref().is_some_and(|uses| !uses.knows(op)) {
            let mut ops = Vec::new();
            self.body.collect_nested(op, &mut ops);
            self.update_operands(&ops);
            self.uses.iter_mut().for_each(|uses| ops.iter().for_each(|&op| uses.add(&self.body, op)));
        }
    }

    /// [`Rewriter::readmit`] for all the ops of a block.
    #[inline]
    pub(crate) fn readmit_block(&mut self, block: Block) {
        self.count_if_exact();
        if self.edits.has_exact_uses && self.uses.as_ref().is_some_and(|uses| !uses.knows(self.body.first_op(block))) {
            self.body.ops(block).collect::<Vec<_>>().into_iter().for_each(|op| self.readmit(op));
        }
    }

    /// Must come before each edit that cannot be taken back.
    #[inline]
    pub fn commit(&mut self) -> Allowed<()> {
        self.require_rule()?;
        self.edits.is_changed = true;
        Ok(())
    }

    /// A walk's rule may rewrite a whole function, so there an op gets the location of the one that it goes before.
    #[inline]
    pub(crate) fn new_loc(&self) -> Loc {
        let Edits { has_exact_uses, point, root, blamed, .. } = self.edits;
        let nearby = if has_exact_uses && point.before.is_some() { point.before } else { root };
        self.body.debug_loc(blamed.some().unwrap_or(nearby))
    }

    /// The block to build in, and the op to build before.
    #[inline]
    pub fn place(&mut self) -> Allowed<(Block, Op)> {
        self.require_rule()?;
        let Point { block, before } = self.edits.point;
        let block = if before.is_some() { self.body.block_of(before) } else { block };
        if block.is_none() {
            return Err(Refusal::Declined("the place of building is gone"));
        }
        Ok((block, before))
    }

    /// Moves the blocks of a region, which must not hold the block `near` where they go.
    pub fn take_blocks(&mut self, from: Region, to: Region, before: Block, near: Block) -> Allowed<()> {
        let owner = self.body.owner_of(from);
        self.require_unmoved(from)?;
        self.require_seen(owner)?;
        if self.enclosing_blocks(near).any(|block| self.body.region_of(block) == from) {
            return Err(Refusal::Declined("a region cannot be moved into itself"));
        }
        // A region that the rule made is no part of the IR yet.
        if owner.is_some() {
            self.commit()?;
        }
        if self.body.entry(from).is_some() {
            self.note_moved(from);
        }
        if self.edits.has_exact_uses {
            self.body.blocks(from).collect::<Vec<_>>().into_iter().for_each(|block| self.readmit_block(block));
        }
        self.note_crossing(self.body.entry(from), near);
        self.body.move_blocks(from, to, before);
        Ok(())
    }

    /// The block, and those around it.
    pub fn enclosing_blocks(&self, block: Block) -> impl Iterator<Item = Block> {
        std::iter::successors(block.some(), |&block| {
            self.body.block_of(self.body.owner_of(self.body.region_of(block))).some()
        })
    }

    pub fn erase(&mut self, op: Op) -> Allowed<()> {
        if self.body.block_of(op).is_none() {
            return Err(Refusal::Declined("the op is gone already, or belongs to another function"));
        }
        self.commit()?;
        if self.edits.point.before == op {
            self.edits.point = Point { block: self.body.block_of(op), before: self.body.next(op) };
        }
        self.body.unlink_op(op);
        self.edits.erased.push(op);
        self.count_if_exact();
        if let Some(uses) = self.uses.as_mut().filter(|_| self.edits.has_exact_uses) {
            let mut ops = Vec::new();
            self.body.collect_nested(op, &mut ops);
            ops.into_iter().for_each(|op| uses.remove(&self.body, op));
        }
        Ok(())
    }

    /// Whether one value can take another's place, their types aside.
    #[inline]
    pub fn check_replaceable(&mut self, old: Value, new: Value) -> Allowed<()> {
        self.count_if_exact();
        if new.is_some() {
            // Where order does not count, as in dead code, an op may be its own operand.
            return self.require_other(old, new);
        }
        match self.uses.as_ref().is_some_and(|uses| uses.count(old) == 0) {
            true => Ok(()),
            false => Err(Refusal::Declined("`?` can only replace a value that has no use, in a greedy pass")),
        }
    }

    /// Each pair must have passed [`Rewriter::check_replaceable`].
    #[inline]
    pub fn replace(&mut self, old: &[Value], new: &[Value]) -> Allowed<()> {
        debug_assert_eq!(old.len(), new.len());
        self.commit()?;
        for (&old, &new) in old.iter().zip(new).filter(|pair| pair.1.is_some()) {
            // Again, because two values could be swapped for each other.
            self.require_other(old, new)?;
            self.redirect(old, new);
            self.edits.replaced.push(old);
            if self.edits.has_exact_uses {
                let new = self.latest(new);
                self.change_uses(old, new);
            }
        }
        Ok(())
    }

    #[inline]
    pub fn redirect(&mut self, old: Value, new: Value) {
        debug_assert_ne!(old, new, "a chain of replacements must end");
        let replacements = &mut self.edits.replacements;
        if replacements.len() <= old.index() {
            // With room for the next few, which rules are about to build and to replace.
            replacements.resize(self.body.value_count() + 64, Value::NONE);
        }
        replacements[old.index()] = new;
    }

    /// The end of a value's chain of replacements.
    #[inline(always)]
    pub fn latest(&mut self, value: Value) -> Value {
        let Some(next) = self.replacement(value) else { return value };
        if self.replacement(next).is_none() { next } else { self.end_of_chain(value) }
    }

    #[inline(always)]
    pub(crate) fn replacement(&self, value: Value) -> Option<Value> {
        self.edits.replacements.get(value.index())?.some()
    }

    #[inline(never)]
    fn end_of_chain(&mut self, value: Value) -> Value {
        let replacements = &mut self.edits.replacements;
        let mut last = value;
        while let Some(next) = replacements.get(last.index()).and_then(|next| next.some()) {
            last = next;
        }
        // Shortened, so that a long chain is not walked for each of its links.
        let mut link = value;
        while link != last {
            link = std::mem::replace(&mut replacements[link.index()], last);
        }
        last
    }

    #[inline]
    pub(crate) fn is_retyped(&self, block: Block) -> bool {
        self.edits.retyped.get(block.index()) == Some(&true)
    }

    /// Puts a value of another type in the place of a block's argument.
    pub(crate) fn retype_argument(&mut self, block: Block, position: usize, ty: Type) {
        let (old, new) = (self.body.arguments(block)[position], self.body.retype_argument(block, position, ty));
        self.redirect(old, new);
        self.edits.retyped.resize(self.body.block_count(), false);
        self.edits.retyped[block.index()] = true;
    }

    /// Swaps each operand for the value that has taken its place.
    pub fn update_operands(&mut self, ops: &[Op]) {
        for &op in ops {
            for i in 0..self.body.operands(op).len() {
                let latest = self.latest(self.body.operands(op)[i]);
                self.body.set_operand(op, i, latest);
            }
        }
    }

    #[inline]
    fn require_other(&mut self, old: Value, new: Value) -> Allowed<()> {
        if self.latest(new) == old { Err(Refusal::Declined("a value cannot replace itself")) } else { Ok(()) }
    }

    #[inline]
    pub(crate) fn require_rule(&mut self) -> Allowed<()> {
        if self.edits.is_allowed { Ok(()) } else { Err(Refusal::Declined("only a rule can change the IR")) }
    }
}
