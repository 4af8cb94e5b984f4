//! The types that random functions compute in, and values of them that tend to show faults.

use std::fmt;

use proptest::prelude::Rng;
use proptest::test_runner::TestRng;

use crate::evaluator::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Integer(u32),
    Index,
    Float(u32),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Type {
    pub scalar: Scalar,
    /// Of two lanes.
    pub is_vector: bool,
}

pub const BOOL: Type = Type { scalar: Scalar::Integer(1), is_vector: false };
pub const INDEX: Type = Type { scalar: Scalar::Index, is_vector: false };

pub const INTEGERS: [Scalar; 9] = {
    use Scalar::*;
    [Integer(1), Integer(8), Integer(8), Integer(13), Integer(32), Integer(64), Integer(100), Index, Index]
};
pub const FLOATS: [Scalar; 2] = [Scalar::Float(32), Scalar::Float(64)];

const NUMBERS: [f64; 14] =
    [0.0, -0.0, 1.0, 1.0, -1.0, 0.1, 2.5, -7.75, 300.0, 1e30, 1e-42, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];

impl Type {
    pub fn with(self, scalar: Scalar) -> Self {
        Self { scalar, ..self }
    }

    pub fn truth(self) -> Self {
        self.with(BOOL.scalar)
    }

    pub fn is_float(self) -> bool {
        matches!(self.scalar, Scalar::Float(_))
    }

    /// The evaluator does not pack lanes.
    pub fn can_be_stored(self) -> bool {
        !(self.is_vector && matches!(self.scalar, Scalar::Integer(width) if width % 8 != 0))
    }

    pub fn is_nan(self, bits: u128) -> bool {
        match self.scalar {
            Scalar::Float(32) => f32::from_bits(bits as u32).is_nan(),
            Scalar::Float(_) => f64::from_bits(bits as u64).is_nan(),
            _ => false,
        }
    }

    /// What stands between `arith.constant` and its type.
    pub fn literal(self, random: &mut Random) -> String {
        let mut lane = || match self.scalar {
            Scalar::Float(width) => format!("0x{:X}", float(width, random)),
            Scalar::Integer(1) => random.below(2).to_string(),
            Scalar::Integer(width) => integer(width, random).to_string(),
            Scalar::Index => integer(random.pick(&[32, 32, 64]), random).to_string(),
        };
        match (self.is_vector, lane(), lane(), random.below(4)) {
            (false, only, ..) => only,
            (true, first, second, 0) => format!("dense<[{first}, {second}]>"),
            (true, both, ..) => format!("dense<{both}>"),
        }
    }

    /// An argument, which now and then is poison.
    pub fn input(self, index_width: u32, random: &mut Random) -> Value {
        let bits = |width, random: &mut Random| integer(width, random).cast_unsigned() & u128::MAX >> (128 - width);
        let mut lane = || match self.scalar {
            _ if random.below(25) == 0 => Value::Poison,
            Scalar::Float(width) => Value::Bits(float(width, random)),
            Scalar::Integer(width) => Value::Bits(bits(width, random)),
            Scalar::Index => Value::Bits(bits(index_width, random)),
        };
        if self.is_vector { Value::Aggregate(vec![lane(), lane()]) } else { lane() }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let scalar = match self.scalar {
            Scalar::Integer(width) => format!("i{width}"),
            Scalar::Index => "index".to_owned(),
            Scalar::Float(width) => format!("f{width}"),
        };
        if self.is_vector { write!(out, "vector<2x{scalar}>") } else { out.write_str(&scalar) }
    }
}

/// With its sign.
fn integer(width: u32, random: &mut Random) -> i128 {
    let (power, amount) = (1i128 << random.below(width as usize), random.below(width as usize) as i128);
    let (smallest, small, any) = (1 << (width - 1), random.below(7) as i128, i128::from(random.next()) * 0x1_0000_0001);
    let number = random.pick(&[0, 0, 1, 1, -1, -1, small, small, -small, power, amount, smallest, smallest - 1, any]);
    number << (128 - width) >> (128 - width)
}

fn float(width: u32, random: &mut Random) -> u128 {
    let number = random.pick(&NUMBERS);
    if width == 32 { (number as f32).to_bits().into() } else { number.to_bits().into() }
}

#[derive(Clone)]
pub struct Random(pub TestRng);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        (self.next() % limit as u64) as usize
    }

    pub fn pick<T: Clone>(&mut self, all: &[T]) -> T {
        all[self.below(all.len())].clone()
    }

    fn next(&mut self) -> u64 {
        self.0.next_u64()
    }
}
