//! The ops that reach across the lanes of a vector, or into memory for each lane.

use super::memory::Memory;
use super::syntax::Op;
use super::value::Value;
use super::{Result, lanes};

/// Runs `llvm.intr.vector.reduce.KIND`, from the first lane to the last.
pub fn reduce(op: &Op, kind: &str, operands: &[Value]) -> Result<Value> {
    let name = match kind {
        "smax" | "smin" | "umax" | "umin" => format!("intr.{kind}"),
        "fmax" | "fmin" => format!("intr.{}num", &kind[1..]),
        "fmaximum" | "fminimum" => format!("intr.{}", &kind[1..]),
        _ => kind.to_owned(),
    };
    let (vector, start) = operands.split_last().ok_or_else(|| op.unknown())?;
    let (ty, mut items) = (op.result_type()?, start.iter().chain(vector.members()?).cloned());
    let first = items.next().ok_or("the vector has no lane")?;
    items.try_fold(first, |total, lane| lanes::arithmetic(op, &name, &[total, lane], ty, ty))
}

/// Runs `llvm.intr.masked.KIND`. The address of a lane that is masked off is not looked at.
pub fn masked(memory: &mut Memory, op: &Op, kind: &str, operands: &[Value]) -> Result<Option<Value>> {
    let (ty, place, mask, stored, otherwise) = match (kind, operands) {
        ("store" | "scatter" | "compressstore", [value, place, mask]) => {
            (op.operand_types[0].lane(), place, mask, Some(value.members()?), None)
        }
        ("load" | "gather" | "expandload", [place, mask, otherwise @ ..]) => {
            (op.result_type()?.lane(), place, mask, None, otherwise.first())
        }
        _ => return Err(op.unknown()),
    };
    let (mut read, mut taken) = (Vec::new(), 0);
    for (lane, is_set) in mask.members()?.iter().enumerate() {
        if is_set.defined("a lane of the mask")? == 0 {
            read.push(otherwise.map_or(Ok(Value::Poison), |value| value.members().map(|all| all[lane].clone()))?);
            continue;
        }
        let (address, alignment) = match kind {
            "gather" | "scatter" => (place.members()?[lane].address()?, op.integer("alignment")? as u64),
            "load" | "store" => (place.address()?.wrapping_add(lane as u64 * ty.size()), 1),
            _ => (place.address()?.wrapping_add(taken * ty.size()), 1),
        };
        taken += 1;
        match stored {
            Some(values) => memory.store(address, &values[lane], ty, alignment)?,
            None => read.push(memory.load(address, ty, alignment)?),
        }
    }
    Ok(stored.is_none().then_some(Value::Aggregate(read)))
}
