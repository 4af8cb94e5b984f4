//! Integer ops on one lane. `None` is poison.

use super::Result;
use super::syntax::Op;

pub fn truncate(bits: u128, width: u32) -> u128 {
    bits & u128::MAX.unbounded_shr(128 - width)
}

pub fn signed(bits: u128, width: u32) -> i128 {
    bits.cast_signed().unbounded_shl(128 - width).unbounded_shr(128 - width)
}

/// `width` is that of the operands and `to` that of the result, which the caller truncates to.
pub fn unary(op: &Op, name: &str, a: u128, width: u32, to: u32) -> Result<Option<u128>> {
    let zero_is_poison = a == 0 && op.integer_or("is_zero_poison", 0)? != 0;
    let (bits, poison) = match name {
        "ptrtoint" | "inttoptr" | "addrspacecast" => (a, false),
        "zext" => (a, op.has("nonNeg") && signed(a, width) < 0),
        "sext" => (signed(a, width).cast_unsigned(), false),
        "trunc" => (a, breaks_promise(op, signed(a, to) != signed(a, width), truncate(a, to) != a)),
        "intr.ctpop" => (a.count_ones().into(), false),
        "intr.ctlz" => ((a.leading_zeros() - (128 - width)).into(), zero_is_poison),
        "intr.cttz" => (a.trailing_zeros().min(width).into(), zero_is_poison),
        "intr.abs" => {
            (signed(a, width).unsigned_abs(), a == 1 << (width - 1) && op.integer_or("is_int_min_poison", 0)? != 0)
        }
        _ => return Err(op.unknown()),
    };
    Ok((!poison).then_some(bits))
}

/// `field` picks a result of the ops that return a struct.
pub fn binary(op: &Op, name: &str, a: u128, b: u128, width: u32, field: usize) -> Result<Option<u128>> {
    let (x, y) = (signed(a, width), signed(b, width));
    if let Some(kind) = name.strip_prefix("intr.").and_then(|name| name.strip_suffix(".with.overflow")) {
        let (bits, signed_overflow, unsigned_overflow) =
            wrapping(&kind[1..], a, b, width).ok_or_else(|| op.unknown())?;
        let overflow = if kind.starts_with('s') { signed_overflow } else { unsigned_overflow };
        return Ok(Some(if field == 0 { bits } else { overflow.into() }));
    }
    if let Some((bits, signed_overflow, unsigned_overflow)) = wrapping(name, a, b, width) {
        return Ok((!breaks_promise(op, signed_overflow, unsigned_overflow)).then_some(bits));
    }
    let exact = op.has("isExact");
    let (bits, poison) = match name {
        "udiv" | "urem" | "sdiv" | "srem" if b == 0 => return Err("divided by zero".into()),
        "sdiv" | "srem" if a == 1 << (width - 1) && y == -1 => return Err("a signed division overflowed".into()),
        "udiv" => (a / b, exact && !a.is_multiple_of(b)),
        "urem" => (a % b, false),
        "sdiv" => ((x / y).cast_unsigned(), exact && x % y != 0),
        "srem" => ((x % y).cast_unsigned(), false),
        "and" => (a & b, false),
        "or" => (a | b, op.has("isDisjoint") && a & b != 0),
        "xor" => (a ^ b, false),
        "shl" | "lshr" | "ashr" if b >= width.into() => return Ok(None),
        "shl" => (a << b, breaks_promise(op, signed(a << b, width) >> b != x, truncate(a << b, width) >> b != a)),
        "lshr" => (a >> b, exact && a >> b << b != a),
        "ashr" => ((x >> b).cast_unsigned(), exact && a >> b << b != a),
        "intr.smax" => (x.max(y).cast_unsigned(), false),
        "intr.smin" => (x.min(y).cast_unsigned(), false),
        "intr.umax" => (a.max(b), false),
        "intr.umin" => (a.min(b), false),
        "icmp" => {
            let predicates = [a == b, a != b, x < y, x <= y, x > y, x >= y, a < b, a <= b, a > b, a >= b];
            (u128::from(*predicates.get(op.integer("predicate")? as usize).ok_or("unknown predicate")?), false)
        }
        _ => return Err(op.unknown()),
    };
    Ok((!poison).then_some(bits))
}

/// The wrapped result, and whether it overflowed as signed and as unsigned.
fn wrapping(name: &str, a: u128, b: u128, width: u32) -> Option<(u128, bool, bool)> {
    let (x, y) = (signed(a, width), signed(b, width));
    let ((bits, carry), exact) = match name {
        "add" => (a.overflowing_add(b), x.checked_add(y)),
        "sub" => (a.overflowing_sub(b), x.checked_sub(y)),
        "mul" => (a.overflowing_mul(b), x.checked_mul(y)),
        _ => return None,
    };
    Some((bits, exact != Some(signed(bits, width)), carry || truncate(bits, width) != bits))
}

fn breaks_promise(op: &Op, signed_overflow: bool, unsigned_overflow: bool) -> bool {
    (signed_overflow && op.flag("overflowFlags", "nsw", 1)) || (unsigned_overflow && op.flag("overflowFlags", "nuw", 2))
}
