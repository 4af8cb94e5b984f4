//! Converting types, choosing where to build, and changing the structure of the IR.

use patternc_ir::{Attr, Block, Op, Region, Str, Type, Value, Word};
use patternc_schema::program::Role;
use patternc_schema::{Arity, OpDef, Traits};
use smallvec::SmallVec;

use crate::machine::{Items, Machine, Outcome, Stop};
use crate::rewriter::{Point, TablePlace};

type ValueList = SmallVec<[Value; 4]>;

#[inline]
pub fn convert_type(machine: &mut Machine, ty: Type) -> Outcome<Type> {
    machine.convert_type(ty)
}

pub fn can_convert(machine: &mut Machine, ty: Type) -> Outcome<bool> {
    machine.succeeds(|machine| machine.convert_type(ty))
}

pub fn convert_value(machine: &mut Machine, word: Word) -> Outcome {
    Ok(machine.converted(Value::from_word(word))?.word() | word >> 32 << 32)
}

pub fn must_convert(machine: &mut Machine) -> Outcome<()> {
    machine.converting.is_required = true;
    Ok(())
}

#[inline]
pub fn convert_block(machine: &mut Machine, block: Block) -> Outcome<Block> {
    // Most blocks have been converted by the time that a branch to them is.
    let is_done = machine.ir.body.arguments(block).is_empty() || machine.ir.is_retyped(block);
    if is_done { Ok(block) } else { convert_arguments(machine, block) }
}

#[inline(never)]
fn convert_arguments(machine: &mut Machine, block: Block) -> Outcome<Block> {
    let old = ValueList::from_slice(machine.ir.body.arguments(block));
    let types: SmallVec<[Type; 4]> =
        old.iter().map(|&old| machine.convert_type(machine.ir.body.type_of(old))).collect::<Outcome<_>>()?;
    for (position, (old, ty)) in old.into_iter().zip(types).enumerate() {
        if machine.ir.body.type_of(old) != ty {
            machine.commit()?;
            machine.ir.retype_argument(block, position, ty);
        }
    }
    Ok(block)
}

/// The type that the first result of the op being rewritten is to have.
pub fn expected_type(machine: &mut Machine) -> Outcome<Type> {
    let result = machine.ir.body.results(machine.ir.edits.root).next().unwrap_or_default();
    machine.convert_type(machine.ir.body.type_of(result))
}

pub fn expected_types(machine: &mut Machine) -> Outcome<Items> {
    let results = machine.ir.body.results(machine.ir.edits.root);
    let types: SmallVec<[Type; 4]> =
        results.map(|result| machine.convert_type(machine.ir.body.type_of(result))).collect::<Outcome<_>>()?;
    Ok(machine.list_of(types.into_iter().map(Type::word)))
}

pub fn fresh_symbol(machine: &mut Machine, prefix: Str, key: Str) -> Outcome<Str> {
    Ok(machine.ir.fresh_symbol(prefix, key))
}

/// Returns the place of building that this one replaces.
pub fn move_to(machine: &mut Machine, point: Point) -> Outcome<Point> {
    Ok(std::mem::replace(&mut machine.ir.edits.point, point))
}

pub fn before(_: &mut Machine, op: Op) -> Outcome<Point> {
    Ok(Point { block: Block::NONE, before: op })
}

pub fn after(machine: &mut Machine, op: Op) -> Outcome<Point> {
    Ok(Point { block: machine.ir.body.block_of(op), before: machine.ir.body.next(op) })
}

pub fn start_of(machine: &mut Machine, block: Block) -> Outcome<Point> {
    machine.require_block(block)?;
    Ok(Point { block, before: machine.ir.body.first_op(block) })
}

pub fn end_of(machine: &mut Machine, block: Block) -> Outcome<Point> {
    machine.require_block(block)?;
    Ok(Point { block, before: Op::NONE })
}

pub fn function_entry(machine: &mut Machine) -> Outcome<Point> {
    let (body, block) = (&machine.ir.body, machine.ir.body.block_of(machine.ir.edits.root));
    let mut regions = machine.ir.enclosing_blocks(block).map(|block| body.region_of(block));
    let isolated =
        regions.find(|&region| machine.context.traits(body.kind(body.owner_of(region))).has(Traits::ISOLATED));
    drop(regions);
    start_of(machine, machine.ir.body.entry(isolated.unwrap_or_default()))
}

pub fn module_top(machine: &mut Machine) -> Outcome<Point> {
    Ok(machine.ir.module_point(TablePlace::Top))
}

pub fn module_start(machine: &mut Machine) -> Outcome<Point> {
    Ok(machine.ir.module_point(TablePlace::Start))
}

pub fn module_end(machine: &mut Machine) -> Outcome<Point> {
    Ok(machine.ir.module_point(TablePlace::End))
}

pub fn split_block(machine: &mut Machine, arguments: Items) -> Outcome<Block> {
    let (block, before) = machine.place()?;
    require_room(machine, machine.ir.body.region_of(block))?;
    machine.commit()?;
    let tail = machine.ir.body.split_block(block, before);
    machine.ir.edits.point = Point { block, before: Op::NONE };
    with_arguments(machine, tail, arguments)
}

pub fn new_region(machine: &mut Machine) -> Outcome<Region> {
    Ok(machine.ir.body.new_region())
}

pub fn append_block(machine: &mut Machine, region: Region, arguments: Items) -> Outcome<Block> {
    add_block(machine, region, Block::NONE, arguments)
}

pub fn insert_block(machine: &mut Machine, before: Block, arguments: Items) -> Outcome<Block> {
    add_block(machine, machine.ir.body.region_of(before), before, arguments)
}

