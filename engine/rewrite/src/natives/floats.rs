//! IEEE arithmetic on constants, lane by lane, rounding to the nearest.
//!
//! Each fails where an operand is no constant, its format is not one of LLVM's, or there is no single right answer.

use std::cmp::Ordering;

use num_bigint::BigInt;
use patternc_ir::{Attr, Context, FloatValue, Str, TermKind, Type, Value, Word};
use patternc_schema::UNSET_INT;
use patternc_schema::meaning::Integer;
use patternc_text::{dense_of, dense_splat, shape_and_element};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Status};

use crate::machine::{Machine, Outcome, constant_lanes, number_in};

/// Runs an expression with `F` as the format of a float type.
macro_rules! in_format {
    ($context:expr, $ty:expr, $F:ident => $body:expr) => {
        in_format!(@ $context, $ty, $F, $body, b"f16" Half b"bf16" BFloat b"f32" Single b"f64" Double
                   b"f80" X87DoubleExtended b"f128" Quad)
    };
    (@ $context:expr, $ty:expr, $F:ident, $body:expr, $($name:literal $format:ident)*) => {
        match $context.text(Str::from_word($context.parameters::<2>($ty, TermKind::FLOAT)?[0])) {
            $($name => {
                type $F = $format;
                $body
            })*
            _ => None,
        }
    };
}

pub fn float_arithmetic(machine: &mut Machine, a: Value, operator: Str, b: Value) -> Outcome<Attr> {
    let (context, ty) = (machine.context, machine.ir.body.type_of(a));
    let scalar = machine.scalar_of(ty);
    lanewise(machine, [a, b], ty, |[a, b]| {
        in_format!(context, scalar, F => {
            let (a, b) = (read::<F>(context, a)?, read::<F>(context, b)?);
            arithmetic(a, context.text(operator), b).map(|result| write(context, scalar, result))
        })
    })
}

pub fn float_negation(machine: &mut Machine, value: Value) -> Outcome<Attr> {
    let (context, ty) = (machine.context, machine.ir.body.type_of(value));
    let scalar = machine.scalar_of(ty);
    lanewise(
        machine,
        [value],
        ty,
        |[a]| in_format!(context, scalar, F => Some(write(context, scalar, -read::<F>(context, a)?))),
    )
}

pub fn float_relation(machine: &mut Machine, a: Value, relations: Str, b: Value, ty: Type) -> Outcome<Attr> {
    let (context, scalar) = (machine.context, machine.scalar_of(machine.ir.body.type_of(a)));
    lanewise(machine, [a, b], ty, |[a, b]| {
        let order = in_format!(context, scalar, F => Some(read::<F>(context, a)?.partial_cmp(&read(context, b)?)))?;
        let relation = match order {
            Some(Ordering::Less) => b'<',
            Some(Ordering::Equal) => b'=',
            Some(Ordering::Greater) => b'>',
            None => b'?',
        };
        Some(context.integer_attr(context.integer_type(1), context.text(relations).contains(&relation).into()))
    })
}

pub fn convert_number(machine: &mut Machine, value: Value, ty: Type, is_signed: bool) -> Outcome<Attr> {
    let (context, from, to) =
        (machine.context, machine.scalar_of(machine.ir.body.type_of(value)), machine.scalar_of(ty));
    lanewise(machine, [value], ty, |[a]| {
        // A quad holds every float of the other formats, so there is only one rounding.
        let exact = || in_format!(context, from, F => Some(converted::<F, Quad>(read(context, a)?)));
        match (integer_bits(context, from), integer_bits(context, to)) {
            (None, None) => in_format!(context, to, F => Some(write(context, to, converted::<Quad, F>(exact()?)))),
            (Some(width), None) => {
                let number = Integer::new(number_in(context, a)?, width);
                in_format!(context, to, F => {
                    let rounded = match is_signed {
                        true => F::from_i128(number.signed().try_into().ok()?),
                        false => F::from_u128(number.unsigned().try_into().ok()?),
                    };
                    Some(write(context, to, rounded.value))
                })
            }
            (None, Some(width)) => {
                let whole = exact()?.round_to_integral(rustc_apfloat::Round::TowardZero).value;
                let magnitude = whole.abs().to_u128(128);
                let number: BigInt = BigInt::from(magnitude.value) * if whole.is_negative() { -1 } else { 1 };
                let kept = Integer::new(number.clone(), width);
                let fits = number == if is_signed { kept.signed() } else { kept.unsigned() };
                (fits && magnitude.status == Status::OK).then(|| context.wide_integer_attr(to, number))
            }
            (Some(_), Some(_)) => None,
        }
    })
}

pub fn same_bits(machine: &mut Machine, value: Value, ty: Type) -> Outcome<Attr> {
    let (context, from, to) =
        (machine.context, machine.scalar_of(machine.ir.body.type_of(value)), machine.scalar_of(ty));
    let width = |ty| integer_bits(context, ty).or_else(|| in_format!(context, ty, F => Some(F::BITS as u32)));
    lanewise(machine, [value], ty, |[a]| {
        let width = width(from).filter(|&bits| Some(bits) == width(to))?;
        let bits: u128 = match integer_bits(context, from) {
            Some(_) => Integer::new(number_in(context, a)?, width).unsigned().try_into().ok()?,
            None => in_format!(context, from, F => Some(read::<F>(context, a)?.to_bits()))?,
        };
        match integer_bits(context, to) {
            Some(_) => Some(context.wide_integer_attr(to, bits.into())),
            None => in_format!(context, to, F => Some(write(context, to, exactly::<F>(bits)?))),
        }
    })
}

