//! Known integers of any width.

use std::borrow::Cow;

use num_bigint::{BigInt, BigUint, Sign};

use super::Domain;
use crate::{Binary, BitCount};

/// The domain of [`Integer`]s.
#[derive(Default)]
pub struct Exact {
    /// What ops that are free to pick a value pick, last first. After these they pick zero.
    pub picks: Vec<Integer>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Integer {
    width: u32,
    bits: Bits,
}

/// The width alone decides which it is. A fold takes dozens of steps, and would spend most of its time allocating.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Bits {
    Word(u64),
    Wide(BigUint),
}

impl Integer {
    /// The low bits of the number. The width is at least 1.
    pub fn new(number: impl Into<BigInt>, width: u32) -> Self {
        let number: BigInt = number.into();
        if width <= u64::BITS {
            let low = number.iter_u64_digits().next().unwrap_or(0);
            return Self::from_word(if number.sign() == Sign::Minus { low.wrapping_neg() } else { low }, width);
        }
        let mask = (BigInt::from(1) << width) - 1u8;
        Self { width, bits: Bits::Wide((number & mask).into_parts().1) }
    }

    fn from_word(word: u64, width: u32) -> Self {
        Self { width, bits: Bits::Word(word & u64::MAX.unbounded_shr(u64::BITS - width)) }
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn is_zero(&self) -> bool {
        match &self.bits {
            Bits::Word(word) => *word == 0,
            Bits::Wide(bits) => *bits == BigUint::ZERO,
        }
    }

    pub fn unsigned(&self) -> BigInt {
        self.magnitude().into_owned().into()
    }

    pub fn signed(&self) -> BigInt {
        if self.is_negative() { self.unsigned() - (BigInt::from(1) << self.width) } else { self.unsigned() }
    }

    fn is_negative(&self) -> bool {
        self.magnitude().bit(u64::from(self.width) - 1)
    }

    fn magnitude(&self) -> Cow<'_, BigUint> {
        match &self.bits {
            Bits::Word(word) => Cow::Owned((*word).into()),
            Bits::Wide(bits) => Cow::Borrowed(bits),
        }
    }

    /// Its unsigned and its signed value, unless it is wide.
    fn words(&self) -> Option<(u64, i64)> {
        let Bits::Word(word) = self.bits else { return None };
        let spare = u64::BITS - self.width;
        Some((word, word.unbounded_shl(spare).cast_signed().unbounded_shr(spare)))
    }

    /// `None` for wide operands, and for the rare operations.
    fn word_binary(&self, binary: Binary, other: &Self) -> Option<Self> {
        let ((a, signed_a), (b, signed_b)) = (self.words()?, other.words()?);
        let amount = b.min(self.width.into()) as u32;
        let word = match binary {
            Binary::Add => a.wrapping_add(b),
            Binary::Subtract => a.wrapping_sub(b),
            Binary::Multiply => a.wrapping_mul(b),
            Binary::And => a & b,
            Binary::Or => a | b,
            Binary::Xor => a ^ b,
            Binary::ShiftLeft => a.unbounded_shl(amount),
            Binary::ShiftRightUnsigned => a.unbounded_shr(amount),
            Binary::ShiftRightSigned => signed_a.unbounded_shr(amount).cast_unsigned(),
            Binary::Equal => (a == b).into(),
            Binary::LessUnsigned => (a < b).into(),
            Binary::LessSigned => (signed_a < signed_b).into(),
            _ => return None,
        };
        Some(Self::from_word(word, if binary.is_comparison() { 1 } else { self.width }))
    }

    fn any_binary(&self, binary: Binary, other: &Self) -> Self {
        let (a, b, (bits, other_bits)) = (self, other, (&*self.magnitude(), &*other.magnitude()));
        let amount = || u32::try_from(other_bits).map_or(a.width, |amount| amount.min(a.width));
        let number = match binary {
            Binary::Add => a.unsigned() + b.unsigned(),
            Binary::Subtract => a.unsigned() - b.unsigned(),
            Binary::Multiply => a.unsigned() * b.unsigned(),
            Binary::Power => bits.modpow(other_bits, &(BigUint::from(1u8) << a.width)).into(),
            Binary::DivideSigned if b.is_zero() && a.is_negative() => 1.into(),
            Binary::DivideUnsigned | Binary::DivideSigned if b.is_zero() => (-1).into(),
            Binary::RemainderUnsigned | Binary::RemainderSigned if b.is_zero() => a.unsigned(),
            Binary::DivideUnsigned => a.unsigned() / b.unsigned(),
            Binary::DivideSigned => a.signed() / b.signed(),
            Binary::RemainderUnsigned => a.unsigned() % b.unsigned(),
            Binary::RemainderSigned => a.signed() % b.signed(),
            Binary::And => (bits & other_bits).into(),
            Binary::Or => (bits | other_bits).into(),
            Binary::Xor => (bits ^ other_bits).into(),
            Binary::ShiftLeft => a.unsigned() << amount(),
            Binary::ShiftRightUnsigned => a.unsigned() >> amount(),
            Binary::ShiftRightSigned => a.signed() >> amount(),
            Binary::Reverse => return a.reversed(amount().max(1)),
            Binary::Equal => (bits == other_bits).into(),
            Binary::LessUnsigned => (bits < other_bits).into(),
            Binary::LessSigned => (a.signed() < b.signed()).into(),
        };
        Integer::new(number, if binary.is_comparison() { 1 } else { a.width })
    }

