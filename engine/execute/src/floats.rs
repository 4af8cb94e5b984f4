//! IEEE arithmetic on the bits of floats of up to 64 bits.
//!
//! Everything is computed as a double and then rounded. For `+ - * /` and the square root that gives the correctly
//! rounded result in every narrower format. The functions are `libm`'s, so that they are the same on every machine.

use patternc_ir::FloatFormat;

use crate::integers::{mask, signed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Add,
    Subtract,
    Multiply,
    Divide,
    Negate,
    Absolute,
    CopySign,
    MultiplyAdd,
    /// An entry of the tables below.
    Unary(u8),
    Binary(u8),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    NearestEven,
    NearestAway,
    Up,
    Down,
    TowardZero,
}

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

/// By their names in C.
const UNARY: [(&str, Unary); 33] = [
    ("acos", libm::acos),
    ("acosh", libm::acosh),
    ("asin", libm::asin),
    ("asinh", libm::asinh),
    ("atan", libm::atan),
    ("atanh", libm::atanh),
    ("cbrt", libm::cbrt),
    ("ceil", libm::ceil),
    ("cos", libm::cos),
    ("cosh", libm::cosh),
    ("erf", libm::erf),
    ("erfc", libm::erfc),
    ("exp", libm::exp),
    ("exp10", libm::exp10),
    ("exp2", libm::exp2),
    ("expm1", libm::expm1),
    ("floor", libm::floor),
    ("lgamma", libm::lgamma),
    ("log", libm::log),
    ("log10", libm::log10),
    ("log1p", libm::log1p),
    ("log2", libm::log2),
    ("nearbyint", f64::round_ties_even),
    ("rint", f64::round_ties_even),
    ("round", libm::round),
    ("roundeven", f64::round_ties_even),
    ("sin", libm::sin),
    ("sinh", libm::sinh),
    ("sqrt", f64::sqrt),
    ("tan", libm::tan),
    ("tanh", libm::tanh),
    ("tgamma", libm::tgamma),
    ("trunc", libm::trunc),
];

const BINARY: [(&str, Binary); 10] = [
    ("atan2", libm::atan2),
    ("fdim", libm::fdim),
    ("fmax", |a, b| if a.is_nan() || b.is_nan() { a.max(b) } else { libm::fmaximum(a, b) }),
    ("fmaximum", libm::fmaximum),
    ("fmin", |a, b| if a.is_nan() || b.is_nan() { a.min(b) } else { libm::fminimum(a, b) }),
    ("fminimum", libm::fminimum),
    ("fmod", libm::fmod),
    ("hypot", libm::hypot),
    ("pow", libm::pow),
    ("remainder", libm::remainder),
];

impl Function {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "+" => Self::Add,
            "-" => Self::Subtract,
            "*" => Self::Multiply,
            "/" => Self::Divide,
            "negate" => Self::Negate,
            "fabs" => Self::Absolute,
            "copysign" => Self::CopySign,
            "fma" => Self::MultiplyAdd,
            _ => match UNARY.iter().position(|entry| entry.0 == name) {
                Some(position) => Self::Unary(position as u8),
                None => Self::Binary(BINARY.iter().position(|entry| entry.0 == name)? as u8),
            },
        })
    }

    pub fn arity(self) -> usize {
        match self {
            Self::Negate | Self::Absolute | Self::Unary(_) => 1,
            Self::MultiplyAdd => 3,
            _ => 2,
        }
    }

    /// `None` if the format cannot hold the result, as some lack a NaN.
    #[inline(always)]
    pub fn apply(self, format: &FloatFormat, [a, b, c]: [u128; 3]) -> Option<u128> {
        let (x, y, sign) = (value(format, a), value(format, b), 1u128 << (format.width - 1));
        format.round(match self {
            Self::Add => x + y,
            Self::Subtract => x - y,
            Self::Multiply => x * y,
            Self::Divide => x / y,
            Self::Negate => return Some(a ^ sign),
            Self::Absolute => return Some(a & !sign),
            Self::CopySign => return Some(a & !sign | b & sign),
            Self::MultiplyAdd if format.width == 32 => (x as f32).mul_add(y as f32, value(format, c) as f32).into(),
            Self::MultiplyAdd => x.mul_add(y, value(format, c)),
            Self::Unary(position) => UNARY[usize::from(position)].1(x),
            Self::Binary(position) => BINARY[usize::from(position)].1(x, y),
        })
    }
}

impl Rounding {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "" | "to_nearest_even" => Self::NearestEven,
            "to_nearest_away" => Self::NearestAway,
            "upward" => Self::Up,
            "downward" => Self::Down,
            "toward_zero" => Self::TowardZero,
            _ => return None,
        })
    }

    /// Where the nearest number is on the wrong side, the right one has bits that are greater or less by one.
    pub fn round(self, format: &FloatFormat, exact: f64) -> Option<u128> {
        let nearest = format.round(exact)?;
        let rounded = value(format, nearest);
        if self == Self::NearestEven || !exact.is_finite() || rounded == exact {
            return Some(nearest);
        }
        let (inner, outer) = if rounded.abs() < exact.abs() { (nearest, nearest + 1) } else { (nearest - 1, nearest) };
        Some(match self {
            Self::NearestAway if exact - value(format, inner) == value(format, outer) - exact => outer,
            Self::NearestAway | Self::NearestEven => nearest,
            Self::Up if exact > 0.0 => outer,
            Self::Down if exact < 0.0 => outer,
            _ => inner,
        })
    }
}

pub fn format_named(name: &str) -> &'static FloatFormat {
    FloatFormat::named(name.as_bytes()).expect("it is one of MLIR's")
}

#[inline(always)]
pub fn value(format: &FloatFormat, bits: u128) -> f64 {
    match format.width {
        32 => f32::from_bits(bits as u32).into(),
        64 => f64::from_bits(bits as u64),
        _ => narrow_value(format, bits),
    }
}

fn narrow_value(format: &FloatFormat, bits: u128) -> f64 {
    format.value(bits).unwrap_or_else(|| {
        let has_infinity = format.round(f64::INFINITY) != format.round(f64::NAN);
        let sign = if bits >> (format.width - 1) == 1 { -1.0 } else { 1.0 };
        let is_infinite = has_infinity && format.round(sign * f64::INFINITY) == Some(bits);
        (if is_infinite { f64::INFINITY } else { f64::NAN }).copysign(sign)
    })
}

/// The position of the relation among less, equal, greater and unordered.
#[inline(always)]
pub fn relation(format: &FloatFormat, a: u128, b: u128) -> u32 {
    value(format, a).partial_cmp(&value(format, b)).map_or(3, |order| (order as i32 + 1) as u32)
}

pub fn from_integer(format: &FloatFormat, bits: u128, width: u32, is_signed: bool) -> Option<u128> {
    // Through a double, a wide number would be rounded twice.
    format.round(match (format.width == 32, is_signed) {
        (true, true) => (signed(bits, width) as f32).into(),
        (true, false) => (bits as f32).into(),
        (false, true) => signed(bits, width) as f64,
        (false, false) => bits as f64,
    })
}

/// Rounds toward zero. `None` if that does not fit.
pub fn to_integer(format: &FloatFormat, bits: u128, width: u32, is_signed: bool) -> Option<u128> {
    let (whole, end) = (value(format, bits).trunc(), libm::scalbn(1.0, (width - u32::from(is_signed)) as i32));
    let fits = whole < end && whole >= if is_signed { -end } else { 0.0 };
    fits.then(|| (if is_signed { whole as i128 as u128 } else { whole as u128 }) & mask(width))
}
