//! Where things are in the IR: neighbours, nesting and dominance.

use patternc_ir::{Block, Definition, Op, OpKind, Region, Value};

use crate::machine::{Items, Machine, Outcome};

pub fn previous(machine: &mut Machine, op: Op) -> Outcome<Op> {
    neighbour(machine, op, machine.body.previous(op))
}

pub fn next(machine: &mut Machine, op: Op) -> Outcome<Op> {
    machine.edits.has_looked_around = true;
    neighbour(machine, op, machine.body.next(op))
}

pub fn value_block(machine: &mut Machine, value: Value) -> Outcome<Block> {
    match machine.body.definition(value) {
        Definition::Result(op) => super::block_of(machine, op),
        Definition::Argument(block) => {
            machine.edits.has_looked_around = true;
            Ok(block)
        }
    }
}

pub fn region_owner(machine: &mut Machine, region: Region) -> Outcome<Op> {
    match machine.body.owner_of(region).some() {
        Some(owner) => Ok(owner),
        None => super::parent(machine, machine.body.first_op(machine.body.entry(region))),
    }
}

pub fn walk_op(machine: &mut Machine, op: Op) -> Outcome<Items> {
    machine.require_seen(op)?;
    let mut ops = Vec::new();
    machine.body.collect_nested(op, &mut ops);
    listed(machine, &ops[1..])
}

pub fn walk_block(machine: &mut Machine, block: Block) -> Outcome<Items> {
    machine.require_block(block)?;
    let (body, mut ops) = (&machine.body, Vec::new());
    body.ops(block).for_each(|op| body.collect_nested(op, &mut ops));
    listed(machine, &ops)
}

pub fn walk_region(machine: &mut Machine, region: Region) -> Outcome<Items> {
    machine.require_region(region)?;
    machine.require_block(machine.body.entry(region))?;
    let (body, mut ops) = (&machine.body, Vec::new());
    body.blocks(region).flat_map(|block| body.ops(block)).for_each(|op| body.collect_nested(op, &mut ops));
    listed(machine, &ops)
}

/// Whether the block is in the region, however deep.
pub fn encloses(machine: &mut Machine, region: Region, block: Block) -> Outcome<bool> {
    machine.require_seen(machine.body.owner_of(region))?;
    Ok(within(machine, region, block).is_some())
}

pub fn is_before(machine: &mut Machine, first: Op, second: Op) -> Outcome<bool> {
    let block = super::block_of(machine, first)?;
    if block != super::block_of(machine, second)? || block.is_none() {
        return Err(machine.fail(|_| "`is_before` is given ops that are not in one block".to_owned()));
    }
    Ok(machine.scope.order.is_before(&machine.body, first, second))
}

pub fn block_dominates(machine: &mut Machine, above: Block, below: Block) -> Outcome<bool> {
    machine.require_block(above)?;
    let below = within(machine, machine.body.region_of(above), below);
    Ok(below.is_some_and(|below| below == above || machine.scope.order.dominates(&machine.body, above, below)))
}

pub fn immediate_dominator(machine: &mut Machine, block: Block) -> Outcome<Block> {
    if block.is_none() || machine.body.entry(machine.body.region_of(block)) == block {
        return Ok(Block::NONE);
    }
    machine.require_block(block)?;
    Ok(machine.scope.order.immediate_dominator(&machine.body, block))
}

/// A unit ends where the reader happened to cut, so nothing at its top has neighbours.
fn neighbour(machine: &mut Machine, op: Op, found: Op) -> Outcome<Op> {
    machine.require_seen(op)?;
    machine.require_block(machine.body.block_of(op))?;
    if machine.body.kind(found) == OpKind::UNIT { Err(machine.unseen("a neighbouring symbol")) } else { Ok(found) }
}

/// The region's own block that is, or holds, this one.
fn within(machine: &Machine, region: Region, block: Block) -> Option<Block> {
    machine.enclosing_blocks(block).find(|&block| region.is_some() && machine.body.region_of(block) == region)
}

fn listed(machine: &mut Machine, ops: &[Op]) -> Outcome<Items> {
    if ops.iter().any(|&op| machine.body.kind(op) == OpKind::UNIT) {
        return Err(machine.unseen("the ops of a symbol table"));
    }
    machine.reserve(ops.len())?;
    Ok(machine.list_of(ops.iter().map(|op| op.word())))
}
