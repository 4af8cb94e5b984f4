//! Float constants, which are kept as their bits, and the formats that give those bits a value.

use rustc_apfloat::ieee::{Double, Quad, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

use crate::{Attr, Context, Str, TermKind, Type, Word};

pub struct FloatFormat {
    pub name: &'static str,
    pub width: u32,
    /// The bits after the point.
    fraction: u32,
    bias: i32,
    specials: Specials,
}

/// What a format has beside finite numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Specials {
    /// The highest exponent is for infinities and NaNs.
    Ieee,
    /// No infinity, and a NaN where all bits but the sign are set.
    HighestIsNan,
    /// No infinity, and the one NaN where -0 would be.
    NegativeZeroIsNan,
    None,
}

const fn format(name: &'static str, width: u32, fraction: u32, bias: i32, specials: Specials) -> FloatFormat {
    FloatFormat { name, width, fraction, bias, specials }
}

static FORMATS: [FloatFormat; 18] = [
    format("f32", 32, 23, 127, Specials::Ieee),
    format("f64", 64, 52, 1023, Specials::Ieee),
    format("f16", 16, 10, 15, Specials::Ieee),
    format("bf16", 16, 7, 127, Specials::Ieee),
    format("tf32", 19, 10, 127, Specials::Ieee),
    format("f80", 80, 63, 16383, Specials::Ieee),
    format("f128", 128, 112, 16383, Specials::Ieee),
    format("f4E2M1FN", 4, 1, 1, Specials::None),
    format("f6E2M3FN", 6, 3, 1, Specials::None),
    format("f6E3M2FN", 6, 2, 3, Specials::None),
    format("f8E3M4", 8, 4, 3, Specials::Ieee),
    format("f8E4M3", 8, 3, 7, Specials::Ieee),
    format("f8E4M3FN", 8, 3, 7, Specials::HighestIsNan),
    format("f8E4M3FNUZ", 8, 3, 8, Specials::NegativeZeroIsNan),
    format("f8E4M3B11FNUZ", 8, 3, 11, Specials::NegativeZeroIsNan),
    format("f8E5M2", 8, 2, 15, Specials::Ieee),
    format("f8E5M2FNUZ", 8, 2, 16, Specials::NegativeZeroIsNan),
    format("f8E8M0FNU", 8, 0, 127, Specials::HighestIsNan),
];

