//! The ops that allocate, address, read and write memory.

use super::integer::signed;
use super::memory::{Kind, Memory, check_alignment};
use super::syntax::Op;
use super::types::Type;
use super::value::Value;
use super::{Result, lanes, vectors};

/// What `rawConstantIndices` holds where the index is an operand.
const DYNAMIC_INDEX: i128 = i32::MIN as i128;

/// Runs any op but a call or a terminator, and returns its result if it has one.
pub fn execute(memory: &mut Memory, op: &Op, name: &str, operands: &[Value]) -> Result<Option<Value>> {
    if let Some(kind) = name.strip_prefix("intr.masked.") {
        return vectors::masked(memory, op, kind, operands);
    }
    if let Some(kind) = name.strip_prefix("intr.vector.reduce.") {
        return vectors::reduce(op, kind, operands).map(Some);
    }
    let types = &op.operand_types;
    match (name, operands) {
        ("store", [value, to]) => memory.store(to.address()?, value, &types[0], alignment(op, &types[0])?)?,
        ("intr.memcpy" | "intr.memmove", [target, source, size]) => {
            let (target, source, size) = (target.address()?, source.address()?, size.defined("the size")? as u64);
            if name == "intr.memcpy" && (1..size).contains(&target.abs_diff(source)) {
                return Err("the ends of a memcpy overlap".into());
            }
            memory.copy(target, source, size)?;
        }
        ("intr.stackrestore", [saved]) => memory.unwind(saved.address()? as usize)?,
        ("intr.assume", [condition, bundle @ ..]) => {
            if condition.defined("the assumption")? == 0 {
                return Err("the assumption is false".into());
            }
            // `align` is the one bundle that takes a pointer and an integer here.
            if let ([pointer, alignment], [_, Type::Pointer, Type::Integer(_)]) = (bundle, &types[..]) {
                check_alignment(pointer.address()?, alignment.defined("the alignment")? as u64)?;
            }
        }
        ("intr.prefetch", [_]) => {}
        _ => return value(memory, op, name, operands).map(Some),
    }
    Ok(None)
}

/// The alignment that the op states, or else the natural one of `ty`.
pub fn alignment(op: &Op, ty: &Type) -> Result<u64> {
    op.integer_or("alignment", 0).map(|stated| if stated == 0 { ty.alignment() } else { stated as u64 })
}

fn value(memory: &mut Memory, op: &Op, name: &str, operands: &[Value]) -> Result<Value> {
    match (name, operands) {
        ("alloca", [count]) => {
            let element = op.type_attribute("elem_type")?;
            let size = count.defined("the count")?.saturating_mul(element.stride().into());
            memory.allocate(Kind::Stack, size, alignment(op, element)?).map(Value::from)
        }
        ("intr.stacksave", []) => Ok((memory.stack_depth() as u64).into()),
        ("getelementptr", [base, Value::Aggregate(lanes)]) => {
            let addresses = lanes.iter().map(|lane| element_address(memory, op, base, std::slice::from_ref(lane)));
            addresses.collect::<Result<_>>().map(Value::Aggregate)
        }
        ("getelementptr", [base, indices @ ..]) => element_address(memory, op, base, indices),
        ("load", [from]) => memory.load(from.address()?, op.result_type()?, alignment(op, op.result_type()?)?),
        ("atomicrmw", [place, operand]) => {
            let (address, ty) = (place.address()?, op.result_type()?);
            let old = memory.load(address, ty, alignment(op, ty)?)?;
            let new = match atomic_update(op.integer("bin_op")?)? {
                Some(name) => lanes::arithmetic(op, name, &[old.clone(), operand.clone()], ty, ty)?,
                None => operand.clone(),
            };
            memory.store(address, &new, ty, 1)?;
            Ok(old)
        }
        ("cmpxchg", [place, expected, new]) => {
            let (address, ty) = (place.address()?, &op.operand_types[1]);
            let old = memory.load(address, ty, alignment(op, ty)?)?;
            let equal = old.defined("the stored value")? == expected.defined("the expected value")?;
            if equal {
                memory.store(address, new, ty, 1)?;
            }
            Ok(Value::Aggregate(vec![old, Value::Bits(equal.into())]))
        }
        _ => lanes::evaluate(op, name, operands),
    }
}

/// The op that an `atomicrmw` applies. An exchange has none.
fn atomic_update(code: i128) -> Result<Option<&'static str>> {
    Ok(Some(match code {
        0 => return Ok(None),
        1 => "add",
        2 => "sub",
        3 => "and",
        5 => "or",
        6 => "xor",
        7 => "intr.smax",
        8 => "intr.smin",
        9 => "intr.umax",
        10 => "intr.umin",
        11 => "fadd",
        12 => "fsub",
        13 => "intr.maxnum",
        14 => "intr.minnum",
        19 => "intr.maximum",
        20 => "intr.minimum",
        _ => return Err(format!("the evaluator does not know `llvm.atomicrmw` of kind {code}")),
    }))
}

fn element_address(memory: &mut Memory, op: &Op, base: &Value, operands: &[Value]) -> Result<Value> {
    if *base == Value::Poison || operands.contains(&Value::Poison) {
        return Ok(Value::Poison);
    }
    let (in_bounds, no_unsigned_wrap) = (op.flag("noWrapFlags", "inbounds", 1), op.flag("noWrapFlags", "nuw", 4));
    let mut dynamic = operands.iter().zip(&op.operand_types[1..]);
    let (mut address, mut ty) = (base.address()?, op.type_attribute("elem_type")?);
    for (depth, mut index) in op.integers("rawConstantIndices")?.into_iter().enumerate() {
        if index == DYNAMIC_INDEX {
            let (operand, ty) = dynamic.next().ok_or("an index is missing")?;
            index = signed(operand.defined("the index")?, ty.lane().width());
        }
        let offset;
        (offset, ty) = match ty {
            _ if depth == 0 => (index.wrapping_mul(ty.stride().into()), ty),
            Type::Array(_, element) | Type::Vector(_, element) => {
                (index.wrapping_mul(element.stride().into()), &**element)
            }
            _ => ty.members().get(index as usize).map(|&(at, field)| (at.into(), field)).ok_or("no such field")?,
        };
        let next = address.wrapping_add(offset as u64);
        if (no_unsigned_wrap && offset < 0) || (in_bounds && offset != 0 && !memory.same_allocation(address, next)) {
            return Ok(Value::Poison);
        }
        address = next;
    }
    Ok(address.into())
}
