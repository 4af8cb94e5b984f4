//! The literals of floats.

use std::io::Write;

use patternc_ir::{Attr, Context, FloatFormat, FloatValue, Str, Type};
use rustc_apfloat::Float;
use rustc_apfloat::ieee::{Double, Quad, X87DoubleExtended};

/// Rounding a decimal to a wide type takes time in the square of its length.
const MAX_KEPT_DIGITS: usize = 1000;

/// The float for a decimal, or for its bits after `0x`. As in MLIR, a decimal is read as a double and then rounded.
pub fn read_float(context: &Context, ty: Type, literal: &[u8]) -> Option<FloatValue> {
    let (format, text) = (context.float_format(ty)?, std::str::from_utf8(literal).ok()?);
    let keeps_spelling = context.keeps_spelling && !matches!(format.width, 32 | 64);
    if let Some(digits) = text.strip_prefix("0x") {
        let bits = u128::from_str_radix(digits, 16).ok().filter(|bits| 128 - bits.leading_zeros() <= format.width)?;
        return Some(FloatValue { ty, bits, digits: if keeps_spelling { context.string(text) } else { Str::NONE } });
    }
    let value: f64 = text.parse().ok()?;
    let (bits, mut digits) = (format.round(value)?, Str::NONE);
    if format.width > 64 && exactly(format, text).is_some_and(|exact| exact != bits) && text.contains(char::is_numeric)
    {
        let short = Some(decimal(value)).filter(|short| exactly(format, short) == exactly(format, text));
        digits = context.string(short.unwrap_or_else(|| with_point(text.trim_start_matches('+').to_lowercase())));
    } else if keeps_spelling && value.is_finite() {
        digits = context.string(decimal(value));
    }
    Some(FloatValue { ty, bits, digits })
}

/// The shortest literal that is read as this float, as in "0.1". That of an infinity or a NaN has its bits.
pub fn float_literal(context: &Context, FloatValue { ty, bits, digits }: FloatValue) -> String {
    if digits.is_some() {
        return String::from_utf8_lossy(context.text(digits)).into_owned();
    }
    let format = context.float_format(ty);
    let Some((format, value)) = format.and_then(|format| Some((format, format.value(bits)?))) else {
        return format!("0x{bits:00$X}", format.map_or(0, |format| format.width.div_ceil(4)) as usize);
    };
    let is_same = |short: &f64| format.round(*short) == Some(bits);
    match format.width {
        64 => decimal(value),
        32 => Some(with_point(format!("{:?}", value as f32)))
            .filter(|short| short.parse().is_ok_and(|short| is_same(&short)))
            .unwrap_or_else(|| decimal(value)),
        80 | 128 if exactly(format, &decimal(value)) == Some(bits) => decimal(value),
        80 | 128 => format!("{value:.0$e}", if format.width == 80 { 20 } else { 35 }),
        _ => {
            let rounded = |decimals: usize| format!("{value:.decimals$e}").parse::<f64>().ok();
            let exact = rounded(6).filter(|&short| short == value);
            decimal(exact.or_else(|| (0..7).filter_map(rounded).find(is_same)).unwrap_or(value))
        }
    }
}

/// Appends a float attribute without its type.
pub fn write_float_attr(context: &Context, attr: Attr, out: &mut Vec<u8>) {
    if let Some(float) = context.float_value(attr) {
        write_float(context, float, out);
    }
}

/// Appends a float as `mlir-opt` likes to: with six decimals and an exponent, if that loses nothing.
pub fn write_float(context: &Context, float: FloatValue, out: &mut Vec<u8>) {
    let format = context.float_format(float.ty);
    let narrow = format.filter(|format| format.width < 32 && float.digits.is_none());
    if let Some(value) = narrow.and_then(|format| format.value(float.bits)) {
        _ = write!(out, "{:#1$.6}", Double::from_bits(value.to_bits().into()), 0);
        return;
    }
    let literal = float_literal(context, float);
    let is_long =
        format.is_some_and(|format| format.width > 64) && literal.parse().is_ok_and(|it| decimal(it) != literal);
    if is_long { out.extend_from_slice(literal.as_bytes()) } else { write_float_literal(literal.as_bytes(), out) }
}

/// [`write_float`] for what [`float_literal`] gave.
pub fn write_float_literal(literal: &[u8], out: &mut Vec<u8>) {
    let value = std::str::from_utf8(literal).ok().and_then(|text| text.parse::<f64>().ok());
    let rounded = value.filter(|value| value.is_finite()).map(|value| format!("{value:.6e}"));
    let exact = rounded.as_deref().filter(|text| text.parse().ok() == value);
    match exact.and_then(|text| text.split_once('e')) {
        Some((mantissa, exponent)) => _ = write!(out, "{mantissa}e{:+03}", exponent.parse::<i32>().unwrap_or(0)),
        None => out.extend_from_slice(literal),
    }
}

/// The bits of a decimal that is rounded only once, to `f80` or `f128`.
fn exactly(format: &FloatFormat, text: &str) -> Option<u128> {
    match format.width {
        _ if text.len() > MAX_KEPT_DIGITS => None,
        80 => text.parse().ok().map(X87DoubleExtended::to_bits),
        _ => text.parse().ok().map(Quad::to_bits),
    }
}

fn decimal(value: f64) -> String {
    with_point(format!("{value:?}"))
}

/// Without a point, MLIR takes a number for an integer.
fn with_point(mut text: String) -> String {
    if !text.contains('.') {
        text.insert_str(text.find('e').unwrap_or(text.len()), ".0");
    }
    text
}
