//! Changing operands and block arguments while the ops stay where they are.

use patternc_ir::{Block, Op, Type, Value};
use patternc_schema::PassKind;
use rustc_hash::FxHashSet;

use crate::machine::{Items, Machine, Outcome};

/// A conversion may leave an op for a later pass. Elsewhere, a rule that changes nothing lets the next one try.
pub fn keep(machine: &mut Machine) -> Outcome<()> {
    let edits = &mut machine.ir.edits;
    (edits.is_kept, machine.ir.reads.surroundings) = (true, true);
    let has_changed = edits.is_changed || !edits.built.is_empty();
    if has_changed || machine.setting.kind() == Some(PassKind::Conversion) {
        return Ok(());
    }
    Err(machine.fail(|_| "it changed nothing".to_owned()))
}

pub fn replace_uses(machine: &mut Machine, old: Value, new: Value) -> Outcome<()> {
    if old.is_none() || new.is_none() {
        return Err(machine.fail(|_| "`replace_uses` is given `?`".to_owned()));
    }
    if machine.ir.uses.is_none() {
        return machine.replace(&[old], &[new]);
    }
    machine.ir.count_built();
    let (count, new) = (machine.ir.uses.as_ref().map_or(0, |uses| uses.count(old)), machine.ir.latest(new));
    machine.check_replacement(old, new)?;
    if count > 0 && old != new {
        machine.commit()?;
        machine.ir.change_uses(old, new);
    }
    machine.spend(count as usize)
}

pub fn set_operand(machine: &mut Machine, op: Op, position: i64, value: Value) -> Outcome<()> {
    let (count, value) = (machine.ir.body.operands(op).len(), machine.current(value));
    if position as usize >= count || value.is_none() || machine.ir.body.block_of(op).is_none() {
        return Err(
            machine.fail(|_| format!("`set_operand` is given `?`, an op that is gone, or none of {count} positions"))
        );
    }
    if machine.ir.body.operands(op)[position as usize] == value {
        return Ok(());
    }
    machine.commit()?;
    machine.ir.count_built();
    let mut uses = machine.ir.uses.as_mut().filter(|uses| uses.knows(op));
    uses.iter_mut().for_each(|uses| uses.remove(&machine.ir.body, op));
    machine.ir.body.operands_mut(op)[position as usize] = value;
    uses.iter_mut().for_each(|uses| uses.add(&machine.ir.body, op));
    machine.spend(count)
}

pub fn add_argument(machine: &mut Machine, block: Block, ty: Type) -> Outcome<Value> {
    if block.is_none() || ty.is_none() {
        return Err(machine.fail(|_| "`add_argument` is given `?`".to_owned()));
    }
    edit_block(machine, block)?;
    machine.spend_kept(size_of_val(machine.ir.body.arguments(block)) / 16)?;
    Ok(machine.ir.body.add_argument(block, ty))
}

/// The verifier refuses a use that is left.
pub fn remove_arguments(machine: &mut Machine, block: Block, arguments: Items) -> Outcome<()> {
    let removed: FxHashSet<Value> = machine.items(arguments).iter().map(|&word| Value::from_word(word)).collect();
    if machine.ir.body.arguments(block).iter().filter(|argument| removed.contains(argument)).count() != removed.len() {
        return Err(machine.fail(|_| "a value to remove is no argument of the block".to_owned()));
    }
    if !removed.is_empty() {
        edit_block(machine, block)?;
        machine.ir.body.retain_arguments(block, |argument| !removed.contains(&argument));
        removed.into_iter().for_each(|argument| machine.ir.body.disown(argument));
    }
    machine.spend(machine.ir.body.arguments(block).len())
}

pub fn successor_operands(machine: &mut Machine, op: Op) -> Outcome<Items> {
    let ranges = machine.ir.body.successors_with_operands(machine.context, op).map(|edge| edge.1);
    let Some(ranges) = ranges.collect::<Option<Vec<_>>>() else {
        return Err(machine.fail(|_| "the op does not declare which operands go to its successors".to_owned()));
    };
    let operands = super::operands(machine, op)?;
    let lists: Vec<Items> = ranges.into_iter().map(|range| machine.sublist(operands, range)).collect();
    Ok(machine.list_of(lists.into_iter().map(|list| list.0)))
}

pub fn can_pass_along(machine: &mut Machine, op: Op) -> Outcome<bool> {
    Ok(machine.ir.body.can_pass_more(machine.context, op))
}

pub fn pass_along(machine: &mut Machine, op: Op, lists: Items) -> Outcome<Op> {
    let lists: Vec<Vec<Value>> = (machine.items(lists).iter())
        .map(|&list| machine.items(Items(list)).iter().map(|&word| Value::from_word(word)).collect())
        .collect();
    let fits =
        lists.len() == machine.ir.body.successors(op).len() && lists.iter().flatten().all(|value| value.is_some());
    if !fits || !machine.ir.body.can_pass_more(machine.context, op) || machine.ir.body.block_of(op).is_none() {
        let reason =
            "`pass_along` needs a branch that declares what it passes, and a list of values for each successor";
        return Err(machine.fail(|_| reason.to_owned()));
    }
    machine.commit()?;
    let new = machine.ir.body.pass_more(machine.context, op, &lists);
    for position in 0..machine.ir.body.operands(new).len() {
        machine.ir.body.operands_mut(new)[position] = machine.current(machine.ir.body.operands(new)[position]);
    }
    machine.ir.edits.built.push(new);
    let [old, results] = [op, new].map(|op| machine.ir.body.results(op).collect::<Vec<_>>());
    machine.replace(&old, &results)?;
    machine.erase(op)?;
    machine.spend_kept(size_of_val(machine.ir.body.operands(new))).map(|()| new)
}

fn edit_block(machine: &mut Machine, block: Block) -> Outcome<()> {
    machine.require_block(block)?;
    // A region that the rule made is no part of the IR yet.
    if machine.ir.body.owner_of(machine.ir.body.region_of(block)).is_some() { machine.commit() } else { Ok(()) }
}
