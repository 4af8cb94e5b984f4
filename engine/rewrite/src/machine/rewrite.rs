//! One attempt of one rule on one op, and the record of what it did.
//!
//! Until a rule moves, replaces or erases something, all it has done is add ops, and a failure just takes those out.

use std::cell::Cell;

use patternc_ir::{Block, Loc, Op, Region, Value, Word};
use patternc_schema::CandidateDef;
use rustc_hash::FxHashSet;

use super::{Machine, Outcome, Stop};

/// A place to build at: before an op, or else at the end of a block.
#[derive(Clone, Copy, Default)]
pub struct Point {
    pub block: Block,
    pub before: Op,
}

impl Point {
    pub(super) fn from_bits(word: Word) -> Self {
        Self { block: Block::from_word(word), before: Op::from_word(word >> 32) }
    }

    pub(super) fn bits(self) -> Word {
        self.block.word() | self.before.word() << 32
    }
}

#[derive(Default)]
pub struct Edits {
    /// The op being rewritten, or verified.
    pub root: Op,
    /// Which of the stage's passes is running.
    pub pass: u32,
    pub point: Point,
    /// Whether a rule is running. A verifier or a formula may not edit.
    pub is_allowed: bool,
    /// Whether the IR has been changed in a way that cannot be taken back.
    pub is_changed: bool,
    /// A rule has said that the op must be converted, although its pass does not list it as illegal.
    pub is_required: bool,
    /// What rules have asked since these were cleared, which tells where else a rewrite would hold. One is for where an
    /// op is or what is around it, and the other for a value's defining op.
    pub has_looked_around: bool,
    pub has_traced: Cell<bool>,
    pub built: Vec<Op>,
    pub erased: Vec<Op>,
    pub replaced: Vec<Value>,
    /// For each value, the one that has taken its place. Its uses are changed later, by the driver.
    pub replacements: Vec<Value>,
    /// The blocks whose arguments have been converted.
    pub retyped: FxHashSet<Block>,
    /// The rule has said that its op stays.
    pub is_kept: bool,
    /// The op that the rule's failure is about, and whose location new ops get, if that is not its own.
    pub blamed: Op,
    pub failed_calls: Vec<String>,
    /// In a walk, every edit brings the uses up to date, and the driver knows how many ops the root holds.
    pub is_walking: bool,
    pub root_size: usize,
    /// How many of `built` the uses have taken in.
    counted: usize,
    /// How many attempts there have been, and by region the one that moved it, or zero.
    pub(super) attempts: u64,
    pub(super) moved: Vec<u64>,
}

pub enum Attempt {
    Applied,
    /// The rule does not apply, and the IR is as it was.
    Declined,
    /// The rule failed past the point of return.
    Failed,
}

