//! Copying and moving code, and saying where it came from.

use patternc_ir::{Attr, Block, Op, Region, Value, Word};

use crate::machine::{MAX_DEPTH, Machine, Outcome, Stop};
use crate::rewriter::Point;

pub fn clone_op(machine: &mut Machine, op: Op, map: Word) -> Outcome<Op> {
    if op.is_none() { Err(is_unset(machine)) } else { machine.clone_op(op, map) }
}

pub fn clone_block(machine: &mut Machine, block: Block, map: Word) -> Outcome<Block> {
    machine.require_block(block)?;
    let region = if block.is_none() { Err(is_unset(machine)) } else { machine.clone_blocks(&[block], map) }?;
    Ok(machine.ir.body.entry(region))
}

pub fn clone_region(machine: &mut Machine, region: Region, map: Word) -> Outcome<Region> {
    machine.require_region(region)?;
    machine.require_block(machine.ir.body.entry(region))?;
    let blocks: Vec<Block> = machine.ir.body.blocks(region).collect();
    if region.is_none() { Err(is_unset(machine)) } else { machine.clone_blocks(&blocks, map) }
}

pub fn move_op(machine: &mut Machine, op: Op, to: Point) -> Outcome<()> {
    let here = std::mem::replace(&mut machine.ir.edits.point, to);
    let place = machine.place();
    machine.ir.edits.point = here;
    let ((block, before), from) = (place?, super::block_of(machine, op)?);
    [from, block].into_iter().try_for_each(|block| machine.require_block(block))?;
    let body = &machine.ir.body;
    let holders = || machine.ir.enclosing_blocks(block).map(|block| body.owner_of(body.region_of(block)));
    if from.is_none() || (!body.regions(op).is_empty() && holders().any(|holder| holder == op)) {
        return Err(machine.fail(|_| "the op to move is gone, or holds the place that it is to go to".to_owned()));
    }
    if !body.regions(op).is_empty() && holders().count() > MAX_DEPTH {
        return Err(machine.runaway(format!("it moves an op inside more than {MAX_DEPTH} regions")));
    }
    machine.ir.edits.is_kept |= op == machine.ir.edits.root;
    // Else a greedy pass would take the rule to have changed something, again and again.
    if before == op || (from == block && machine.ir.body.next(op) == before) {
        return Ok(());
    }
    machine.commit()?;
    machine.ir.readmit(op);
    machine.ir.note_crossing(from, block);
    if here.before == op {
        machine.ir.edits.point = Point { block: from, before: machine.ir.body.next(op) };
    }
    machine.ir.body.unlink_op(op);
    machine.ir.body.insert_op(block, before, op);
    machine.ir.scope.order.note_move(&machine.ir.body, op);
    machine.step()
}

pub fn set_location(machine: &mut Machine, op: Op, location: Attr) -> Outcome<()> {
    if op.is_none() || location.is_none() {
        return Err(machine.fail(|_| "`set_location` is given `?`".to_owned()));
    }
    machine.require_seen(op)?;
    machine.commit()?;
    machine.ir.body.relocate(op, |body, old| body.given_loc(old, location));
    machine.spend_kept(0)
}

pub fn copy_location(machine: &mut Machine, from: Value, to: Value) -> Outcome<()> {
    if from.is_none() || to.is_none() {
        return Err(machine.fail(|_| "`copy_location` is given `?`".to_owned()));
    }
    machine.ir.body.hand_on_loc(from, to);
    Ok(())
}

pub fn add_call_site(machine: &mut Machine, region: Region, call: Op) -> Outcome<()> {
    let ops = super::walk_region(machine, region)?;
    if call.is_none() {
        return Err(machine.fail(|_| "`add_call_site` is given `?`".to_owned()));
    }
    // A region that the rule made is no part of the IR yet.
    if machine.ir.body.owner_of(region).is_some() {
        machine.commit()?;
    }
    let (context, caller) = (machine.context, machine.ir.body.debug_loc(call));
    let called = |body: &mut patternc_ir::Body, old| body.call_site_loc(context, old, caller);
    machine.ir.body.relocate_arguments(region, called);
    for i in 0..machine.items(ops).len() {
        machine.ir.body.relocate(Op::from_word(machine.items(ops)[i]), called);
        machine.spend_kept(0)?;
    }
    Ok(())
}

fn is_unset(machine: &mut Machine) -> Stop {
    machine.fail(|_| "`clone` is given `?`".to_owned())
}
