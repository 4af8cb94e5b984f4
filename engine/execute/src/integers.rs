//! The operations of integer meanings, on widths from 1 to 128.

use patternc_schema::{Binary, BitCount};

#[inline(always)]
pub fn mask(width: u32) -> u128 {
    u128::MAX >> (128 - width)
}

#[inline(always)]
pub fn signed(bits: u128, width: u32) -> i128 {
    (bits as i128) << (128 - width) >> (128 - width)
}

/// Total, as [`Binary`] describes.
#[inline(always)]
pub fn binary(binary: Binary, width: u32, a: u128, b: u128) -> u128 {
    let bits = match binary {
        Binary::Add => a.wrapping_add(b),
        Binary::Subtract => a.wrapping_sub(b),
        Binary::Multiply => a.wrapping_mul(b),
        Binary::And => return a & b,
        Binary::Or => return a | b,
        Binary::Xor => return a ^ b,
        Binary::Equal => return (a == b).into(),
        Binary::LessUnsigned => return (a < b).into(),
        Binary::LessSigned => return (signed(a, width) < signed(b, width)).into(),
        _ => rare(binary, width, a, b),
    };
    bits & mask(width)
}

fn rare(binary: Binary, width: u32, a: u128, b: u128) -> u128 {
    let (x, y, amount) = (signed(a, width), signed(b, width), b.min(128) as u32);
    match binary {
        Binary::DivideUnsigned => a.checked_div(b).unwrap_or(u128::MAX),
        Binary::RemainderUnsigned => a.checked_rem(b).unwrap_or(a),
        Binary::DivideSigned if b == 0 => (if x < 0 { 1 } else { -1i128 }) as u128,
        Binary::DivideSigned => x.wrapping_div(y) as u128,
        Binary::RemainderSigned if b == 0 => a,
        Binary::RemainderSigned => x.wrapping_rem(y) as u128,
        Binary::ShiftLeft => a.checked_shl(amount).unwrap_or(0),
        Binary::ShiftRightUnsigned => a.checked_shr(amount).unwrap_or(0),
        Binary::ShiftRightSigned => (x >> amount.min(127)) as u128,
        Binary::Reverse => {
            let group = amount.clamp(1, width);
            (0..width / group).fold(0, |all, i| all | (a >> (i * group) & mask(group)) << (width - group - i * group))
        }
        // The power, by squaring.
        _ => (0..128 - b.leading_zeros())
            .rev()
            .fold(1, |power: u128, bit| power.wrapping_mul(power).wrapping_mul(if b >> bit & 1 == 1 { a } else { 1 })),
    }
}

pub fn count(count: BitCount, width: u32, bits: u128) -> u128 {
    let number = match count {
        BitCount::Ones => bits.count_ones(),
        BitCount::LeadingZeros => bits.leading_zeros() - (128 - width),
        BitCount::TrailingZeros => bits.trailing_zeros().min(width),
    };
    u128::from(number) & mask(width)
}

#[inline(always)]
pub fn resize(bits: u128, from: u32, to: u32, is_signed: bool) -> u128 {
    (if is_signed { signed(bits, from) as u128 } else { bits }) & mask(to)
}

#[cfg(test)]
mod tests {
    use patternc_schema::meaning::{Domain, Exact, Integer};

    use super::*;

    #[test]
    fn every_operation_agrees_with_the_exact_one() {
        use Binary::*;
        let all = [
            Add,
            Subtract,
            Multiply,
            Power,
            DivideUnsigned,
            DivideSigned,
            RemainderUnsigned,
            RemainderSigned,
            And,
            Or,
            Xor,
            ShiftLeft,
            ShiftRightUnsigned,
            ShiftRightSigned,
            Equal,
            LessUnsigned,
            LessSigned,
        ];
        for width in [1, 7, 64, 65, 128] {
            let edges = [0, 1, 2, 5, 64, u128::MAX, u128::MAX - 2, mask(width) >> 1, 1 << (width - 1)];
            let edges = edges.map(|bits| bits & mask(width));
            for (a, b) in edges.into_iter().flat_map(|a| edges.map(|b| (a, b))) {
                let (x, y) = (Integer::new(a, width), Integer::new(b, width));
                for one in all {
                    let exact = Exact::default().binary(one, &x, &y);
                    assert_eq!(Integer::new(binary(one, width, a, b), exact.width()), exact, "{one:?} {a} {b}");
                }
                for one in [BitCount::Ones, BitCount::LeadingZeros, BitCount::TrailingZeros] {
                    assert_eq!(Integer::new(count(one, width, a), width), Exact::default().count(one, &x));
                }
                assert_eq!(Integer::new(binary(Reverse, width, a, 1), width), Exact::default().reverse(&x, 1));
            }
        }
    }
}