pub fn inline_region(machine: &mut Machine, region: Region, before: Block) -> Outcome<Block> {
    machine.require_region(region)?;
    let (first, to) = (machine.ir.body.entry(region), machine.ir.body.region_of(before));
    if first.is_none() || to.is_none() {
        return Err(gone(machine, "the region to inline is empty, or the block to put it before is `?`"));
    }
    machine.take_blocks(region, to, before, before).map(|()| first)
}

pub fn inline_block(machine: &mut Machine, block: Block, arguments: Items) -> Outcome<()> {
    machine.require_block(block)?;
    let (to, before) = machine.place()?;
    if block.is_none() || machine.ir.enclosing_blocks(to).any(|outer| outer == block) {
        return Err(gone(machine, "the block to inline is `?`, or holds the place of building"));
    }
    machine.ir.readmit_block(block);
    machine.ir.note_crossing(block, to);
    let (old, new) = (ValueList::from(machine.ir.body.arguments(block)), values(machine, arguments));
    machine.replace(&old, &new)?;
    old.into_iter().zip(new).for_each(|(old, new)| machine.ir.body.hand_on_loc(old, new));
    machine.ir.body.move_ops(block, to, before);
    machine.ir.body.clear_arguments(block);
    machine.ir.note_moved(machine.ir.body.region_of(block));
    machine.ir.body.unlink_block(block);
    Ok(())
}

pub fn build_named(machine: &mut Machine, name: Str, operands: Items, ty: Type, attributes: Attr) -> Outcome<Op> {
    let (context, operands) = (machine.context, machine.items(operands).to_vec());
    let kind = context.op_kind(context.text(name));
    let fits = |def: &&OpDef| {
        def.operands.len() == operands.len()
            && def.operands.iter().all(|group| group.arity == Arity::One)
            && def.regions.len() + def.successors.len() == 0
    };
    if context.op_def(kind).filter(fits).is_none() {
        let (name, count) = (context.show(name), operands.len());
        return Err(machine.fail(|_| format!("`{name}` is not a declared op that takes just {count} operands")));
    }
    let mut arguments: Vec<_> = operands.into_iter().map(|operand| (Role::Operand, operand)).collect();
    arguments.extend([(Role::Attributes, attributes.word()), (Role::Expected, ty.word())]);
    machine.build(kind.0.into(), &arguments).map(Op::from_word)
}

pub fn rebuild(machine: &mut Machine, op: Op, operands: Items, types: Items) -> Outcome<Op> {
    let types: SmallVec<[Type; 4]> = machine.items(types).iter().map(|&ty| Type::from_word(ty)).collect();
    machine.rebuild(op, &values(machine, operands), &types)
}

pub fn replace(machine: &mut Machine, op: Op, results: Items) -> Outcome<()> {
    if machine.ir.body.results(op).len() + machine.items(results).len() > 0 {
        machine.replace(&machine.ir.body.results(op).collect::<ValueList>(), &values(machine, results))?;
    }
    machine.erase(op)
}

pub fn erase(machine: &mut Machine, op: Op) -> Outcome<()> {
    machine.erase(op)
}

pub fn replace_root(machine: &mut Machine, results: Items) -> Outcome<()> {
    // A rule that has moved its op does not mean it to go.
    if machine.ir.edits.is_kept && machine.items(results).is_empty() {
        return super::keep(machine);
    }
    replace(machine, machine.ir.edits.root, results)
}

pub fn replace_root_by(machine: &mut Machine, result: Value) -> Outcome<()> {
    let root = machine.ir.edits.root;
    let mut old = machine.ir.body.results(root);
    match (old.len(), old.next()) {
        (1, Some(only)) if machine.ir.body.type_of(only) == machine.ir.body.type_of(result) && result.is_some() => {
            machine.replace_alike(only, result)?
        }
        (1, Some(only)) => machine.replace(&[only], &[result])?,
        (count, _) => return Err(machine.fail(|_| format!("one value cannot replace {count}"))),
    }
    machine.erase(root)
}

fn values(machine: &Machine, list: Items) -> ValueList {
    machine.items(list).iter().map(|&word| Value::from_word(word)).collect()
}

fn gone(machine: &mut Machine, reason: &str) -> Stop {
    machine.fail(|_| reason.to_owned())
}

/// Refuses a second block in a symbol table.
fn require_room(machine: &mut Machine, region: Region) -> Outcome<()> {
    let owner = machine.ir.body.owner_of(region);
    let def = machine.context.op_def(machine.ir.body.kind(owner));
    let is_single = def.is_some_and(|def| def.traits.has(Traits::SYMBOL_TABLE));
    if region.is_none() || machine.ir.body.region_of(patternc_ir::Body::TOP) == region || is_single {
        return Err(gone(machine, "it needs more blocks, and there can be only one here; put it in a function"));
    }
    Ok(())
}

fn add_block(machine: &mut Machine, region: Region, before: Block, arguments: Items) -> Outcome<Block> {
    if region.is_none() {
        return Err(gone(machine, "the place for a new block is `?`"));
    }
    if machine.ir.body.owner_of(region).is_some() {
        machine.commit()?;
    }
    let block = machine.ir.body.new_block();
    machine.ir.body.insert_block(region, before, block);
    with_arguments(machine, block, arguments)
}

fn with_arguments(machine: &mut Machine, block: Block, types: Items) -> Outcome<Block> {
    for i in 0..machine.items(types).len() {
        let ty = Type::from_word(machine.items(types)[i])
            .some()
            .ok_or_else(|| gone(machine, "the type of a block's argument is `?`"))?;
        machine.ir.body.add_argument(block, ty);
    }
    Ok(block)
}
