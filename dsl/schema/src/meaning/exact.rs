//! Known integers of any width.

use num_bigint::{BigInt, BigUint};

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
    bits: BigUint,
}

impl Integer {
    /// The low bits of the number. The width is at least 1.
    pub fn new(number: impl Into<BigInt>, width: u32) -> Self {
        let mask = (BigInt::from(1) << width) - 1u8;
        Self { width, bits: (number.into() & mask).into_parts().1 }
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn is_zero(&self) -> bool {
        self.bits == BigUint::ZERO
    }

    pub fn unsigned(&self) -> BigInt {
        self.bits.clone().into()
    }

    pub fn signed(&self) -> BigInt {
        if self.is_negative() { self.unsigned() - (BigInt::from(1) << self.width) } else { self.unsigned() }
    }

    fn is_negative(&self) -> bool {
        self.bits.bit(u64::from(self.width) - 1)
    }
}

impl Domain for Exact {
    type Bits = Integer;
    const MAX_WIDTH: u32 = 1 << 26;

    fn constant(&mut self, number: i64, width: u32) -> Integer {
        Integer::new(number, width)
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
        let amount = || u32::try_from(&b.bits).map_or(a.width, |amount| amount.min(a.width));
        let number = match binary {
            Binary::Add => a.unsigned() + b.unsigned(),
            Binary::Subtract => a.unsigned() - b.unsigned(),
            Binary::Multiply => a.unsigned() * b.unsigned(),
            Binary::Power => a.bits.modpow(&b.bits, &(BigUint::from(1u8) << a.width)).into(),
            Binary::DivideSigned if b.is_zero() && a.is_negative() => 1.into(),
            Binary::DivideUnsigned | Binary::DivideSigned if b.is_zero() => (-1).into(),
            Binary::RemainderUnsigned | Binary::RemainderSigned if b.is_zero() => a.unsigned(),
            Binary::DivideUnsigned => a.unsigned() / b.unsigned(),
            Binary::DivideSigned => a.signed() / b.signed(),
            Binary::RemainderUnsigned => a.unsigned() % b.unsigned(),
            Binary::RemainderSigned => a.signed() % b.signed(),
            Binary::And => (&a.bits & &b.bits).into(),
            Binary::Or => (&a.bits | &b.bits).into(),
            Binary::Xor => (&a.bits ^ &b.bits).into(),
            Binary::ShiftLeft => a.unsigned() << amount(),
            Binary::ShiftRightUnsigned => a.unsigned() >> amount(),
            Binary::ShiftRightSigned => a.signed() >> amount(),
            Binary::Reverse => return self.reverse(a, amount().max(1)),
            Binary::Equal => (a.bits == b.bits).into(),
            Binary::LessUnsigned => (a.bits < b.bits).into(),
            Binary::LessSigned => (a.signed() < b.signed()).into(),
        };
        Integer::new(number, if binary.is_comparison() { 1 } else { a.width })
    }

    fn reverse(&mut self, a: &Integer, group: u32) -> Integer {
        let mut bits = BigUint::ZERO;
        for from in (0..a.width / group * group).filter(|&from| a.bits.bit(from.into())) {
            bits.set_bit((a.width - group - from / group * group + from % group).into(), true);
        }
        Integer { bits, ..*a }
    }

    fn count(&mut self, count: BitCount, a: &Integer) -> Integer {
        let number = match count {
            BitCount::Ones => a.bits.count_ones(),
            BitCount::LeadingZeros => u64::from(a.width) - a.bits.bits(),
            BitCount::TrailingZeros => a.bits.trailing_zeros().unwrap_or(a.width.into()),
        };
        Integer::new(number, a.width)
    }

    fn resize(&mut self, a: &Integer, width: u32, signed: bool) -> Integer {
        Integer::new(if signed { a.signed() } else { a.unsigned() }, width)
    }

    fn select(&mut self, condition: &Integer, then: &Integer, otherwise: &Integer) -> Integer {
        if condition.is_zero() { otherwise } else { then }.clone()
    }
}