impl Machine<'_> {
    #[inline]
    pub fn candidate(&self, library: u32, index: u32) -> &'static CandidateDef {
        self.libraries[library as usize].library.schema.candidates.at(index as usize)
    }

    /// Runs a candidate. Afterwards [`Machine::edits`] says what it did, or [`Machine::reason`] why it did not.
    #[inline]
    pub fn attempt(&mut self, library: u32, rule: &CandidateDef, op: Op) -> Attempt {
        self.begin();
        let edits = &mut self.edits;
        (edits.root, edits.point, edits.is_allowed) = (op, Point { block: Block::NONE, before: op }, true);
        edits.built.clear();
        edits.erased.clear();
        edits.replaced.clear();
        edits.failed_calls.clear();
        (edits.is_kept, edits.blamed, edits.counted, edits.attempts) = (false, Op::NONE, 0, edits.attempts + 1);
        let result = self.call(library, rule.function, &[op.word()]);
        self.edits.is_allowed = false;
        match (result, std::mem::take(&mut self.edits.is_changed) || self.is_runaway) {
            (Ok(_), _) => Attempt::Applied,
            (Err(Stop), true) => Attempt::Failed,
            (Err(Stop), false) => {
                if let Some(uses) = &mut self.uses {
                    self.edits.built[..self.edits.counted].iter().for_each(|&op| uses.remove(&self.body, op));
                }
                self.edits.built.drain(..).for_each(|op| self.body.unlink_op(op));
                Attempt::Declined
            }
        }
    }

    /// Lets the uses take in what the rule has built so far.
    pub fn count_built(&mut self) {
        let Some(uses) = &mut self.uses else { return };
        let new = &self.edits.built[std::mem::replace(&mut self.edits.counted, self.edits.built.len())..];
        new.iter().for_each(|&op| uses.add(&self.body, op));
    }

    /// A greedy pass only counts what a rule has done once the rule has ended.
    #[inline]
    pub(crate) fn count_if_walking(&mut self) {
        if self.edits.is_walking {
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

    /// To be called for an op that is moved. In a walk, it was taken out of the uses if it was inside an erased op.
    pub(crate) fn readmit(&mut self, op: Op) {
        self.count_if_walking();
        if self.edits.is_walking && self.uses.as_ref().is_some_and(|uses| !uses.knows(op)) {
            let mut ops = Vec::new();
            self.body.collect_nested(op, &mut ops);
            crate::driver::tidy::update_operands(self, &ops);
            self.uses.iter_mut().for_each(|uses| ops.iter().for_each(|&op| uses.add(&self.body, op)));
        }
    }

    /// [`Machine::readmit`] for all the ops of a block.
    #[inline]
    pub(crate) fn readmit_block(&mut self, block: Block) {
        self.count_if_walking();
        if self.edits.is_walking && self.uses.as_ref().is_some_and(|uses| !uses.knows(self.body.first_op(block))) {
            self.body.ops(block).collect::<Vec<_>>().into_iter().for_each(|op| self.readmit(op));
        }
    }

    /// Must come before each edit that cannot be taken back.
    #[inline]
    pub fn commit(&mut self) -> Outcome<()> {
        self.require_rule()?;
        self.edits.is_changed = true;
        Ok(())
    }

    /// A walk's rule may rewrite a whole function, so there an op gets the location of the one that it goes before.
    #[inline]
    pub(super) fn new_loc(&self) -> Loc {
        let Edits { is_walking, point, root, blamed, .. } = self.edits;
        let nearby = if is_walking && point.before.is_some() { point.before } else { root };
        self.body.debug_loc(blamed.some().unwrap_or(nearby))
    }

    /// The block to build in, and the op to build before.
    #[inline]
    pub fn place(&mut self) -> Outcome<(Block, Op)> {
        self.require_rule()?;
        let Point { block, before } = self.edits.point;
        let block = if before.is_some() { self.body.block_of(before) } else { block };
        if block.is_none() {
            return Err(self.fail(|_| "the place of building is gone".to_owned()));
        }
        Ok((block, before))
    }

    /// Moves the blocks of a region, which must not hold the block `near` where they go.
    pub fn take_blocks(&mut self, from: Region, to: Region, before: Block, near: Block) -> Outcome<()> {
        let owner = self.body.owner_of(from);
        self.require_unmoved(from)?;
        self.require_seen(owner)?;
        if self.enclosing_blocks(near).any(|block| self.body.region_of(block) == from) {
            return Err(self.fail(|_| "a region cannot be moved into itself".to_owned()));
        }
        // A region that the rule made is no part of the IR yet.
        if owner.is_some() {
            self.commit()?;
        }
        if self.body.entry(from).is_some() {
            self.note_moved(from);
        }
        if self.edits.is_walking {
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

    pub fn erase(&mut self, op: Op) -> Outcome<()> {
        if self.body.block_of(op).is_none() {
            return Err(self.fail(|_| "the op is gone already, or belongs to another function".to_owned()));
        }
        self.commit()?;
        if self.edits.point.before == op {
            self.edits.point = Point { block: self.body.block_of(op), before: self.body.next(op) };
        }
        self.body.unlink_op(op);
        self.edits.erased.push(op);
        self.count_if_walking();
        if let Some(uses) = self.uses.as_mut().filter(|_| self.edits.is_walking) {
            let mut ops = Vec::new();
            self.body.collect_nested(op, &mut ops);
            ops.into_iter().for_each(|op| uses.remove(&self.body, op));
        }
        Ok(())
    }

    /// Replaces values by others, which must have their types once converted.
    pub fn replace(&mut self, old: &[Value], new: &[Value]) -> Outcome<()> {
        if old.len() != new.len() {
            return Err(self.fail(|_| format!("{} values cannot replace {}", new.len(), old.len())));
        }
        self.count_if_walking();
        for (&old, &new) in old.iter().zip(new) {
            if new.is_some() {
                // Where order does not count, as in dead code, an op may be its own operand.
                self.require_other(old, new)?;
                self.check_replacement(old, new)?;
            } else if self.uses.as_ref().is_none_or(|uses| uses.count(old) > 0) {
                return Err(self.fail(|_| "`?` can only replace a value that has no use, in a greedy pass".to_owned()));
            }
        }
        self.commit()?;
        for (&old, &new) in old.iter().zip(new).filter(|pair| pair.1.is_some()) {
            // Again, because two values could be swapped for each other.
            self.require_other(old, new)?;
            self.redirect(old, new);
            self.edits.replaced.push(old);
            if self.edits.is_walking {
                let new = self.latest(new);
                self.change_uses(old, new);
            }
        }
        Ok(())
    }

    #[inline]
    pub fn redirect(&mut self, old: Value, new: Value) {
        let replacements = &mut self.edits.replacements;
        if replacements.len() <= old.index() {
            replacements.resize(self.body.value_count(), Value::NONE);
        }
        replacements[old.index()] = new;
    }

    /// The end of a value's chain of replacements.
    #[inline]
    pub fn latest(&mut self, value: Value) -> Value {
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
    fn require_other(&mut self, old: Value, new: Value) -> Outcome<()> {
        if self.latest(new) == old { Err(self.fail(|_| "a value cannot replace itself".to_owned())) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn require_rule(&mut self) -> Outcome<()> {
        if self.edits.is_allowed { Ok(()) } else { Err(self.fail(|_| "only a rule can change the IR".to_owned())) }
    }
}
