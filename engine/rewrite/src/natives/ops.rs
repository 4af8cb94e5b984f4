//! Reading values, ops, blocks and regions.
//!
//! The high half of a value's word is the type that it is known to point to. So is that of an op that was just built.

use patternc_ir::{Attr, Block, Context, Op, OpKind, Region, Str, Type, Value, Word};
use patternc_schema::{AttributeKind, LEAST_INT, OpDef, Traits, UNSET_INT};
use smallvec::SmallVec;

use crate::machine::{Items, Machine, Outcome, Stop};
use crate::rewriter::Reach;

const POINTEE: Word = !0 << 32;

#[inline]
pub fn type_of(machine: &mut Machine, value: Value) -> Outcome<Type> {
    Ok(machine.ir.body.type_of(value))
}

pub fn types(machine: &mut Machine, values: Items) -> Outcome<Items> {
    machine.reserve(machine.items(values).len())?;
    Ok(machine.evaluator.mapped(values, |value| machine.ir.body.type_of(Value::from_word(value)).word()))
}

#[inline]
pub fn defining_op(machine: &mut Machine, value: Value) -> Outcome<Op> {
    Ok(machine.defining_op(value))
}

#[inline]
pub fn sole_definer(machine: &mut Machine, value: Value) -> Outcome<Op> {
    Ok(machine.sole_definer(value))
}

#[inline]
pub fn constant(machine: &mut Machine, value: Value) -> Outcome<Attr> {
    Ok(machine.constant_attribute(value))
}

#[inline]
pub fn constant_number(machine: &mut Machine, value: Value) -> Outcome<i64> {
    Ok(machine.constant_numbers(value)[0].unwrap_or(UNSET_INT))
}

#[inline]
pub fn is_constant(machine: &mut Machine, value: Value, number: i64) -> Outcome<bool> {
    Ok(machine.constant_numbers(value).contains(&Some(number)))
}

pub fn evaluate(machine: &mut Machine, op: Op) -> Outcome<Items> {
    match machine.folded(op) {
        Some(results) => Ok(Items(results.word())),
        None => Err(machine.fail(|_| "the op has no value that is known and defined".to_owned())),
    }
}

pub fn use_count(machine: &mut Machine, value: Value) -> Outcome<i64> {
    machine.ir.count_if_exact();
    match &machine.ir.uses {
        Some(uses) => Ok(uses.count(value).into()),
        // Who else uses it is for the owner of these ops to weigh.
        None if machine.ir.scope.is_detached() => Ok(1),
        None => Err(machine.fail(|_| "uses are only counted in a greedy pass or a walk".to_owned())),
    }
}

pub fn users(machine: &mut Machine, value: Value) -> Outcome<Items> {
    machine.ir.count_if_exact();
    match machine.ir.uses.as_mut().map(|uses| uses.users(value)) {
        Some(users) => Ok(machine.list_of(users.into_iter().map(Op::word))),
        None => Err(machine.fail(|_| "uses are only known in a greedy pass or a walk".to_owned())),
    }
}

#[inline]
pub fn pointee(_: &mut Machine, pointer: Word) -> Outcome {
    Ok(pointer >> 32)
}

#[inline]
pub fn reinterpret(_: &mut Machine, pointer: Value, ty: Type) -> Outcome {
    Ok(if pointer.is_none() { 0 } else { pointer.word() | ty.word() << 32 })
}

#[inline]
pub fn is_op(machine: &mut Machine, op: Op, kind: OpKind) -> Outcome<bool> {
    let is_that = machine.ir.body.kind(op) == kind;
    // A verifier may meet an op whose turn has not come, and is about to trust its declaration.
    if is_that && !machine.ir.edits.is_allowed && op != machine.ir.edits.root {
        crate::verify::require_declared_parts(machine, op)?;
    }
    Ok(is_that)
}

pub fn op_name(machine: &mut Machine, op: Op) -> Outcome<Str> {
    Ok(machine.context.string(machine.context.op_name(machine.ir.body.kind(op))))
}

pub fn has_trait(machine: &mut Machine, op: Op, name: Str) -> Outcome<bool> {
    match Traits::named(machine.context.text(name)) {
        Some(wanted) => Ok(machine.context.traits(machine.ir.body.kind(op)).has(wanted)),
        None => Err(machine.fail(|machine| format!("there is no trait `{}`", machine.context.show(name)))),
    }
}

pub fn case_number(machine: &mut Machine, op: Op, name: Str) -> Outcome<i64> {
    let def = declaration(machine, op)?;
    let slot = def.attribute(machine.context.text(name));
    match slot.filter(|&slot| matches!(def.attributes[slot].kind, AttributeKind::Enum(_))) {
        Some(slot) => Ok(machine.ir.body.slots(op).get(slot).map_or(UNSET_INT, |word| word as i64)),
        None => Err(machine.fail(|machine| format!("`{}` has no enum `{}`", def.name, machine.context.show(name)))),
    }
}

