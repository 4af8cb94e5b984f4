//! The ops that touch neither memory nor control flow. Arithmetic is defined on one lane and spread over vectors here.

use super::integer::truncate;
use super::syntax::Op;
use super::types::Type;
use super::value::Value;
use super::{Result, float, integer};

pub fn evaluate(op: &Op, name: &str, operands: &[Value]) -> Result<Value> {
    let ty = op.result_type().map_err(|_| op.unknown())?;
    match (name, operands) {
        ("mlir.constant", []) => Value::constant(op.required("value")?, ty),
        ("mlir.undef" | "mlir.poison", []) => Value::filled(ty, &Value::Poison),
        ("mlir.zero", []) => Value::filled(ty, &Value::Bits(0)),
        ("bitcast", [value]) => Value::decode(&value.encode(&op.operand_types[0])?, ty),
        ("freeze", [value]) => Ok(freeze(value)),
        ("select", [condition, yes, no]) => select(condition, yes, no, ty),
        ("extractvalue", [whole]) => whole.clone().member(&op.integers("position")?).cloned(),
        ("insertvalue", [whole, part]) => insert(whole, &op.integers("position")?, part),
        ("extractelement", [whole, lane]) => Ok(pick(whole.members()?, lane.defined("the lane")?)),
        ("insertelement", [whole, part, lane]) => insert(whole, &[lane.defined("the lane")?.cast_signed()], part),
        ("shufflevector", [a, b]) => {
            let both = [a.members()?, b.members()?].concat();
            Ok(Value::Aggregate(op.integers("mask")?.iter().map(|lane| pick(&both, lane.cast_unsigned())).collect()))
        }
        _ => arithmetic(op, name, operands, op.operand_types.first().ok_or_else(|| op.unknown())?, ty),
    }
}

/// Computes `name` on operands of type `from`. It need not be the name of `op`, which only gives the attributes.
pub fn arithmetic(op: &Op, name: &str, operands: &[Value], from: &Type, to: &Type) -> Result<Value> {
    let result = |field, to: &Type| {
        let Type::Vector(count, element) = to else { return scalar(op, name, operands, from, to, field) };
        let lane = |index: u64| {
            let own = |value: &Value| value.members().map_or(value.clone(), |lanes| pick(lanes, index.into()));
            scalar(op, name, &operands.iter().map(own).collect::<Vec<_>>(), from.lane(), element, field)
        };
        (0..*count).map(lane).collect::<Result<_>>().map(Value::Aggregate)
    };
    match to {
        Type::Struct { fields, .. } => {
            fields.iter().enumerate().map(|(field, to)| result(field, to)).collect::<Result<_>>().map(Value::Aggregate)
        }
        _ => result(0, to),
    }
}

fn scalar(op: &Op, name: &str, operands: &[Value], from: &Type, to: &Type, field: usize) -> Result<Value> {
    if let ("udiv" | "urem" | "sdiv" | "srem", [_, divisor]) = (name, operands) {
        divisor.defined("the divisor")?;
    }
    // Poison is computed with as 1 and the answer dropped, so that an unknown op is reported whatever it is given.
    let bits: Vec<u128> = operands.iter().map(|operand| operand.defined("").unwrap_or(1)).collect();
    let result = match (from, &bits[..], to) {
        (Type::Float(from), ..) => float::apply(op, name, &bits, *from, to, field)?,
        (Type::Integer(width), &[a], Type::Float(to)) if matches!(name, "sitofp" | "uitofp") => {
            Some(float::from_integer(name, a, *width, *to))
        }
        (Type::Integer(_) | Type::Pointer, &[a], _) => integer::unary(op, name, a, from.width(), to.width())?,
        (Type::Integer(_) | Type::Pointer, &[a, b], _) => integer::binary(op, name, a, b, from.width(), field)?,
        _ => return Err(op.unknown()),
    };
    Ok(result.filter(|_| !operands.contains(&Value::Poison)).map(|bits| truncate(bits, to.width())).into())
}

fn select(condition: &Value, yes: &Value, no: &Value, ty: &Type) -> Result<Value> {
    match condition {
        Value::Poison => Value::filled(ty, &Value::Poison),
        Value::Bits(0) => Ok(no.clone()),
        Value::Bits(_) => Ok(yes.clone()),
        Value::Aggregate(conditions) => {
            let lanes = conditions.iter().zip(yes.members()?).zip(no.members()?);
            let chosen = lanes.map(|((condition, yes), no)| select(condition, yes, no, ty.lane()));
            chosen.collect::<Result<_>>().map(Value::Aggregate)
        }
    }
}

fn freeze(value: &Value) -> Value {
    match value {
        Value::Poison => Value::Bits(1),
        Value::Bits(_) => value.clone(),
        Value::Aggregate(members) => Value::Aggregate(members.iter().map(freeze).collect()),
    }
}

fn insert(whole: &Value, position: &[i128], part: &Value) -> Result<Value> {
    let mut whole = whole.clone();
    *whole.member(position)? = part.clone();
    Ok(whole)
}

fn pick(lanes: &[Value], index: u128) -> Value {
    usize::try_from(index).ok().and_then(|index| lanes.get(index)).cloned().unwrap_or(Value::Poison)
}
