//! C's formats.

use crate::code::Cell;
use crate::memory::Memory;
use crate::{Cause, Trap, Trapped, integers};

/// The most that a width or a precision may be.
const MAX_FIELD: usize = 4096;

/// A float as `%e`, `%f` or `%g` prints it. `keeps_zeros` is the flag `#`.
pub fn float(value: f64, conversion: u8, precision: usize, keeps_zeros: bool) -> String {
    if !value.is_finite() {
        let sign = if value.is_sign_negative() { "-" } else { "" };
        return format!("{sign}{}", if value.is_nan() { "nan" } else { "inf" });
    }
    let scientific = |precision: usize| {
        let text = format!("{value:.precision$e}");
        let (digits, exponent) = text.split_once('e').unwrap_or_default();
        (digits.to_owned(), exponent.parse::<i32>().unwrap_or(0))
    };
    let trimmed = |digits: String| match digits.contains('.') && conversion == b'g' && !keeps_zeros {
        true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => digits,
    };
    let decimals = if conversion == b'g' { precision.max(1) - 1 } else { precision };
    match (conversion, scientific(decimals)) {
        (b'f', _) => format!("{value:.precision$}"),
        (b'g', (_, exponent)) if (-4..=decimals as i32).contains(&exponent) => {
            trimmed(format!("{value:.0$}", (decimals as i32 - exponent) as usize))
        }
        (_, (digits, exponent)) => format!("{}e{exponent:+03}", trimmed(digits)),
    }
}

/// What `printf` prints. `%n` and `%a` are refused.
pub fn format(memory: &Memory, mut format: &[u8], arguments: &[Cell]) -> Trapped<Vec<u8>> {
    let (mut out, mut arguments) = (Vec::new(), arguments.iter());
    let mut next =
        || arguments.next().map(|cell| cell.bits).ok_or_else(|| Trap::undefined("`printf` lacks an argument"));
    loop {
        out.extend(span(&mut format, |byte| byte != b'%'));
        let Some(rest) = format.get(1..) else { return Ok(out) };
        format = rest;
        let flags = span(&mut format, |byte| b"-+ #0".contains(&byte));
        let width = field(&mut format, &mut next)?;
        let has_precision = !span(&mut format, |byte| byte == b'.').is_empty();
        let precision = usize::try_from(field(&mut format, &mut next)?).ok().filter(|_| has_precision);
        let bits = match span(&mut format, |byte| b"hlqjzt".contains(&byte)) {
            b"" => 32,
            b"h" => 16,
            b"hh" => 8,
            _ => 64,
        };
        let conversion = format.first().copied().unwrap_or(b' ');
        format = format.get(1..).unwrap_or_default();
        let (has, digits) = (|flag: u8| flags.contains(&flag), precision.unwrap_or(1));
        let (text, pads_with_zeros) = match conversion.to_ascii_lowercase() {
            b'%' => (b"%".to_vec(), false),
            b'c' => (vec![next()? as u8], false),
            b's' => (memory.string(next()? as u64, precision.unwrap_or(usize::MAX))?, false),
            b'p' => (format!("{:#x}", next()?).into(), false),
            b'd' | b'i' => {
                let number = integers::signed(next()?, bits);
                let sign = if number < 0 { "-" } else { "" };
                (format!("{sign}{:0digits$}", number.unsigned_abs()).into(), !has_precision)
            }
            radix @ (b'u' | b'x' | b'o') => {
                let number = next()? & integers::mask(bits);
                let prefix = |prefix| if has(b'#') && number != 0 { prefix } else { "" };
                let text = match radix {
                    b'x' => format!("{}{number:0digits$x}", prefix("0x")),
                    b'o' => format!("{}{number:0digits$o}", prefix("0")),
                    _ => format!("{number:0digits$}"),
                };
                (text.into(), !has_precision)
            }
            style @ (b'e' | b'f' | b'g') => {
                let value = f64::from_bits(next()? as u64);
                (float(value, style, precision.unwrap_or(6), has(b'#')).into(), value.is_finite())
            }
            _ => {
                let message = format!("`printf` does not have the conversion `%{}` here", char::from(conversion));
                return Err(Trap::new(Cause::Refused, message));
            }
        };
        let mut text: Vec<u8> = if b"XEFG".contains(&conversion) { text.to_ascii_uppercase() } else { text };
        if b"dieEfFgG".contains(&conversion) && !text.starts_with(b"-") {
            text.splice(..0, [b'+', b' '].into_iter().find(|&flag| has(flag)));
        }
        let prefix = text.iter().take(2).position(|byte| b"+- xX".contains(byte)).map_or(0, |last| last + 1);
        let (place, filler) = match has(b'-') || width < 0 {
            true => (text.len(), b' '),
            false if has(b'0') && pads_with_zeros => (prefix, b'0'),
            false => (0, b' '),
        };
        let padding = (width.unsigned_abs() as usize).saturating_sub(text.len());
        text.splice(place..place, std::iter::repeat_n(filler, padding));
        out.extend(text);
    }
}

/// Takes the bytes at the front that pass a test.
fn span<'t>(text: &mut &'t [u8], test: impl Fn(u8) -> bool) -> &'t [u8] {
    let front;
    (front, *text) = text.split_at(text.iter().take_while(|&&byte| test(byte)).count());
    front
}

/// A width or a precision: digits, or `*` for the next argument.
fn field(format: &mut &[u8], next: &mut impl FnMut() -> Trapped<u128>) -> Trapped<i64> {
    let number = match span(format, |byte| byte == b'*' || byte.is_ascii_digit()) {
        b"*" => i64::from(next()? as i32),
        digits => digits.iter().fold(0i64, |all, digit| all.saturating_mul(10).saturating_add(i64::from(digit & 15))),
    };
    if number.unsigned_abs() > MAX_FIELD as u64 {
        return Err(Trap::new(Cause::Limit, format!("a field of `printf` is wider than {MAX_FIELD}")));
    }
    Ok(number)
}
