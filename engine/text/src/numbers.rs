//! Number literals, and what they mean for a given type.

use num_bigint::{BigInt, BigUint};
use patternc_ir::fault::Fault;
use patternc_ir::{Attr, Context, FloatFormat, FloatValue, Loc, Str, TermKind, Type};

use crate::Result;
use crate::floats::read_float;
use crate::lexer::{DIGIT, HEX_DIGIT, Lexer, is, lossy, span};

/// Converting an integer takes quadratic time.
pub const MAX_DIGITS: usize = 100_000;

/// A number as it is written, before its type is known.
#[derive(Clone, Copy)]
pub struct Number<'a> {
    pub at: Loc,
    pub is_negative: bool,
    pub form: NumberForm,
    /// Without the sign and `0x`.
    pub digits: &'a [u8],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NumberForm {
    Decimal,
    Hexadecimal,
    Float,
}

/// An integer that fits its type.
pub enum FittedInteger {
    /// Sign-extended, if the type is wider.
    Small(i64),
    Wide(BigInt),
}

impl<'a> Lexer<'a> {
    #[inline]
    pub fn at_number(&self) -> bool {
        is(self.peek(), DIGIT) || (self.peek() == b'-' && !self.at_arrow())
    }

    #[inline]
    pub fn number(&mut self) -> Result<Number<'a>> {
        let (at, is_negative) = (self.loc(), self.eat(b'-'));
        if !is(self.peek(), DIGIT) {
            return Err(self.expected("a number"));
        }
        let (source, mut start) = (self.source, self.position());
        let (mut form, mut end) = (NumberForm::Decimal, span(source, start, DIGIT));
        match source[end..] {
            [b'x', digit, ..] if source[start..end] == *b"0" && is(digit, HEX_DIGIT) => {
                (form, start, end) = (NumberForm::Hexadecimal, end + 1, span(source, end + 1, HEX_DIGIT));
            }
            [b'.', ..] => {
                (form, end) = (NumberForm::Float, span(source, end + 1, DIGIT));
                if let [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = source[end..] {
                    end = span(source, end + 2, DIGIT);
                }
            }
            _ => {}
        }
        self.advance_to(end);
        Ok(Number { at, is_negative, form, digits: &source[start..end] })
    }

    /// Takes an integer, with or without a sign, that fits 64 bits.
    #[inline]
    pub fn integer(&mut self) -> Result<i64> {
        if !self.at_number() {
            return Err(self.expected("an integer"));
        }
        let number = self.number()?;
        if number.form == NumberForm::Float {
            return Err(Fault::new(number.at, format!("expected an integer, found `{}`", number.show())));
        }
        number.small().ok_or_else(|| Fault::new(number.at, format!("`{}` does not fit in 64 bits", number.show())))
    }
}