pub fn case_attribute(machine: &mut Machine, op: Str, name: Str, number: i64) -> Outcome<Attr> {
    let context = machine.context;
    let def = machine.registry.op_named(context.text(op)).and_then(|kind| context.op_def(kind));
    let kind = def.and_then(|def| Some(&def.attributes[def.attribute(context.text(name))?].kind));
    let Some(kind @ AttributeKind::Enum(cases)) = kind else { return Ok(Attr::NONE) };
    let all_flags = cases.cases.iter().fold(0, |all, case| all | case.1);
    let is_known = if cases.flags { number & !all_flags == 0 } else { cases.name_of(number).is_some() };
    Ok(if is_known { patternc_text::encode_attribute(context, kind, number as u64) } else { Attr::NONE })
}

pub fn operands(machine: &mut Machine, op: Op) -> Outcome<Items> {
    // An erased op is no user of anything, but is often read, as a region's terminator is once that has been spliced.
    if machine.ir.edits.has_exact_uses && machine.ir.body.block_of(op).is_none() {
        machine.ir.update_operands(&[op]);
    }
    Ok(machine.list_from(|body, list| append_values(list, body.operands(op))))
}

pub fn results(machine: &mut Machine, op: Op) -> Outcome<Items> {
    Ok(machine.list_from(|body, list| list.extend(body.results(op).map(Value::word))))
}

pub fn regions(machine: &mut Machine, op: Op) -> Outcome<Items> {
    regions_from(machine, op, 0)
}

pub fn successors(machine: &mut Machine, op: Op) -> Outcome<Items> {
    successors_from(machine, op, 0)
}

#[inline]
pub fn attributes(machine: &mut Machine, op: Op) -> Outcome<Attr> {
    let (context, attributes, properties) =
        (machine.context, machine.ir.body.attributes(op), machine.ir.body.properties(op));
    Ok(if properties.is_none() {
        attributes.some().unwrap_or(Attr::EMPTY_DICTIONARY)
    } else {
        merged(context, attributes, properties)
    })
}

#[cold]
fn merged(context: &Context, attributes: Attr, properties: Attr) -> Attr {
    context.dictionary(&mut context.entries(attributes).chain(context.entries(properties)).collect())
}

pub fn block_of(machine: &mut Machine, op: Op) -> Outcome<Block> {
    machine.ir.reads.look_around();
    machine.require_seen(op)?;
    Ok(machine.ir.body.block_of(op))
}

pub fn parent(machine: &mut Machine, op: Op) -> Outcome<Op> {
    machine.ir.reads.surroundings = true;
    Ok(machine.ir.parent(op))
}

#[inline]
pub fn operand(machine: &mut Machine, op: Op, group: usize) -> Outcome<Value> {
    match machine.operand(op, group).some() {
        Some(value) => Ok(value),
        None => declaration(machine, op).map(|_| Value::NONE),
    }
}

pub fn operand_group(machine: &mut Machine, op: Op, group: usize) -> Outcome<Items> {
    let def = declaration(machine, op)?;
    Ok(machine.list_from(|body, list| append_values(list, body.operand_group(op, def, group))))
}

pub fn result(machine: &mut Machine, word: Word, group: usize) -> Outcome {
    let (op, def) = (Op::from_word(word), declaration(machine, Op::from_word(word))?);
    let pointee = if group == 0 { word & POINTEE } else { 0 };
    Ok(machine.ir.body.result_group(op, def, group).next().map_or(0, |value| value.word() | pointee))
}

pub fn result_group(machine: &mut Machine, op: Op, group: usize) -> Outcome<Items> {
    let def = declaration(machine, op)?;
    Ok(machine.list_from(|body, list| list.extend(body.result_group(op, def, group).map(Value::word))))
}

#[inline]
pub fn sole_result(machine: &mut Machine, word: Word) -> Outcome {
    let op = Op::from_word(word);
    let mut results = machine.ir.body.results(op);
    match (results.len(), results.next()) {
        (1, Some(value)) => Ok(value.word() | word & POINTEE),
        (count, _) => Err(machine.fail(move |machine| {
            let name = machine.shown_name(op);
            format!("`{name}` is used as a value, but has {count} results")
        })),
    }
}

pub fn attribute(machine: &mut Machine, op: Op, slot: usize) -> Outcome {
    let stored = machine.ir.body.slots(op).get(slot);
    match machine.registry.op(machine.ir.body.kind(op)) {
        Some(info) if info.number_slots >> slot & 1 == 0 => Ok(stored.unwrap_or(0)),
        _ => number_or_case(machine, op, slot, stored),
    }
}

