//! Float ops on one lane. `None` is poison.
//!
//! Narrow formats are computed in `f64` and then rounded. For the basic operations that is exact, because an `f64`
//! has more than twice their precision.

use std::cmp::Ordering;

use super::Result;
use super::integer::{signed, truncate};
use super::syntax::Op;
use super::types::Type;

/// An IEEE binary format, by the widths of its fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Format {
    exponent: u32,
    fraction: u32,
}

impl Format {
    pub const HALF: Self = Self { exponent: 5, fraction: 10 };
    pub const BRAIN: Self = Self { exponent: 8, fraction: 7 };
    pub const SINGLE: Self = Self { exponent: 8, fraction: 23 };
    pub const DOUBLE: Self = Self { exponent: 11, fraction: 52 };

    pub fn width(self) -> u32 {
        1 + self.exponent + self.fraction
    }

    /// Rounds to the nearest value, and a tie to the even one.
    pub fn encode(self, value: f64) -> u128 {
        if self == Self::DOUBLE {
            return value.to_bits().into();
        }
        let magnitude = if value.is_nan() {
            self.infinity() | 1 << (self.fraction - 1)
        } else {
            let exponent = ((value.abs().to_bits() >> 52) as i32 - 1023).clamp(self.lowest(), 2 - self.lowest());
            let steps = (value.abs() / power_of_two(exponent - self.fraction as i32)).round_ties_even() as u64;
            // The leading one of a normal value carries into the exponent field, and so does rounding up.
            ((((exponent - self.lowest()) as u128) << self.fraction) + u128::from(steps)).min(self.infinity())
        };
        u128::from(value.is_sign_negative()) << (self.width() - 1) | magnitude
    }

    pub fn decode(self, bits: u128) -> f64 {
        if self == Self::DOUBLE {
            return f64::from_bits(bits as u64);
        }
        let magnitude = truncate(bits, self.width() - 1);
        let value = match magnitude.cmp(&self.infinity()) {
            Ordering::Greater => f64::NAN,
            Ordering::Equal => f64::INFINITY,
            Ordering::Less => {
                let scale = (magnitude >> self.fraction).saturating_sub(1);
                let steps = magnitude - (scale << self.fraction);
                steps as f64 * power_of_two(scale as i32 + self.lowest() - self.fraction as i32)
            }
        };
        if magnitude == bits { value } else { -value }
    }

    /// The exponent of the smallest normal value.
    fn lowest(self) -> i32 {
        2 - (1 << (self.exponent - 1))
    }

    fn infinity(self) -> u128 {
        ((1 << self.exponent) - 1) << self.fraction
    }

    /// The bit that stands for the value's class in the mask of `is.fpclass`.
    fn class(self, bits: u128) -> u32 {
        let magnitude = truncate(bits, self.width() - 1);
        let distance_from_zero = match magnitude {
            _ if magnitude > self.infinity() => return (bits >> (self.fraction - 1) & 1) as u32,
            _ if magnitude == self.infinity() => 3,
            _ if magnitude >> self.fraction != 0 => 2,
            _ => u32::from(magnitude != 0),
        };
        if magnitude == bits { 6 + distance_from_zero } else { 5 - distance_from_zero }
    }
}

pub fn from_integer(name: &str, bits: u128, width: u32, to: Format) -> u128 {
    let negative = name == "sitofp" && signed(bits, width) < 0;
    let magnitude = if negative { signed(bits, width).unsigned_abs() } else { bits };
    // A wide integer would be rounded twice on its way through `f64`.
    let value = if to == Format::SINGLE { f64::from(magnitude as f32) } else { magnitude as f64 };
    to.encode(if negative { -value } else { value })
}

