//! The edges of the control-flow graph, and the operands that travel along them.

use std::ops::Range;

use patternc_schema::{Arity, SuccessorDef, Traits};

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

    /// Whether a branch gives each successor as many operands as that has arguments, with the very same types.
    pub fn passes_argument_types(&self, context: &Context, op: Op) -> bool {
        let fits = |operands: &[Value], block| {
            let (arguments, is_same) = (self.arguments(block), |(&a, &b)| self.type_of(a) == self.type_of(b));
            operands.len() == arguments.len() && operands.iter().zip(arguments).all(is_same)
        };
        let mut edges = self.successors_with_operands(context, op);
        edges.all(|(block, range)| range.is_some_and(|range| fits(&self.operands(op)[range], block)))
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
        self.branch_like(context, op, &operands.collect::<Vec<_>>(), &segments.collect::<Vec<_>>(), &sizes);
        self.unlink_op(op);
    }

    /// Whether each edge of a branch has operands of its own, which are all the arguments of its block.
    pub fn can_pass_more(&self, context: &Context, op: Op) -> bool {
        let Some(def) = context.op_def(self.kind(op)) else { return false };
        let has_own_group = |(i, successor): (usize, &SuccessorDef)| {
            successor.operands.is_some_and(|group| def.operands[usize::from(group)].arity == Arity::Variadic)
                && (successor.arity == Arity::One || successor.sizes.is_some())
                && def.successors[..i].iter().all(|other| other.operands != successor.operands)
        };
        let mut edges = self.successors_with_operands(context, op);
        def.successors.iter().enumerate().all(has_own_group)
            && def.regions.is_empty()
            && edges.all(|edge| edge.1.is_some())
    }

    /// Builds, before a branch for which [`Body::can_pass_more`] holds, one that passes more values along each edge.
    pub fn pass_more(&mut self, context: &Context, op: Op, more: &[Vec<Value>]) -> Op {
        let def = context.op_def(self.kind(op)).expect("the branch is declared");
        let (old, mut sizes) = (self.operands(op), Vec::new());
        let group = |i| old[group_range(def.operands, self.segments(op), old.len(), i)].to_vec();
        let mut groups: Vec<Vec<Value>> = (0..def.operands.len()).map(group).collect();
        def.successors.iter().filter_map(|it| it.operands).for_each(|group| groups[usize::from(group)].clear());
        for (i, ((_, range), more)) in self.successors_with_operands(context, op).zip(more).enumerate() {
            let (declared, passed) = (def.successors[i.min(def.successors.len() - 1)], &old[range.unwrap_or(0..0)]);
            groups[usize::from(declared.operands.unwrap_or(0))].extend(passed.iter().chain(more));
            sizes.push((passed.len() + more.len()) as u64);
        }
        let segments: Vec<u32> = groups.iter().filter(|_| def.has_segments()).map(|it| it.len() as u32).collect();
        self.branch_like(context, op, &groups.concat(), &segments, &sizes)
    }

    /// Builds, before a branch, one with other operands. `sizes` tells how many of them go along each edge.
    fn branch_like(&mut self, context: &Context, op: Op, operands: &[Value], segments: &[u32], sizes: &[u64]) -> Op {
        let declared = context.op_def(self.kind(op)).map_or(&[][..], |def| def.successors);
        let NewOp { kind, loc, attributes, properties, slots: Slots { mask, words }, .. } = self.parts(op);
        let (mut words, successors) = (words.to_vec(), &self.successors(op).to_vec());
        if let Some(slot) = declared.last().and_then(|last| last.sizes).filter(|slot| mask >> slot & 1 == 1) {
            words[(mask & ((1 << slot) - 1)).count_ones() as usize] = context.list(&sizes[declared.len() - 1..]).word();
        }
        let result_types: &Vec<_> = &self.results(op).map(|result| self.type_of(result)).collect();
        let (slots, regions) = (Slots { mask, words: &words }, &[]);
        let new =
            NewOp { kind, loc, attributes, properties, operands, segments, slots, successors, result_types, regions };
        self.build_op(self.block_of(op), op, &new)
    }

    /// Makes a value that has been taken out of its block's arguments one that nothing defines.
    pub fn disown(&mut self, argument: Value) {
        self.values[argument.index()].owner = 0;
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