#[inline(never)]
fn number_or_case(machine: &mut Machine, op: Op, slot: usize, stored: Option<Word>) -> Outcome {
    let def = declaration(machine, op)?;
    if stored == Some(LEAST_INT as Word) {
        return Err(machine.fail(|_| format!("{LEAST_INT} is not an `int`")));
    }
    Ok(machine.rule_view(&def.attributes[slot].kind, stored))
}

pub fn region_at(machine: &mut Machine, op: Op, position: usize) -> Outcome<Region> {
    machine.ir.look_inside(op);
    Ok(machine.ir.body.regions(op).get(position).copied().unwrap_or_default())
}

pub fn regions_from(machine: &mut Machine, op: Op, first: usize) -> Outcome<Items> {
    machine.ir.look_inside(op);
    Ok(machine.list_from(|body, list| list.extend(body.regions(op).iter().skip(first).map(|region| region.word()))))
}

pub fn successor_at(machine: &mut Machine, op: Op, position: usize) -> Outcome<Block> {
    Ok(machine.ir.body.successors(op).get(position).copied().unwrap_or_default())
}

pub fn successors_from(machine: &mut Machine, op: Op, first: usize) -> Outcome<Items> {
    Ok(machine.list_from(|body, list| list.extend(body.successors(op).iter().skip(first).map(|block| block.word()))))
}

pub fn arguments(machine: &mut Machine, block: Block) -> Outcome<Items> {
    machine.require_block(block)?;
    Ok(machine.list_from(|body, list| append_values(list, body.arguments(block))))
}

/// The stand-in for a unit is no op of the user's.
pub fn ops(machine: &mut Machine, block: Block) -> Outcome<Items> {
    machine.require_block(block)?;
    if machine.ir.body.ops(block).any(|op| machine.ir.body.kind(op) == OpKind::UNIT) {
        return Err(machine.unseen("the ops of a symbol table"));
    }
    Ok(machine.list_from(|body, list| list.extend(body.ops(block).map(Op::word))))
}

pub fn terminator(machine: &mut Machine, block: Block) -> Outcome<Op> {
    machine.require_block(block)?;
    let last = machine.ir.body.last_op(block);
    if machine.ir.body.kind(last) == OpKind::UNIT {
        Err(machine.unseen("the last op of a symbol table"))
    } else {
        Ok(last)
    }
}

pub fn branches_to(machine: &mut Machine, block: Block) -> Outcome<Items> {
    machine.ir.count_if_exact();
    machine.require_block(block)?;
    match machine.ir.uses.as_ref().map(|uses| uses.branches_to(block).map(Op::word).collect::<SmallVec<[Word; 4]>>()) {
        Some(branches) => Ok(machine.list_of(branches.into_iter())),
        None => Err(machine.fail(|_| "branches are only known in a greedy pass or a walk".to_owned())),
    }
}

pub fn region_of(machine: &mut Machine, block: Block) -> Outcome<Region> {
    Ok(machine.ir.body.region_of(block))
}

pub fn blocks(machine: &mut Machine, region: Region) -> Outcome<Items> {
    machine.require_region(region)?;
    Ok(machine.list_from(|body, list| list.extend(body.blocks(region).map(Block::word))))
}

pub fn entry_block(machine: &mut Machine, region: Region) -> Outcome<Block> {
    machine.require_unmoved(region)?;
    Ok(machine.ir.body.entry(region))
}

pub fn lookup(machine: &mut Machine, name: Str) -> Outcome<Op> {
    machine.ir.reads.surroundings = true;
    if machine.ir.postpones_lookup() {
        return Err(Stop);
    }
    Ok(if name.is_none() { Op::NONE } else { machine.ir.lookup(name) })
}

pub fn location(machine: &mut Machine, op: Op) -> Outcome<Attr> {
    machine.ir.reads.look_around();
    Ok(machine.ir.written_location(op))
}

pub fn enclosing_function(machine: &mut Machine) -> Outcome<Op> {
    machine.ir.reads.look_around();
    machine.ir.reads.reach(Reach::FUNCTION);
    Ok(machine.ir.function_of(machine.ir.edits.root))
}

pub fn module_attributes(machine: &mut Machine, name: Str) -> Outcome<Items> {
    let values = machine.ir.module_attributes(name);
    Ok(machine.list_of(values.into_iter().map(Attr::word)))
}

pub fn enclosing_module(machine: &mut Machine, outermost: bool) -> Outcome<Op> {
    machine.ir.reads.look_around();
    Ok(machine.ir.enclosing_module(outermost))
}

/// `extend` is made for long lists, and these have one or two items.
#[inline(always)]
fn append_values(list: &mut Vec<Word>, values: &[Value]) {
    for value in values {
        list.push(value.word());
    }
}

#[inline]
fn declaration(machine: &mut Machine, op: Op) -> Outcome<&'static OpDef> {
    machine
        .context
        .op_def(machine.ir.body.kind(op))
        .ok_or_else(|| machine.fail(|_| "a part is read from an op that is `?`".to_owned()))
}
