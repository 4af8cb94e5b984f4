//! The shape of a region: which blocks can run, in what order, and which are really one.

use patternc_ir::{Block, Body, Context, Op, Region, Value};
use patternc_schema::Traits;

use crate::driver::anchors::outermost_ops;
use crate::machine::Machine;
use crate::rewriter::Uses;

/// What a sweep comes to next.
#[derive(Clone, Copy)]
pub enum Waypoint {
    Op(Op),
    /// The start of a block of a region that has several, and may be reshaped.
    Block(Block),
    /// An op that cannot run, in a region that may not be reshaped. It may be its own operand, so no rule is tried.
    Unreachable(Op),
}

impl Waypoint {
    pub fn op(self) -> Option<Op> {
        match self {
            Self::Op(op) | Self::Unreachable(op) => Some(op),
            Self::Block(_) => None,
        }
    }

    pub fn runnable_op(self) -> Option<Op> {
        if let Self::Op(op) = self { Some(op) } else { None }
    }
}

/// Every op, with each definition before its uses.
pub fn steps(machine: &Machine) -> Vec<Waypoint> {
    let (body, mut steps) = (&machine.ir.body, Vec::with_capacity(machine.ir.body.op_count()));
    let mut is_reached = vec![false; body.block_count()];
    add_steps(machine.context, body, &mut outermost_ops(machine).into_iter(), &mut is_reached, &mut steps);
    steps
}

/// The arguments in use that get one and the same value on every edge into their block, each with that value.
/// The block must be known to run.
pub fn forwarded_arguments(machine: &Machine, uses: &Uses, block: Block) -> Vec<(Value, Value)> {
    let (body, arguments) = (&machine.ir.body, machine.ir.body.arguments(block));
    let mut sources: Vec<Option<Value>> = vec![Some(Value::NONE); arguments.len()];
    for branch in uses.branches_to(block).filter(|_| !arguments.is_empty()) {
        if body.successors(branch).len() > MAX_SEARCHED_SUCCESSORS {
            return Vec::new();
        }
        for (_, operands) in body.edges(machine.context, branch).filter(|edge| edge.0 == block) {
            let Some(operands) = operands else { return Vec::new() };
            for ((source, &passed), &argument) in
                sources.iter_mut().zip(&body.operands(branch)[operands]).zip(arguments)
            {
                if passed != argument {
                    *source = source.filter(|&known| known.is_none() || known == passed).and(Some(passed));
                }
            }
        }
    }
    let pairs = arguments.iter().zip(sources).filter_map(|(&argument, source)| Some((argument, source?.some()?)));
    pairs.filter(|pair| uses.count(pair.0) > 0 && body.type_of(pair.0) == body.type_of(pair.1)).collect()
}

/// Returns whether anything changed. The arguments of joined blocks are only redirected.
pub(super) fn simplify(machine: &mut Machine, ops: &[Op]) -> bool {
    let (context, body) = (machine.context, &machine.ir.body);
    let regions = ops.iter().filter(|&&op| !body.is_plain(op)).flat_map(|&op| body.regions(op));
    let regions: Vec<Region> = regions.copied().filter(|&region| can_lose_blocks(context, body, region)).collect();
    let size = if regions.is_empty() { 0 } else { body.block_count() };
    let (mut is_reached, mut entries, mut has_changed) = (vec![false; size], vec![0u32; size], false);
    for region in regions {
        let body = &mut machine.ir.body;
        let order = body.reverse_postorder(region, &mut is_reached);
        for block in body.blocks(region).filter(|block| !is_reached[block.index()]).collect::<Vec<_>>() {
            body.unlink_block(block);
            has_changed = true;
        }
        order.iter().flat_map(|&block| body.successors(body.last_op(block))).for_each(|to| entries[to.index()] += 1);
        for block in order {
            while let Some(next) = jump_target(machine, block).filter(|next| entries[next.index()] == 1) {
                join(machine, block, next);
                has_changed = true;
            }
        }
    }
    has_changed
}

/// Whether a region has several blocks, and their roles are not fixed.
pub(super) fn can_reshape(context: &Context, body: &Body, region: Region) -> bool {
    body.next_block(body.entry(region)).is_some()
        && !context.traits(body.kind(body.owner_of(region))).has(Traits::STRUCTURED)
}

/// A block with a label may be entered by its address, and needs the blocks that define its operands.
fn can_lose_blocks(context: &Context, body: &Body, region: Region) -> bool {
    let mut ops = body.blocks(region).flat_map(|block| body.ops(block));
    can_reshape(context, body, region) && !ops.any(|op| context.traits(body.kind(op)).has(Traits::LABEL))
}

/// Searching a huge switch once for each of its targets would take quadratic time.
const MAX_SEARCHED_SUCCESSORS: usize = 64;

fn add_steps(
    context: &Context,
    body: &Body,
    ops: &mut dyn Iterator<Item = Op>,
    is_reached: &mut [bool],
    steps: &mut Vec<Waypoint>,
) {
    for op in ops {
        steps.push(Waypoint::Op(op));
        for &region in if body.is_plain(op) { &[] } else { body.regions(op) } {
            let reshapes = can_lose_blocks(context, body, region);
            for inner in body.reverse_postorder(region, is_reached) {
                steps.extend(reshapes.then_some(Waypoint::Block(inner)));
                add_steps(context, body, &mut body.ops(inner), is_reached, steps);
            }
            let (unreached, mut ops) = (body.blocks(region).filter(|inner| !is_reached[inner.index()]), Vec::new());
            unreached.flat_map(|inner| body.ops(inner)).for_each(|op| body.collect_nested(op, &mut ops));
            steps.extend(ops.into_iter().map(Waypoint::Unreachable));
        }
    }
}

/// Where a block goes on, if it ends in a jump that says nothing else.
fn jump_target(machine: &Machine, block: Block) -> Option<Block> {
    let (body, jump) = (&machine.ir.body, machine.ir.body.last_op(block));
    let is_bare = body.successors(jump).len() == 1
        && body.results(jump).len() + body.regions(jump).len() == 0
        && body.slots(jump).mask == 0
        && machine.context.entries(body.attributes(jump)).next().is_none();
    let (target, operands) = body.edges(machine.context, jump).next().filter(|_| is_bare)?;
    (operands?.len() == body.operands(jump).len() && target != block).then_some(target)
}

fn join(machine: &mut Machine, block: Block, next: Block) {
    let jump = machine.ir.body.last_op(block);
    for i in 0..machine.ir.body.operands(jump).len() {
        machine.ir.redirect(machine.ir.body.arguments(next)[i], machine.ir.body.operands(jump)[i]);
    }
    machine.ir.body.unlink_op(jump);
    machine.ir.body.move_ops(next, block, Op::NONE);
    machine.ir.body.unlink_block(next);
}
