//! Numbers and truth values. Arithmetic on an unknown number gives an unknown one.

use patternc_ir::{Str, Word};
use patternc_schema::{ParameterKind, UNSET_INT};

use crate::machine::{Machine, Outcome, held, plain_number};

macro_rules! arithmetic {
    ($($name:ident $operator:literal $checked:expr;)*) => {$(
        #[inline]
        pub fn $name(machine: &mut Machine, a: i64, b: i64) -> Outcome<i64> {
            if a == UNSET_INT || b == UNSET_INT {
                return Ok(UNSET_INT);
            }
            let (a, b) = (plain_number(a), plain_number(b));
            let result: Option<i64> = $checked(a, b);
            // The least integer can be passed on, but other numbers that reach it have overflowed.
            let result = result.filter(|&result| result != i64::MIN || a.min(b) == i64::MIN).and_then(held);
            result.ok_or_else(|| machine.fail(|_| format!("{a} {} {b} is not an `int`", $operator)))
        }
    )*};
}

arithmetic! {
    add "+" i64::checked_add;
    subtract "-" i64::checked_sub;
    multiply "*" i64::checked_mul;
    divide "/" i64::checked_div;
    remainder "%" i64::checked_rem;
    shift_left "<<" |a: i64, b| (0..64).contains(&b).then(|| a << b).filter(|shifted| shifted >> b == a);
    shift_right ">>" |a: i64, b: i64| (b >= 0).then(|| a >> b.min(63));
    bit_and "&" |a, b| Some(a & b);
    bit_or "|" |a, b| Some(a | b);
    bit_xor "^" |a, b| Some(a ^ b);
}

#[inline]
pub fn not(_: &mut Machine, truth: bool) -> Outcome<bool> {
    Ok(!truth)
}

#[inline]
pub fn equal(_: &mut Machine, a: Word, b: Word) -> Outcome<bool> {
    Ok(a == b)
}

/// Compares values or ops, whatever they are known to point to.
#[inline]
pub fn same_id(_: &mut Machine, a: Word, b: Word) -> Outcome<bool> {
    Ok(a as u32 == b as u32)
}

#[inline]
pub fn less(machine: &mut Machine, a: i64, b: i64) -> Outcome<bool> {
    if a == UNSET_INT || b == UNSET_INT {
        return Err(machine.fail(|_| "a number that is not known (`?`) is compared by size".to_owned()));
    }
    Ok(plain_number(a) < plain_number(b))
}

#[inline]
pub fn greater(machine: &mut Machine, a: i64, b: i64) -> Outcome<bool> {
    less(machine, b, a)
}

/// The stage has checked that the value is of the option's type.
pub fn option(machine: &mut Machine, index: usize) -> Outcome {
    let def = &machine.linked().library.schema.options[index];
    let text = machine.setting.options.get(def.flag).map_or(def.default, String::as_str);
    Ok(match def.kind {
        ParameterKind::Int => text.parse().unwrap_or(UNSET_INT) as Word,
        ParameterKind::Bool => (text == "true").into(),
        _ => machine.context.string(text).word(),
    })
}

/// Checks an index into a layout's array.
#[inline]
pub fn within(machine: &mut Machine, index: i64, count: i64, field: Str) -> Outcome<i64> {
    if (0..count).contains(&index) {
        return Ok(index);
    }
    Err(machine
        .fail(|machine| format!("`{}` has {count} items, and none at {}", machine.context.show(field), shown(index))))
}

/// Checks the position of a layout's field.
#[inline]
pub fn present(machine: &mut Machine, position: i64, field: Str) -> Outcome<i64> {
    if position != UNSET_INT {
        return Ok(position);
    }
    Err(machine
        .fail(|machine| format!("with these parameters, the layout has no field `{}`", machine.context.show(field))))
}

pub(super) fn shown(number: i64) -> String {
    if number == UNSET_INT { "?".to_owned() } else { plain_number(number).to_string() }
}