    fn reversed(&self, group: u32) -> Self {
        let (width, old, mut bits) = (self.width, self.magnitude(), BigUint::ZERO);
        for from in (0..width / group * group).filter(|&from| old.bit(from.into())) {
            bits.set_bit((width - group - from / group * group + from % group).into(), true);
        }
        Self::new(bits, width)
    }
}

impl Domain for Exact {
    type Bits = Integer;
    const MAX_WIDTH: u32 = 1 << 26;

    fn constant(&mut self, number: i64, width: u32) -> Integer {
        if width <= u64::BITS { Integer::from_word(number.cast_unsigned(), width) } else { Integer::new(number, width) }
    }

    fn any(&mut self, width: u32) -> Integer {
        Integer::new(self.picks.pop().map_or(BigInt::ZERO, |pick| pick.unsigned()), width)
    }

    fn width(&self, bits: &Integer) -> u32 {
        bits.width
    }

    fn truth(&self, bits: &Integer) -> Option<bool> {
        Some(!bits.is_zero())
    }

    fn binary(&mut self, binary: Binary, a: &Integer, b: &Integer) -> Integer {
        a.word_binary(binary, b).unwrap_or_else(|| a.any_binary(binary, b))
    }

    fn reverse(&mut self, a: &Integer, group: u32) -> Integer {
        a.reversed(group)
    }

    fn count(&mut self, count: BitCount, a: &Integer) -> Integer {
        let number = match count {
            BitCount::Ones => a.magnitude().count_ones(),
            BitCount::LeadingZeros => u64::from(a.width) - a.magnitude().bits(),
            BitCount::TrailingZeros => a.magnitude().trailing_zeros().unwrap_or(a.width.into()),
        };
        Integer::new(number, a.width)
    }

    fn resize(&mut self, a: &Integer, width: u32, signed: bool) -> Integer {
        match a.words().filter(|_| width <= u64::BITS) {
            Some((word, extended)) => Integer::from_word(if signed { extended.cast_unsigned() } else { word }, width),
            None => Integer::new(if signed { a.signed() } else { a.unsigned() }, width),
        }
    }

    fn select(&mut self, condition: &Integer, then: &Integer, otherwise: &Integer) -> Integer {
        if condition.is_zero() { otherwise } else { then }.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_give_what_numbers_of_any_size_do() {
        use Binary::*;
        let numbers = [0, 1, 2, 7, 31, 32, 63, 64, 65, 1 << 31, 1 << 32, 0x1234_5678_9abc_def1, i64::MAX];
        for width in [1, 2, 8, 31, 32, 33, 63, 64] {
            let numbers = numbers.iter().flat_map(|&number| [number, !number]);
            let all: Vec<Integer> = numbers.clone().map(|number| Exact::default().constant(number, width)).collect();
            for (a, number) in all.iter().zip(numbers) {
                assert_eq!(a.unsigned(), i128::from(number).rem_euclid(1 << width).into());
                assert_eq!(*a, Integer::new(BigInt::from(number) - (BigInt::from(3) << 70), width));
                for to in [1, 9, 64, 65] {
                    assert_eq!(Exact::default().resize(a, to, true), Integer::new(a.signed(), to));
                    assert_eq!(Exact::default().resize(a, to, false), Integer::new(a.unsigned(), to));
                }
                let shifts = [ShiftLeft, ShiftRightUnsigned, ShiftRightSigned];
                let others = [Add, Subtract, Multiply, And, Or, Xor, Equal, LessUnsigned, LessSigned];
                for binary in shifts.into_iter().chain(others) {
                    all.iter().for_each(|b| assert_eq!(a.word_binary(binary, b), Some(a.any_binary(binary, b))));
                }
            }
        }
    }
}
