//! Where things are in the IR: neighbours, nesting and dominance.

use patternc_ir::{Block, Definition, Op, OpKind, Region, Value};

use crate::machine::{Items, Machine, Outcome};

pub fn previous(machine: &mut Machine, op: Op) -> Outcome<Op> {
    machine.ir.reads.place = true;
    neighbour(machine, op, machine.ir.body.previous(op))
}

pub fn next(machine: &mut Machine, op: Op) -> Outcome<Op> {
    machine.ir.reads.look_around();
    neighbour(machine, op, machine.ir.body.next(op))
}

pub fn value_block(machine: &mut Machine, value: Value) -> Outcome<Block> {
    match machine.ir.body.definition(value) {
        Definition::Result(op) => super::block_of(machine, op),
        Definition::Argument(block) => {
            machine.ir.reads.look_around();
            Ok(block)
        }
    }
}

pub fn region_owner(machine: &mut Machine, region: Region) -> Outcome<Op> {
    match machine.ir.body.owner_of(region).some() {
        Some(owner) => Ok(owner),
        None => super::parent(machine, machine.ir.body.first_op(machine.ir.body.entry(region))),
    }
}

pub fn walk_op(machine: &mut Machine, op: Op) -> Outcome<Items> {
    machine.require_seen(op)?;
    machine.ir.look_inside(op);
    let mut ops = Vec::new();
    machine.ir.body.collect_nested(op, &mut ops);
    listed(machine, &ops[1..])
}

pub fn walk_block(machine: &mut Machine, block: Block) -> Outcome<Items> {
    machine.require_block(block)?;
    let (body, mut ops) = (&machine.ir.body, Vec::new());
    body.ops(block).for_each(|op| body.collect_nested(op, &mut ops));
    listed(machine, &ops)
}

pub fn walk_region(machine: &mut Machine, region: Region) -> Outcome<Items> {
    machine.require_region(region)?;
    machine.require_block(machine.ir.body.entry(region))?;
    let (body, mut ops) = (&machine.ir.body, Vec::new());
    body.blocks(region).flat_map(|block| body.ops(block)).for_each(|op| body.collect_nested(op, &mut ops));
    listed(machine, &ops)
}

/// Whether the block is in the region, however deep.
pub fn encloses(machine: &mut Machine, region: Region, block: Block) -> Outcome<bool> {
    machine.require_seen(machine.ir.body.owner_of(region))?;
    Ok(within(machine, region, block).is_some())
}

pub fn is_before(machine: &mut Machine, first: Op, second: Op) -> Outcome<bool> {
    let block = super::block_of(machine, first)?;
    if block != super::block_of(machine, second)? || block.is_none() {
        return Err(machine.fail(|_| "`is_before` is given ops that are not in one block".to_owned()));
    }
    Ok(machine.ir.scope.order.is_before(&machine.ir.body, first, second))
}

pub fn block_dominates(machine: &mut Machine, above: Block, below: Block) -> Outcome<bool> {
    machine.require_block(above)?;
    let below = within(machine, machine.ir.body.region_of(above), below);
    Ok(below.is_some_and(|below| below == above || machine.ir.scope.order.dominates(&machine.ir.body, above, below)))
}

pub fn immediate_dominator(machine: &mut Machine, block: Block) -> Outcome<Block> {
    if block.is_none() || machine.ir.body.entry(machine.ir.body.region_of(block)) == block {
        return Ok(Block::NONE);
    }
    machine.require_block(block)?;
    Ok(machine.ir.scope.order.immediate_dominator(&machine.ir.body, block))
}

/// A unit ends where the reader happened to cut, so nothing at its top has neighbours.
fn neighbour(machine: &mut Machine, op: Op, found: Op) -> Outcome<Op> {
    machine.require_seen(op)?;
    machine.require_block(machine.ir.body.block_of(op))?;
    if machine.ir.body.kind(found) == OpKind::UNIT { Err(machine.unseen("a neighbouring symbol")) } else { Ok(found) }
}

/// The region's own block that is, or holds, this one.
fn within(machine: &Machine, region: Region, block: Block) -> Option<Block> {
    machine.ir.enclosing_blocks(block).find(|&block| region.is_some() && machine.ir.body.region_of(block) == region)
}

fn listed(machine: &mut Machine, ops: &[Op]) -> Outcome<Items> {
    if ops.iter().any(|&op| machine.ir.body.kind(op) == OpKind::UNIT) {
        return Err(machine.unseen("the ops of a symbol table"));
    }
    machine.reserve(ops.len())?;
    Ok(machine.list_of(ops.iter().map(|op| op.word())))
}
