//! The elements of a `dense<...>` attribute, which keeps them as text.

use num_bigint::{BigInt, BigUint};
use patternc_ir::fault::Fault;
use patternc_ir::{Attr, Context, List, Loc, Str, TermKind, Type, Word};

use super::Result;
use super::lexer::{Lexer, hex_byte};
use super::numbers::Number;

/// The most elements that [`dense_integers`] lists.
const MAX_LISTED: u64 = 1 << 24;

/// The elements in row-major order, with a splat repeated. `None` if they are not integers that fit, or too many.
pub fn dense_integers(context: &Context, attr: Attr) -> Option<Vec<i64>> {
    let dense = Dense::of(context, attr).filter(|dense| dense.count <= MAX_LISTED)?;
    let mut values = Vec::new();
    dense.each(context, |element| match context.parameters(element, TermKind::INTEGER_ATTR)? {
        [value, _, digits] if digits == 0 || context.text(Str::from_word(digits)) == b"-9223372036854775808" => {
            values.push(value as i64);
            Some(())
        }
        _ => None,
    })?;
    if let [splat] = values[..] {
        values.resize(dense.count as usize, splat);
    }
    (values.len() as u64 == dense.count).then_some(values)
}

/// The integer or float attribute that every element equals, if there is one.
pub fn dense_splat(context: &Context, attr: Attr) -> Option<Attr> {
    let mut first = None;
    Dense::of(context, attr)?.each(context, |element| (*first.get_or_insert(element) == element).then_some(()))?;
    first
}

/// The attributes of the elements that are written, if there are no more than `limit` in all.
pub fn dense_elements(context: &Context, attr: Attr, limit: usize) -> Option<Vec<Attr>> {
    let mut elements = Vec::new();
    Dense::of(context, attr).filter(|dense| dense.count <= limit as u64)?.each(context, |element| {
        elements.push(element);
        Some(())
    })?;
    Some(elements)
}

/// The dense attribute of that type, from one element for all or from each in row-major order.
pub fn dense_of(context: &Context, ty: Type, elements: &[Attr]) -> Attr {
    fn write(context: &Context, shape: &[Word], elements: &[Attr], literal: &mut Vec<u8>) {
        let [rows, inner @ ..] = shape else {
            // What the scalar prints as, without its type. It may have an alias, so it is spelled anew.
            return literal
                .extend(super::spell(context, elements[0].into()).into_iter().take_while(|&byte| byte != b' '));
        };
        for (i, row) in elements.chunks(elements.len() / *rows as usize).enumerate() {
            literal.extend_from_slice(if i == 0 { b"[" } else { b", " });
            write(context, inner, row, literal);
        }
        literal.push(b']');
    }
    let is_splat = elements.iter().all(|&element| element == elements[0]);
    let shape = shape_and_element(context, ty).filter(|_| !is_splat).map_or(&[][..], |(shape, _)| shape);
    let mut literal = Vec::new();
    write(context, shape, elements, &mut literal);
    context.term(TermKind::DENSE, &[context.string(literal).word(), ty.word()]).into()
}

/// One element of a literal, or one half of a complex one.
#[derive(Clone, Copy)]
pub enum Scalar<'a> {
    Number(Number<'a>),
    Bool(Loc, bool),
    String(Loc),
}

impl<'a> Lexer<'a> {
    #[inline]
    pub fn scalar(&mut self) -> Result<Scalar<'a>> {
        let at = self.loc();
        match self.peek() {
            b'"' => self.string().map(|_| Scalar::String(at)),
            _ if self.at_number() => self.number().map(Scalar::Number),
            _ if self.eat_keyword(b"true") => Ok(Scalar::Bool(at, true)),
            _ if self.eat_keyword(b"false") => Ok(Scalar::Bool(at, false)),
            _ => Err(self.expected("a number, a string, `true` or `false`")),
        }
    }
}

