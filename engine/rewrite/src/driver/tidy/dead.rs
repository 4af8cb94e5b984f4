//! Removes the ops and block arguments that no effect depends on, also where they keep each other in use round a loop.

use patternc_ir::{Block, Body, Context, Definition, Op, Value};
use patternc_schema::Traits;
use rustc_hash::FxHashMap;

use super::blocks::can_reshape;
use crate::machine::{Machine, OpEffect};

/// `ops` lists every op.
pub(super) fn remove(machine: &mut Machine, ops: &[Op], drops_arguments: bool) {
    let mut stack = Vec::new();
    stack.extend(ops.iter().copied().filter(|&op| machine.effect(op) == OpEffect::Unknown));
    let (context, body) = (machine.context, &mut machine.ir.body);
    stack.extend(body.last_op(Body::TOP).some().filter(|&op| context.traits(body.kind(op)).has(Traits::TERMINATOR)));
    let branches: Vec<Op> =
        ops.iter().copied().filter(|&op| !body.is_plain(op) && !body.successors(op).is_empty()).collect();
    let mut marker = Marker { context, body, is_needed: vec![false; body.op_count()], stack, open: Open::default() };
    marker.open = Open::new(context, body, if drops_arguments { &branches } else { &[] });
    marker.run();
    let Marker { is_needed, open, .. } = marker;

    ops.iter().filter(|op| !is_needed[op.index()]).for_each(|&op| body.unlink_op(op));
    if !open.sources.is_empty() {
        let is_kept = |argument| !open.sources.contains_key(&argument);
        let targets: Vec<Block> = open.blocks().collect();
        for branch in branches.into_iter().filter(|branch| is_needed[branch.index()]) {
            body.drop_passed_operands(context, branch, is_kept);
        }
        targets.into_iter().for_each(|block| body.retain_arguments(block, is_kept));
    }
}

/// The block arguments that could be removed, and are not yet known to be needed.
#[derive(Default)]
struct Open {
    /// What the branches pass to each.
    sources: FxHashMap<Value, Vec<Value>>,
    /// By block: whether its arguments could be removed.
    is_open: Vec<bool>,
}

impl Open {
    fn new(context: &Context, body: &Body, branches: &[Op]) -> Self {
        let size = if branches.is_empty() { 0 } else { body.block_count() };
        let mut open = Self { sources: FxHashMap::default(), is_open: vec![false; size] };
        let edges = || branches.iter().flat_map(|&branch| body.edges(context, branch).map(move |edge| (branch, edge)));
        for (_, (block, _)) in edges() {
            open.is_open[block.index()] = can_reshape(context, body, body.region_of(block));
        }
        for (branch, (block, operands)) in edges() {
            open.is_open[block.index()] &=
                operands.is_some() && body.results(branch).len() + body.regions(branch).len() == 0;
        }
        for (branch, (block, operands)) in edges().filter(|(_, edge)| open.is_open[edge.0.index()]) {
            for (&argument, &passed) in
                body.arguments(block).iter().zip(&body.operands(branch)[operands.unwrap_or(0..0)])
            {
                open.sources.entry(argument).or_default().push(passed);
            }
        }
        open
    }

    fn blocks(&self) -> impl Iterator<Item = Block> {
        (0..).zip(&self.is_open).filter(|entry| *entry.1).map(|entry| Block::from_word(entry.0))
    }
}

struct Marker<'a> {
    context: &'a Context,
    body: &'a Body,
    /// By op.
    is_needed: Vec<bool>,
    stack: Vec<Op>,
    open: Open,
}

impl Marker<'_> {
    fn run(&mut self) {
        let (body, mut values) = (self.body, Vec::new());
        self.is_needed[Op::NONE.index()] = true;
        while let Some(op) = self.stack.pop() {
            if std::mem::replace(&mut self.is_needed[op.index()], true) {
                continue;
            }
            self.need(body.parent(op));
            if body.is_plain(op) {
                body.operands(op).iter().for_each(|&value| self.need_value(value, &mut values));
            } else {
                self.follow_links(op, &mut values);
            }
            while let Some(value) = values.pop() {
                self.need_value(value, &mut values);
            }
        }
    }

    /// Adds to `values` what is passed for it.
    #[inline(always)]
    fn need_value(&mut self, value: Value, values: &mut Vec<Value>) {
        match self.body.definition(value) {
            Definition::Result(definer) => self.need(definer),
            Definition::Argument(_) if self.open.sources.is_empty() => {}
            Definition::Argument(_) => values.extend(self.open.sources.remove(&value).unwrap_or_default()),
        }
    }

    #[inline]
    fn need(&mut self, op: Op) {
        if !self.is_needed[op.index()] {
            self.stack.push(op);
        }
    }

    /// An op needs the terminators of its regions. What a branch passes on is only needed if the argument is.
    fn follow_links(&mut self, op: Op, values: &mut Vec<Value>) {
        let body = self.body;
        for block in body.regions(op).iter().flat_map(|&region| body.blocks(region)) {
            let last = body.last_op(block);
            if self.context.traits(body.kind(last)).has(Traits::TERMINATOR) {
                self.need(last);
            }
        }
        let start = values.len();
        values.extend_from_slice(body.operands(op));
        for (_, operands) in
            body.edges(self.context, op).filter(|edge| self.open.is_open.get(edge.0.index()) == Some(&true))
        {
            values[start..][operands.unwrap_or(0..0)].fill(Value::NONE);
        }
    }
}
