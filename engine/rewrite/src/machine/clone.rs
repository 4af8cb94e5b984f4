//! Copies ops within a body.

use patternc_ir::{Block, NewOp, Op, OpKind, Region, Slots, Type, Value, Word};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Machine, Outcome};

/// As deep as the verifier lets regions nest. Rules may go deeper than the reader would.
pub(crate) const MAX_DEPTH: usize = 2 * patternc_text::MAX_NESTING as usize;

struct Cloner<'m, 'c> {
    machine: &'m mut Machine<'c>,
    /// The rule's map, or zero.
    map: Word,
    values: FxHashMap<Value, Value>,
    /// The keys of `values` that the rule's map gets too, in order.
    defined: Vec<Value>,
    blocks: FxHashMap<Block, Block>,
    /// Where its ops begin among those that the rule has built.
    first: usize,
}

impl Machine<'_> {
    /// At the place of building.
    pub(crate) fn clone_op(&mut self, op: Op, map: Word) -> Outcome<Op> {
        let (block, before) = self.place()?;
        self.require_seen(op)?;
        let depth = if self.ir.body.regions(op).is_empty() { 0 } else { self.ir.enclosing_blocks(block).count() };
        let mut cloner = Cloner::new(self, map);
        let copy = cloner.op(op, block, before, depth)?;
        cloner.finish().map(|()| copy)
    }

    /// Into a new region that nothing holds. The first block loses the arguments that the map has values for.
    pub(crate) fn clone_blocks(&mut self, blocks: &[Block], map: Word) -> Outcome<Region> {
        self.require_rule()?;
        let mut cloner = Cloner::new(self, map);
        let copy = cloner.region(blocks, 0)?;
        cloner.finish().map(|()| copy)
    }
}

impl<'m, 'c> Cloner<'m, 'c> {
    fn new(machine: &'m mut Machine<'c>, map: Word) -> Self {
        let (values, defined, blocks) = Default::default();
        Self { first: machine.ir.edits.built.len(), machine, map, values, defined, blocks }
    }

    /// The copy has the original's operands, until [`Cloner::finish`].
    fn op(&mut self, op: Op, block: Block, before: Op, depth: usize) -> Outcome<Op> {
        if self.machine.ir.body.kind(op) == OpKind::UNIT {
            return Err(self.machine.unseen("a copy of a symbol table"));
        }
        let mut regions = SmallVec::<[Region; 2]>::new();
        for i in 0..self.machine.ir.body.regions(op).len() {
            let region = self.machine.ir.body.regions(op)[i];
            self.machine.require_unmoved(region)?;
            regions.push(self.region(&self.machine.ir.body.blocks(region).collect::<SmallVec<[_; 2]>>(), depth + 1)?);
        }
        let body = &mut self.machine.ir.body;
        let NewOp { kind, loc, operands, segments, slots, attributes, properties, successors, .. } = body.parts(op);
        let (operands, mask) = (&SmallVec::<[Value; 4]>::from_slice(operands), slots.mask);
        let (segments, words) = (&segments.to_vec(), &SmallVec::<[Word; 4]>::from_slice(slots.words));
        let successors: Vec<Block> = successors.iter().map(|old| *self.blocks.get(old).unwrap_or(old)).collect();
        let result_types: &SmallVec<[Type; 4]> = &body.results(op).map(|result| body.type_of(result)).collect();
        let (slots, successors, regions) = (Slots { mask, words }, &successors, &regions);
        let new =
            NewOp { kind, loc, operands, segments, result_types, slots, attributes, properties, successors, regions };
        let copy = body.build_op(block, before, &new);
        self.values.extend(body.results(op).zip(body.results(copy)));
        self.defined.extend(body.results(op));
        self.machine.ir.edits.built.push(copy);
        self.machine.spend_kept(size_of_val(new.operands) + size_of_val(new.result_types)).map(|()| copy)
    }

    fn region(&mut self, blocks: &[Block], depth: usize) -> Outcome<Region> {
        if depth > MAX_DEPTH {
            return Err(self.machine.runaway(format!("its copy would lie inside more than {MAX_DEPTH} regions")));
        }
        let region = self.machine.ir.body.new_region();
        // A branch may lead to a block further on.
        for (i, &old) in blocks.iter().enumerate() {
            let block = self.machine.ir.body.new_block();
            self.machine.ir.body.append_block(region, block);
            self.blocks.insert(old, block);
            self.arguments(old, block, depth == 0 && i == 0)?;
        }
        for old in blocks {
            let (block, mut op) = (self.blocks[old], self.machine.ir.body.first_op(*old));
            while op.is_some() {
                self.op(op, block, Op::NONE, depth)?;
                op = self.machine.ir.body.next(op);
            }
        }
        Ok(region)
    }

    /// The outermost entry's arguments stay out of the rule's map, or a second copy with that map would lose them.
    fn arguments(&mut self, old: Block, block: Block, is_outermost_entry: bool) -> Outcome<()> {
        self.machine.spend_kept(size_of_val(self.machine.ir.body.arguments(old)))?;
        for i in 0..self.machine.ir.body.arguments(old).len() {
            let argument = self.machine.ir.body.arguments(old)[i];
            if is_outermost_entry && self.mapped(argument).is_some() {
                continue;
            }
            let body = &mut self.machine.ir.body;
            let new = body.add_argument(block, body.type_of(argument));
            body.argument_debug_loc(argument).into_iter().for_each(|loc| body.set_argument_loc(new, loc));
            self.values.insert(argument, new);
            self.defined.extend((!is_outermost_entry).then_some(argument));
        }
        Ok(())
    }

    fn mapped(&mut self, value: Value) -> Option<Value> {
        Value::from_word(self.machine.evaluator.maps.get(self.map)?.get(value.word())?).some()
    }

    /// Only now is every value known: a use may come before its definition.
    fn finish(mut self) -> Outcome<()> {
        for i in self.first..self.machine.ir.edits.built.len() {
            let op = self.machine.ir.edits.built[i];
            for position in 0..self.machine.ir.body.operands(op).len() {
                let old = self.machine.ir.body.operands(op)[position];
                self.machine.ir.body.operands_mut(op)[position] = self.operand(old);
            }
        }
        if let Some(map) = self.machine.evaluator.maps.get(self.map) {
            self.defined.iter().for_each(|old| map.set(old.word(), self.values[old].word()));
        }
        self.machine.step()
    }

    /// The original may still use a value that has been replaced, and its replacement may be one that was copied.
    fn operand(&mut self, old: Value) -> Value {
        let current = self.machine.current(old);
        let copy = self.values.get(&old).or_else(|| self.values.get(&current)).copied();
        let new = copy.or_else(|| self.mapped(old)).unwrap_or(current);
        self.machine.current(new)
    }
}