impl FloatFormat {
    #[inline]
    pub fn named(name: &[u8]) -> Option<&'static Self> {
        FORMATS.iter().find(|format| format.name.as_bytes() == name)
    }

    /// The bits of the nearest number, with a tie going to the even one. `None` for a sign or a NaN that it lacks.
    #[inline]
    pub fn round(&self, value: f64) -> Option<u128> {
        let double = Double::from_bits(value.to_bits().into());
        match self.width {
            32 => Some((value as f32).to_bits().into()),
            64 => Some(value.to_bits().into()),
            80 => Some(FloatConvert::<X87DoubleExtended>::convert(double, &mut false).value.to_bits()),
            128 => Some(FloatConvert::<Quad>::convert(double, &mut false).value.to_bits()),
            _ => self.round_narrow(value).map(u128::from),
        }
    }

    /// The number that the bits stand for, if it is finite and a double holds it.
    pub fn value(&self, bits: u128) -> Option<f64> {
        let nearest = |double: Double| f64::from_bits(double.to_bits() as u64);
        let value = match self.width {
            32 => f32::from_bits(bits as u32).into(),
            64 => f64::from_bits(bits as u64),
            80 => nearest(X87DoubleExtended::from_bits(bits).convert(&mut false).value),
            128 => nearest(Quad::from_bits(bits).convert(&mut false).value),
            _ => {
                let (sign, magnitude) = (bits as u32 & self.sign(), bits as u32 & !self.sign());
                let size = (magnitude <= self.greatest()).then(|| self.size(magnitude))?;
                if sign == 0 { size } else { -size }
            }
        };
        (value.is_finite() && self.round(value) == Some(bits)).then_some(value)
    }

    /// Sizes grow with the bits, so the nearest is found by bisection. One past the greatest stands for an overflow.
    fn round_narrow(&self, value: f64) -> Option<u32> {
        let (size, overflow) = (value.abs(), self.greatest() + 1);
        if (value < 0.0 && self.is_scale()) || (value.is_nan() && self.specials == Specials::None) {
            return None;
        }
        let (mut below, mut above) = (0, overflow);
        while above - below > 1 {
            let middle = below.midpoint(above);
            *(if self.size(middle) <= size { &mut below } else { &mut above }) = middle;
        }
        let half = self.size(below).midpoint(self.size(above));
        let is_up = size > half || (size == half && (below % 2 == 1 || self.is_scale()));
        let sign = if value.is_sign_negative() { self.sign() } else { 0 };
        Some(match (self.specials, if is_up { above } else { below }) {
            (Specials::Ieee, _) if value.is_nan() => sign | overflow | 1 << (self.fraction - 1),
            _ if value.is_nan() => sign | overflow,
            (Specials::None, nearest) => sign | nearest.min(self.greatest()),
            (Specials::NegativeZeroIsNan, 0) => 0,
            (_, nearest) => sign | nearest,
        })
    }

    /// It holds only powers of two: no sign, and no zero.
    pub fn is_scale(&self) -> bool {
        self.fraction == 0
    }

    fn sign(&self) -> u32 {
        if self.is_scale() { 0 } else { 1 << (self.width - 1) }
    }

    /// The bits of the greatest finite number.
    fn greatest(&self) -> u32 {
        let all = ((1 << self.width) - 1) & !self.sign();
        match self.specials {
            Specials::Ieee => all - (1 << self.fraction),
            Specials::HighestIsNan => all - 1,
            Specials::NegativeZeroIsNan | Specials::None => all,
        }
    }

    fn size(&self, magnitude: u32) -> f64 {
        let (exponent, one) = ((magnitude >> self.fraction) as i32, 1 << self.fraction);
        let (exponent, significand) =
            if exponent == 0 && !self.is_scale() { (1, magnitude) } else { (exponent, one | (magnitude % one)) };
        f64::from(significand) * f64::from_bits(((1023 + exponent - self.bias - self.fraction as i32) as u64) << 52)
    }
}

/// The parts of a float attribute.
#[derive(Clone, Copy)]
pub struct FloatValue {
    pub ty: Type,
    pub bits: u128,
    /// The literal, where it says more than the bits do. MLIR reads a decimal as a double, even for a wider type.
    pub digits: Str,
}

impl Context {
    #[inline]
    pub fn float_format(&self, ty: Type) -> Option<&'static FloatFormat> {
        let [name, width] = self.parameters(ty, TermKind::FLOAT)?;
        FloatFormat::named(self.text(Str::from_word(name))).filter(|format| Word::from(format.width) == width)
    }

    #[inline]
    pub fn float_attr(&self, FloatValue { ty, bits, digits }: FloatValue) -> Attr {
        self.intern(TermKind::FLOAT_ATTR, &[bits as Word, ty.word(), (bits >> 64) as Word, digits.word()]).into()
    }

    #[inline]
    pub fn float_of_bits(&self, ty: Type, bits: u128) -> Attr {
        self.float_attr(FloatValue { ty, bits, digits: Str::NONE })
    }

    #[inline]
    pub fn float_value(&self, attr: Attr) -> Option<FloatValue> {
        let [low, ty, high, digits] = self.parameters(attr, TermKind::FLOAT_ATTR)?;
        let bits = u128::from(high) << 64 | u128::from(low);
        Some(FloatValue { ty: Type::from_word(ty), bits, digits: Str::from_word(digits) })
    }
}

#[cfg(test)]
mod tests {
    use rustc_apfloat::ieee::Half;

    use super::*;

    #[test]
    fn narrow_formats_round_as_ieee_does() {
        let half = FloatFormat::named(b"f16").unwrap();
        for bits in 0..0x7c00 {
            let (size, next) = (half.size(bits), half.size(bits + 1));
            assert_eq!(half.value(bits.into()), Some(size));
            let tie = size.midpoint(next);
            for value in [tie.next_down(), tie, -tie, tie.next_up()] {
                let expected: Half = Double::from_bits(value.to_bits().into()).convert(&mut false).value;
                assert_eq!(half.round(value), Some(expected.to_bits()), "{value}");
            }
        }
    }
}
