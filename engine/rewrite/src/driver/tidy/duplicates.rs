//! Common subexpression elimination: an op gives way to an equal one that dominates it.

use std::hash::{Hash, Hasher};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use patternc_ir::Dominators;
use patternc_ir::{Block, Body, Context, Op, Region, Value};
use patternc_schema::Traits;
use rustc_hash::FxHasher;

use crate::driver::anchors::anchored_ops;
use crate::machine::{Machine, OpEffect};

/// The results of the ops that are removed are only redirected.
pub(super) fn merge(machine: &mut Machine) {
    let body = &machine.ir.body;
    let mut merger = Merger {
        known: HashTable::with_capacity(body.op_count() / 2),
        is_open: vec![false; body.block_count()],
        dominators: Dominators::new(body),
        era: 0,
    };
    let regions: Vec<Region> = match anchored_ops(machine) {
        Some(ops) => ops.iter().flat_map(|&op| body.regions(op)).copied().collect(),
        None => vec![body.region_of(Body::TOP)],
    };
    for region in regions {
        let scope = merger.new_era();
        merger.region(machine, region, scope);
    }
}

/// A stretch of the walk. Pure ops are equal within an isolated op, and reads until something may write.
type Era = u32;

struct Merger {
    /// The walk never comes back to what an op dominates, so one that is out of scope is simply overwritten.
    known: HashTable<(u64, Op, Era)>,
    /// By block: whether it dominates the place where the walk is.
    is_open: Vec<bool>,
    dominators: Dominators,
    era: Era,
}

impl Merger {
    fn region(&mut self, machine: &mut Machine, region: Region, scope: Era) {
        let mut blocks: Vec<Block> = machine.ir.body.blocks(region).collect();
        if blocks.len() > 1 {
            self.dominators.add_region(&machine.ir.body, region);
            blocks.retain(|&block| self.dominators.is_reachable(block));
            blocks.sort_unstable_by_key(|&block| self.dominators.preorder(block));
        }
        let mut open: Vec<Block> = Vec::new();
        for block in blocks {
            while let Some(left) = open.pop_if(|above| !self.dominators.dominates(*above, block)) {
                self.is_open[left.index()] = false;
            }
            open.push(block);
            self.is_open[block.index()] = true;
            self.block(machine, block, scope);
        }
        open.into_iter().for_each(|block| self.is_open[block.index()] = false);
    }

    fn block(&mut self, machine: &mut Machine, block: Block, scope: Era) {
        let (mut memory, mut next) = (self.new_era(), machine.ir.body.first_op(block));
        while let Some(op) = next.some() {
            next = machine.ir.body.next(op);
            let (kind, effect) = (machine.ir.body.kind(op), machine.effect(op));
            let (traits, regions) = (machine.context.traits(kind), machine.ir.body.regions(op).len());
            for i in 0..regions {
                let is_apart = kind.is_undeclared() || traits.has(Traits::ISOLATED) || traits.has(Traits::PREDICATED);
                let inner = if is_apart { self.new_era() } else { scope };
                self.region(machine, machine.ir.body.regions(op)[i], inner);
            }
            match effect {
                _ if regions > 0 || traits.has(Traits::TERMINATOR) => memory = self.new_era(),
                OpEffect::Nothing => self.op(machine, op, scope, traits),
                OpEffect::Reads => self.op(machine, op, memory, traits),
                OpEffect::Allocates => {}
                OpEffect::Inner | OpEffect::Unknown => memory = self.new_era(),
            }
        }
    }

    fn op(&mut self, machine: &mut Machine, op: Op, era: Era, traits: Traits) {
        machine.ir.update_operands(&[op]);
        let (context, body, commutes) = (machine.context, &machine.ir.body, traits.has(Traits::COMMUTATIVE));
        let hash = hash(context, body, op, era, commutes);
        let is_it = |known: &(u64, Op, Era)| {
            (known.0, known.2) == (hash, era) && are_equal(context, body, known.1, op, commutes)
        };
        match self.known.entry(hash, is_it, |known| known.0) {
            Entry::Occupied(known) if self.is_open[body.block_of(known.get().1).index()] => {
                body.results(op).zip(body.results(known.get().1)).for_each(|(old, new)| machine.ir.redirect(old, new));
                machine.ir.body.unlink_op(op);
            }
            entry => _ = entry.insert((hash, op, era)),
        }
    }

    fn new_era(&mut self) -> Era {
        self.era += 1;
        self.era
    }
}

fn hash(context: &Context, body: &Body, op: Op, era: Era, commutes: bool) -> u64 {
    let mut hasher = FxHasher::default();
    (body.kind(op), era, context.identity(body.attributes(op))).hash(&mut hasher);
    body.slot_identities(context, op).for_each(|word| word.hash(&mut hasher));
    body.results(op).for_each(|result| body.type_of(result).hash(&mut hasher));
    match *body.operands(op) {
        [a, b] if commutes => (a.word().min(b.word()), a.word().max(b.word())).hash(&mut hasher),
        ref operands => operands.hash(&mut hasher),
    }
    hasher.finish()
}

fn are_equal(context: &Context, body: &Body, a: Op, b: Op, commutes: bool) -> bool {
    let types = |op| body.results(op).map(|result: Value| body.type_of(result));
    let (ours, theirs) = (body.parts(a), body.parts(b));
    let is_swapped = commutes && matches!(*ours.operands, [x, y] if theirs.operands == [y, x]);
    (ours.operands == theirs.operands || is_swapped)
        && (ours.kind, ours.slots.mask, ours.segments) == (theirs.kind, theirs.slots.mask, theirs.segments)
        && context.same_attribute(ours.attributes, theirs.attributes)
        && context.same_attribute(ours.properties, theirs.properties)
        && (ours.slots.words == theirs.slots.words
            || body.slot_identities(context, a).eq(body.slot_identities(context, b)))
        && types(a).eq(types(b))
}