impl Number<'_> {
    /// The integer or float attribute of that type.
    #[inline]
    pub fn attribute(self, context: &Context, ty: Type) -> Result<Attr> {
        if context.kind(ty) == TermKind::FLOAT {
            return Ok(context.float_attr(self.float(context, ty)?));
        }
        Ok(match self.integer(context, ty)? {
            FittedInteger::Small(value) => context.integer_attr(ty, value),
            FittedInteger::Wide(value) => context.wide_integer_attr(ty, value),
        })
    }

    /// Checks the range. A signless type takes the numbers of both the signed and the unsigned one.
    #[inline]
    pub fn integer(self, context: &Context, ty: Type) -> Result<FittedInteger> {
        let (width, signedness) = match context.parameters(ty, TermKind::INTEGER) {
            Some([width, 0]) => (width, &b""[..]),
            Some([width, signedness]) => (width, context.text(Str::from_word(signedness))),
            None if context.kind(ty) == TermKind::INDEX => (64, &b"signed"[..]),
            None => return Err(self.refusal(context, ty, "is not a value of")),
        };
        if self.form == NumberForm::Float {
            return Err(self.refusal(context, ty, "is not a value of"));
        }
        // `bits` is for the magnitude, less one if it is negative: the bits that are not copies of the sign.
        let fits = |bits: u64, is_negative: bool| match (is_negative, signedness) {
            (true, b"unsigned") => false,
            (true, _) | (_, b"signed") => bits < width.max(u64::from(!is_negative)),
            _ => bits <= width,
        };
        let integer = match self.small() {
            Some(0) if self.is_negative => None,
            Some(value) => {
                let bits = 64 - (if value < 0 { !value } else { value }).leading_zeros();
                fits(bits.into(), value < 0).then_some(FittedInteger::Small(value))
            }
            None if self.digits.len() > MAX_DIGITS => {
                return Err(self.refusal(context, ty, &format!("has more than {MAX_DIGITS} digits, the limit for")));
            }
            None => self.magnitude(width).and_then(|magnitude| {
                let bits = if self.is_negative { (&magnitude - 1u8).bits() } else { magnitude.bits() };
                let value = if self.is_negative { -BigInt::from(magnitude) } else { magnitude.into() };
                fits(bits, self.is_negative).then_some(FittedInteger::Wide(value))
            }),
        };
        integer.ok_or_else(|| self.refusal(context, ty, "is out of range for"))
    }

    pub fn float(self, context: &Context, ty: Type) -> Result<FloatValue> {
        self.check_float(context, ty)?;
        let mut literal = Vec::new();
        self.write(&mut literal);
        read_float(context, ty, &literal).ok_or_else(|| self.refusal(context, ty, "is not a value of"))
    }

    pub fn check_float(self, context: &Context, ty: Type) -> Result<()> {
        let [_, width] = context.parameters(ty, TermKind::FLOAT).unwrap_or_default();
        match self.form {
            NumberForm::Float
                if self.is_negative && width == 8 && context.float_format(ty).is_some_and(FloatFormat::is_scale) =>
            {
                Err(self.refusal(context, ty, "is not a value of"))
            }
            NumberForm::Float => Ok(()),
            NumberForm::Decimal => {
                Err(self.refusal(context, ty, "is not a value of").help(format!("write `{}.0`", self.show())))
            }
            NumberForm::Hexadecimal if self.is_negative => {
                Err(Fault::new(self.at, "the bits of a float include its sign, so they take no `-`"))
            }
            NumberForm::Hexadecimal => match self.magnitude(width) {
                Some(bits) if bits.bits() <= width => Ok(()),
                _ => Err(self.refusal(context, ty, "has too many bits for")),
            },
        }
    }

    pub fn write(self, out: &mut Vec<u8>) {
        if self.is_negative {
            out.push(b'-');
        }
        if self.form == NumberForm::Hexadecimal {
            out.extend_from_slice(b"0x");
        }
        out.extend_from_slice(self.digits);
    }

    #[inline]
    fn radix(self) -> u32 {
        if self.form == NumberForm::Hexadecimal { 16 } else { 10 }
    }

    #[inline]
    fn small(self) -> Option<i64> {
        let step = |value: u64, &digit: &u8| {
            value.checked_mul(self.radix().into())?.checked_add(char::from(digit).to_digit(16)?.into())
        };
        let magnitude = self.digits.iter().try_fold(0, step)?;
        if self.is_negative { 0i64.checked_sub_unsigned(magnitude) } else { magnitude.try_into().ok() }
    }

    /// Gives up early on digits that cannot fit, because converting them takes quadratic time.
    fn magnitude(self, width: u64) -> Option<BigUint> {
        let zeros = self.digits.iter().take_while(|&&digit| digit == b'0').count();
        let digits = &self.digits[zeros.min(self.digits.len() - 1)..];
        (digits.len() as u64 <= width / 3 + 1).then(|| BigUint::parse_bytes(digits, self.radix()))?
    }

    fn show(self) -> String {
        let mut text = Vec::new();
        self.write(&mut text);
        lossy(&text)
    }

    #[cold]
    fn refusal(self, context: &Context, ty: Type, why: &str) -> Box<Fault> {
        Fault::new(self.at, format!("`{}` {why} `{}`", self.show(), context.show(ty)))
    }
}
