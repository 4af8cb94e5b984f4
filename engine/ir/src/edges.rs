//! The edges of the control-flow graph, and the operands that travel along them.

use std::ops::Range;

use patternc_schema::Traits;

use super::{Block, Body, Context, List, NewOp, Op, Region, Slots, Value, group_range};

impl Body {
    /// Each successor of an op, with the operands that go to it if the op's declaration says.
    #[inline]
    pub fn successors_with_operands<'a>(
        &'a self,
        context: &'a Context,
        op: Op,
    ) -> impl Iterator<Item = (Block, Option<Range<usize>>)> {
        let (def, mut taken) = (context.op_def(self.kind(op)), 0usize);
        let mut operands = move |successor: usize| {
            let def = def?;
            let declared = def.successors.get(successor).or(def.successors.last())?;
            let Some(group) = declared.operands else { return Some(0..0) };
            let all = group_range(def.operands, self.segments(op), self.operands(op).len(), group.into());
            let Some(slot) = declared.sizes else { return Some(all) };
            let sizes = context.words(List::from_word(self.slots(op).get(slot.into())?));
            let (position, start) = (successor + 1 - def.successors.len(), all.start.saturating_add(taken));
            taken = taken.saturating_add(*sizes.get(position)? as usize);
            let end = all.start.saturating_add(taken);
            (end <= all.end && (end == all.end || position + 1 < sizes.len())).then_some(start..end)
        };
        self.successors(op).iter().enumerate().map(move |(successor, &block)| (block, operands(successor)))
    }

    /// Each successor, with the operands that become its arguments if the op does no more than pass them on.
    pub fn edges<'a>(&'a self, context: &'a Context, op: Op) -> impl Iterator<Item = (Block, Option<Range<usize>>)> {
        let is_pure = context.traits(self.kind(op)).has(Traits::PURE);
        self.successors_with_operands(context, op).map(move |(block, operands)| {
            (block, operands.filter(|range| is_pure && range.len() == self.arguments(block).len()))
        })
    }

    /// The blocks that the entry reaches, each after those that lead to it, except round a loop.
    /// `is_reached` is by block, and is set for these.
    pub fn reverse_postorder(&self, region: Region, is_reached: &mut [bool]) -> Vec<Block> {
        let (mut order, mut stack) = (Vec::new(), Vec::from_iter(self.entry(region).some().map(|entry| (entry, 0))));
        is_reached[self.entry(region).index()] = true;
        while let Some((block, done)) = stack.pop() {
            // From the last successor, so that the first comes first in the end.
            let Some(&next) = self.successors(self.last_op(block)).iter().rev().nth(done) else {
                order.push(block);
                continue;
            };
            stack.push((block, done + 1));
            if self.region_of(next) == region && !std::mem::replace(&mut is_reached[next.index()], true) {
                stack.push((next, 0));
            }
        }
        order.reverse();
        order
    }

    /// Puts in a branch's place one that passes only the arguments that are kept. The blocks must still have them all.
    pub fn drop_passed_operands(&mut self, context: &Context, op: Op, is_kept: impl Fn(Value) -> bool) {
        let Some(def) = context.op_def(self.kind(op)) else { return };
        let (mut stays, mut sizes) = (vec![true; self.operands(op).len()], Vec::new());
        for (block, operands) in self.edges(context, op) {
            let arguments = self.arguments(block).iter().map(|&argument| is_kept(argument));
            operands.into_iter().flatten().zip(arguments.clone()).for_each(|(i, kept)| stays[i] = kept);
            sizes.push(arguments.filter(|&kept| kept).count() as u64);
        }
        if !stays.contains(&false) {
            return;
        }
        let operands = self.operands(op).iter().zip(&stays).filter(|pair| *pair.1).map(|pair| *pair.0);
        let mut groups = stays.iter();
        let segments = self.segments(op).iter();
        let segments = segments.map(|&size| groups.by_ref().take(size as usize).filter(|&&kept| kept).count() as u32);
        let Slots { mask, words } = self.slots(op);
        let (operands, segments, mut words): (Vec<_>, Vec<_>, _) =
            (operands.collect(), segments.collect(), words.to_vec());
        if let Some(slot) = def.successors.last().and_then(|last| last.sizes).filter(|slot| mask >> slot & 1 == 1) {
            let sizes: List = context.list(&sizes[def.successors.len() - 1..]);
            words[(mask & ((1 << slot) - 1)).count_ones() as usize] = sizes.word();
        }
        let (NewOp { kind, loc, attributes, properties, .. }, successors) =
            (self.parts(op), self.successors(op).to_vec());
        let new = self.new_op(&NewOp {
            kind,
            loc,
            attributes,
            properties,
            operands: &operands,
            segments: &segments,
            slots: Slots { mask, words: &words },
            successors: &successors,
            ..NewOp::default()
        });
        self.insert_op(self.block_of(op), op, new);
        self.unlink_op(op);
    }

    pub fn retain_arguments(&mut self, block: Block, is_kept: impl Fn(Value) -> bool) {
        let span = &mut self.blocks[block.index()].arguments;
        let (arguments, mut count) = (&mut self.value_pool[span.range()], 0);
        for i in 0..arguments.len() {
            arguments[count] = arguments[i];
            count += usize::from(is_kept(arguments[i]));
        }
        span.len = count as u32;
    }
}