impl Scalar<'_> {
    /// Checks that it is a value of the type. Types that are not numbers take strings.
    #[inline]
    pub fn check(self, context: &Context, ty: Type) -> Result<()> {
        let (at, what) = match (self, context.kind(ty)) {
            (Self::Number(number), TermKind::FLOAT) => return number.check_float(context, ty),
            (Self::Number(number), _) => return number.integer(context, ty).map(drop),
            (Self::Bool(..), TermKind::INTEGER) if context.words(ty)[0] == 1 => return Ok(()),
            (Self::Bool(at, value), _) => (at, if value { "`true`" } else { "`false`" }),
            (Self::String(at), TermKind::INTEGER | TermKind::INDEX | TermKind::FLOAT) => (at, "a string"),
            (Self::String(_), _) => return Ok(()),
        };
        Err(Fault::new(at, format!("{what} is not a value of `{}`", context.show(ty))))
    }

    pub fn attribute(self, context: &Context, ty: Type) -> Option<Attr> {
        match self {
            Self::Number(number) => number.attribute(context, ty).ok(),
            Self::Bool(_, value) => Some(context.integer_attr(ty, value.into())),
            Self::String(_) => None,
        }
    }
}

/// The extents and the element type of a vector, or of a ranked tensor or buffer.
pub fn shape_and_element(context: &Context, ty: Type) -> Option<(&[Word], Type)> {
    match (context.kind(ty), context.words(ty)) {
        (TermKind::VECTOR | TermKind::TENSOR | TermKind::MEMREF, &[shape, element, ..]) => {
            Some((context.words(List::from_word(shape)), Type::from_word(element)))
        }
        _ => None,
    }
}

/// Stops at `u64::MAX`, which no literal can spell out.
pub fn element_count(shape: &[Word]) -> u64 {
    shape.iter().fold(1, |count, &extent| count.saturating_mul(extent))
}

/// The width of an integer, index or float type.
pub fn bit_width(context: &Context, ty: Type) -> Option<u64> {
    let float_width = || context.parameters(ty, TermKind::FLOAT).map(|[_, width]| width);
    context.integer_width(ty).map(|(width, _)| width).or_else(float_width)
}

struct Dense<'a> {
    literal: &'a [u8],
    element: Type,
    width: u64,
    count: u64,
}

impl<'a> Dense<'a> {
    fn of(context: &'a Context, attr: Attr) -> Option<Self> {
        let [literal, ty] = context.parameters(attr, TermKind::DENSE)?;
        let (shape, element) = shape_and_element(context, Type::from_word(ty))?;
        let (literal, width) = (context.text(Str::from_word(literal)), bit_width(context, element)?);
        Some(Self { literal, element, width, count: element_count(shape) })
    }

    /// Visits the elements that are written, which for a splat is one, until `visit` gives `None`.
    fn each(&self, context: &Context, mut visit: impl FnMut(Attr) -> Option<()>) -> Option<()> {
        let mut lexer = Lexer::new(self.literal, 0);
        if lexer.peek() == b'"' {
            return self.each_in_hex(context, lexer.string().ok()?.strip_prefix(b"0x")?, visit);
        }
        while !lexer.at_end() {
            match lexer.peek() {
                b'[' | b']' | b',' => lexer.advance(1),
                _ => visit(lexer.scalar().ok()?.attribute(context, self.element)?)?,
            }
        }
        Some(())
    }

    /// The bytes are little-endian, and truth values are packed eight to a byte.
    fn each_in_hex(&self, context: &Context, hex: &[u8], mut visit: impl FnMut(Attr) -> Option<()>) -> Option<()> {
        let byte = |pair: &[u8]| hex_byte(pair[0], pair[1]);
        if self.width == 1 {
            let is_splat = hex.len() == 2 && matches!(byte(hex), 0 | 0xff);
            let bits = hex.chunks_exact(2).flat_map(|pair| (0..8).map(move |bit| byte(pair) >> bit & 1));
            let mut bits = bits.take(if is_splat { 1 } else { self.count as usize });
            return bits.try_for_each(|bit| visit(context.integer_attr(self.element, bit.into())));
        }
        let mut last: (&[u8], Attr) = (&[], Attr::NONE);
        hex.chunks_exact(2 * self.width.div_ceil(8).max(1) as usize).try_for_each(|digits| {
            if digits != last.0 {
                let bits = BigUint::from_bytes_le(&digits.chunks_exact(2).map(byte).collect::<Vec<_>>());
                last = match context.kind(self.element) {
                    TermKind::FLOAT => (digits, context.float_attr(self.element, format!("0x{bits:X}").as_bytes())),
                    _ => (digits, context.wide_integer_attr(self.element, BigInt::from(bits))),
                };
            }
            visit(last.1)
        })
    }
}
