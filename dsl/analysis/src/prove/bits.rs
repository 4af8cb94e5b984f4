//! Known bit vectors of up to 128 bits, which is what makes the search fast.

use patternc_schema::Binary;

pub fn mask(width: u32) -> u128 {
    u128::MAX >> (128 - width)
}

pub fn signed(bits: u128, width: u32) -> i128 {
    bits.cast_signed() << (128 - width) >> (128 - width)
}

pub fn binary(binary: Binary, a: u128, b: u128, width: u32) -> u128 {
    let (signed_a, signed_b, is_within) = (signed(a, width), signed(b, width), b < width.into());
    let bits = match binary {
        Binary::Add => a.wrapping_add(b),
        Binary::Subtract => a.wrapping_sub(b),
        Binary::Multiply => a.wrapping_mul(b),
        Binary::Power => (0..width).rev().fold(1u128, |product, position| {
            product.wrapping_mul(product).wrapping_mul(if b >> position & 1 == 1 { a } else { 1 })
        }),
        Binary::DivideUnsigned => a.checked_div(b).unwrap_or(u128::MAX),
        Binary::RemainderUnsigned => a.checked_rem(b).unwrap_or(a),
        Binary::DivideSigned if b == 0 && signed_a < 0 => 1,
        Binary::DivideSigned if b == 0 => u128::MAX,
        Binary::DivideSigned => signed_a.wrapping_div(signed_b).cast_unsigned(),
        Binary::RemainderSigned if b == 0 => a,
        Binary::RemainderSigned => signed_a.wrapping_rem(signed_b).cast_unsigned(),
        Binary::And => a & b,
        Binary::Or => a | b,
        Binary::Xor => a ^ b,
        Binary::ShiftLeft if is_within => a << b,
        Binary::ShiftRightUnsigned if is_within => a >> b,
        Binary::ShiftLeft | Binary::ShiftRightUnsigned => 0,
        Binary::ShiftRightSigned => (signed_a >> b.min(127)).cast_unsigned(),
        Binary::Reverse => unreachable!("the evaluator calls `Domain::reverse` instead"),
        Binary::Equal => (a == b).into(),
        Binary::LessUnsigned => (a < b).into(),
        Binary::LessSigned => (signed_a < signed_b).into(),
    };
    bits & mask(width)
}