pub fn rounded_once(machine: &mut Machine, number: Attr) -> Outcome<Attr> {
    let context = machine.context;
    let rounded = || {
        let FloatValue { ty, digits, .. } = context.float_value(number)?;
        let literal = context.text(digits.some()?);
        let decimal = std::str::from_utf8(literal).ok().filter(|text| !text.starts_with("0x"))?;
        in_format!(context, ty, F => Some(write(context, ty, decimal.parse::<F>().ok()?)))
    };
    Ok(rounded().unwrap_or(number))
}

pub fn is_float(machine: &mut Machine, value: Value, literal: Str) -> Outcome<bool> {
    let (context, constant) = (machine.context, machine.constant_attribute(value));
    let test = || {
        let element = dense_splat(context, constant.some()?).unwrap_or(constant);
        let wanted = double(context.text(literal))?;
        in_format!(context, machine.scalar_of(machine.ir.body.type_of(value)), F => {
            let found = converted::<F, Quad>(read(context, element)?);
            Some(found.bitwise_eq(converted(wanted)) || (found.is_nan() && wanted.is_nan()))
        })
    };
    Ok(test() == Some(true))
}

/// Whether a value is what MLIR makes of these digits in its type. A number that is out of the type's range is none.
pub fn is_float_literal(machine: &mut Machine, value: Value, literal: Str) -> Outcome<bool> {
    let (context, constant) = (machine.context, machine.constant_attribute(value));
    let test = || {
        let element = dense_splat(context, constant.some()?).unwrap_or(constant);
        let written = double(context.text(literal))?;
        in_format!(context, machine.scalar_of(machine.ir.body.type_of(value)), F => {
            let (found, wanted) = (read::<F>(context, element)?, converted::<Double, F>(written));
            Some(found.bitwise_eq(wanted) && wanted.is_finite() && wanted.is_zero() == written.is_zero())
        })
    };
    Ok(test() == Some(true))
}

/// A constant of type `ty`, from what `lane` makes of the operands' elements.
fn lanewise<const N: usize>(
    machine: &mut Machine,
    operands: [Value; N],
    ty: Type,
    lane: impl Fn([Attr; N]) -> Option<Attr>,
) -> Outcome<Attr> {
    let context = machine.context;
    let shape = |ty| shape_and_element(context, ty).map(|(shape, _)| shape);
    let elements =
        |operand| match (machine.constant_attribute(operand).some()?, shape(machine.ir.body.type_of(operand))) {
            (_, own) if own != shape(ty) || own.is_some_and(|own| own.contains(&(UNSET_INT as Word))) => None,
            (scalar, None) => Some(vec![scalar]),
            (dense, _) => constant_lanes(context, dense),
        };
    let constant = || {
        let operands: Vec<Vec<Attr>> =
            operands.iter().map(|&operand| elements(operand).filter(|all| !all.is_empty())).collect::<Option<_>>()?;
        let lanes = 0..operands.iter().map(Vec::len).max()?;
        let results: Vec<Attr> =
            lanes.map(|i| lane(std::array::from_fn(|n| operands[n][i % operands[n].len()]))).collect::<Option<_>>()?;
        match shape(ty) {
            Some(_) => Some(dense_of(context, ty, &results)),
            None => (machine.scalar_of(ty) == ty).then(|| results[0]),
        }
    };
    constant().ok_or_else(|| machine.fail(|_| "these are not constants with a single right result".to_owned()))
}

fn arithmetic<F: Float>(a: F, operator: &[u8], b: F) -> Option<F> {
    // Targets differ on these in `minNum` and `maxNum`.
    let is_open = a.is_signaling() || b.is_signaling() || (a == b && !a.bitwise_eq(b));
    let result = match operator {
        b"+" => (a + b).value,
        b"-" => (a - b).value,
        b"*" => (a * b).value,
        b"/" => (a / b).value,
        b"%" => a.c_fmod(b).value,
        b"minimum" => a.minimum(b),
        b"maximum" => a.maximum(b),
        b"minNum" if !is_open => a.min(b),
        b"maxNum" if !is_open => a.max(b),
        _ => return None,
    };
    Some(result).filter(|result| !result.is_signaling())
}

fn integer_bits(context: &Context, ty: Type) -> Option<u32> {
    context.parameters(ty, TermKind::INTEGER).map(|[width, _]| width as u32).filter(|&width| width > 0)
}

fn converted<A: FloatConvert<B>, B: Float>(number: A) -> B {
    number.convert(&mut false).value
}

/// `None` for the patterns of `f80` that stand for no number.
fn exactly<F: Float>(bits: u128) -> Option<F> {
    Some(F::from_bits(bits)).filter(|number| number.to_bits() == bits)
}

fn double(literal: &[u8]) -> Option<Double> {
    let number: f64 = std::str::from_utf8(literal).ok()?.parse().ok()?;
    Some(Double::from_bits(number.to_bits().into()))
}

fn read<F: Float>(context: &Context, attribute: Attr) -> Option<F> {
    let float = context.float_value(attribute)?;
    context.parameters(float.ty, TermKind::FLOAT).filter(|&[_, width]| width == F::BITS as Word)?;
    exactly(float.bits)
}

fn write<F: Float>(context: &Context, ty: Type, number: F) -> Attr {
    context.float_of_bits(ty, number.to_bits())
}