/// Any op whose first operand is a float. `field` picks a result of the ops that return a struct.
pub fn apply(op: &Op, name: &str, bits: &[u128], from: Format, to: &Type, field: usize) -> Result<Option<u128>> {
    let values: Vec<f64> = bits.iter().map(|&bits| from.decode(bits)).collect();
    let result = match (name, &values[..]) {
        ("fcmp", &[a, b]) => return compare(op.integer("predicate")?, a, b).map(|holds| Some(holds.into())),
        ("intr.is.fpclass", _) => return Ok(Some((op.integer("bit")? >> from.class(bits[0]) & 1).cast_unsigned())),
        ("fptosi", &[a]) => {
            let limit = power_of_two(to.width() as i32 - 1);
            return Ok((-limit..limit).contains(&a.trunc()).then_some((a as i128).cast_unsigned()));
        }
        ("fptoui", &[a]) => {
            return Ok((0.0..power_of_two(to.width() as i32)).contains(&a.trunc()).then_some(a as u128));
        }
        ("intr.powi", &[a, _]) => Some(a.powf(signed(bits[1], op.operand_types[1].width()) as f64)),
        ("intr.sincos", &[a]) => Some(if field == 0 { a.sin() } else { a.cos() }),
        ("intr.fma" | "intr.fmuladd", &[a, b, c]) if from == Format::SINGLE => {
            Some((a as f32).mul_add(b as f32, c as f32).into())
        }
        ("intr.fma" | "intr.fmuladd", &[a, b, c]) => Some(a.mul_add(b, c)),
        (_, &[a]) => unary(name, a),
        (_, &[a, b]) => binary(name, a, b),
        _ => None,
    };
    let (Some(result), Type::Float(to)) = (result, to) else { return Err(op.unknown()) };
    let promised = |flag| op.flag("fastmathFlags", flag, 0) || op.flag("fastmathFlags", "fast", 0);
    let broken = |value: &f64| (value.is_nan() && promised("nnan")) || (value.is_infinite() && promised("ninf"));
    Ok((!values.iter().chain([&result]).any(broken)).then(|| to.encode(result)))
}

fn unary(name: &str, a: f64) -> Option<f64> {
    Some(match name {
        "fneg" => -a,
        "fpext" | "fptrunc" => a,
        "intr.fabs" => a.abs(),
        "intr.ceil" => a.ceil(),
        "intr.floor" => a.floor(),
        "intr.trunc" => a.trunc(),
        "intr.round" => a.round(),
        "intr.roundeven" | "intr.rint" | "intr.nearbyint" => a.round_ties_even(),
        "intr.sqrt" => a.sqrt(),
        "intr.exp" => a.exp(),
        "intr.exp2" => a.exp2(),
        "intr.log" => a.ln(),
        "intr.log2" => a.log2(),
        "intr.log10" => a.log10(),
        "intr.sin" => a.sin(),
        "intr.cos" => a.cos(),
        "intr.tan" => a.tan(),
        "intr.asin" => a.asin(),
        "intr.acos" => a.acos(),
        "intr.atan" => a.atan(),
        "intr.sinh" => a.sinh(),
        "intr.cosh" => a.cosh(),
        "intr.tanh" => a.tanh(),
        _ => return None,
    })
}

fn binary(name: &str, a: f64, b: f64) -> Option<f64> {
    Some(match name {
        "fadd" => a + b,
        "fsub" => a - b,
        "fmul" => a * b,
        "fdiv" => a / b,
        "frem" => a % b,
        "intr.pow" => a.powf(b),
        "intr.atan2" => a.atan2(b),
        "intr.copysign" => a.copysign(b),
        "intr.maxnum" => a.max(b),
        "intr.minnum" => a.min(b),
        "intr.maximum" | "intr.minimum" if a.is_nan() || b.is_nan() => f64::NAN,
        "intr.maximum" => std::cmp::max_by(a, b, f64::total_cmp),
        "intr.minimum" => std::cmp::min_by(a, b, f64::total_cmp),
        _ => return None,
    })
}

fn compare(predicate: i128, a: f64, b: f64) -> Result<bool> {
    let unordered = a.is_nan() || b.is_nan();
    let relations = [a == b, a > b, a >= b, a < b, a <= b, a != b];
    Ok(match predicate as usize {
        0 => false,
        index @ 1..=6 => !unordered && relations[index - 1],
        7 => !unordered,
        index @ 8..=13 => unordered || relations[index - 8],
        14 => unordered,
        15 => true,
        _ => return Err("unknown predicate".into()),
    })
}

/// Exact, which `powi` does not promise to be.
fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}
