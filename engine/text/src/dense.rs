//! The elements of `dense<...>`.
//!
//! They are kept as a list of words, with one element for a splat. A large constant keeps its checked text instead, and
//! is only decoded for whoever asks: most are weights that pass through untouched.

use num_bigint::{BigInt, BigUint};
use patternc_ir::{Attr, Context, Str, Term, TermKind, Type, Word};

use crate::elements::{ElementLiteral, bit_width, element_count, shape_and_element};
use crate::lexer::{Lexer, hex_byte};
use crate::numbers::FittedInteger;

/// A constant with more elements written out than this keeps its text. It is also where MLIR turns to hexadecimal.
const MAX_DECODED: u64 = 100;
/// The most elements that [`dense_integers`] lists.
pub const MAX_LISTED: usize = 1 << 24;
/// Two large constants of one type are only decoded if they agree in so many of their first words.
const PREFIX: usize = 16;

/// The elements in row-major order, with a splat repeated. `None` if they are not integers that fit, or too many.
pub fn dense_integers(context: &Context, attr: Attr) -> Option<Vec<i64>> {
    let dense = Dense::of(context, attr).filter(|dense| dense.count <= MAX_LISTED as u64 && dense.parts == 1)?;
    let (width, is_unsigned) = context.integer_width(dense.scalar)?;
    let number = |word: Word| match width {
        ..=64 => Some(word as i64).filter(|&number| number >= 0 || !is_unsigned),
        _ => context.integer_value(Attr::from_word(word)),
    };
    let mut values: Vec<i64> = dense.words(usize::MAX).into_iter().map(number).collect::<Option<_>>()?;
    if let [splat] = values[..] {
        values.resize(dense.count as usize, splat);
    }
    Some(values)
}

/// The integer or float attribute that every element equals, if there is one.
pub fn dense_splat(context: &Context, attr: Attr) -> Option<Attr> {
    let dense = Dense::of(context, attr).filter(|dense| dense.parts == 1 && dense.width.is_some())?;
    dense.splat().map(|splat| dense.attribute(splat[0]))
}

/// An attribute for each element, with a splat repeated, if there are no more than `limit`. A complex number has two.
pub fn dense_elements(context: &Context, attr: Attr, limit: usize) -> Option<Vec<Attr>> {
    let dense = Dense::of(context, attr).filter(|dense| dense.count <= limit as u64)?;
    let elements = dense.words(usize::MAX).into_iter().map(|word| dense.attribute(word)).collect::<Vec<_>>();
    Some(elements.into_iter().cycle().take(dense.count as usize * dense.parts).collect())
}

/// The dense attribute of a static shape, from one element for all or from each in row-major order.
pub fn dense_of(context: &Context, ty: Type, elements: &[Attr]) -> Attr {
    Dense::new(context, ty).map_or(Attr::NONE, |dense| dense.of_attributes(elements))
}

/// A constant's type, and its elements in either form.
pub struct Dense<'a> {
    pub(crate) context: &'a Context,
    ty: Type,
    pub(crate) shape: &'a [Word],
    pub count: u64,
    /// The type of an element, or of each part of a complex one.
    pub scalar: Type,
    pub parts: usize,
    /// `None` where the elements are strings.
    pub width: Option<u64>,
    pub(crate) elements: Elements<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Elements<'a> {
    /// A number of up to 64 bits is its own word, as its attribute would hold it. Anything else is that attribute's id.
    Words(&'a [Word]),
    Text(&'a [u8]),
}

impl<'a> Dense<'a> {
    /// Without elements so far.
    pub fn new(context: &'a Context, ty: Type) -> Option<Self> {
        let (shape, element) = shape_and_element(context, ty)?;
        let (scalar, parts) =
            context.parameters(element, TermKind::COMPLEX).map_or((element, 1), |[part]| (Type::from_word(part), 2));
        let (count, width) = (element_count(shape), bit_width(context, scalar));
        Some(Self { context, ty, shape, count, scalar, parts, width, elements: Elements::Words(&[]) })
    }

    pub fn of(context: &'a Context, attr: Attr) -> Option<Self> {
        let [elements, ty] = context.parameters(attr, TermKind::DENSE)?;
        let elements = match Term::from_word(elements) {
            text if context.kind(text) == TermKind::STRING => Elements::Text(context.text(text)),
            list => Elements::Words(context.words(list)),
        };
        Some(Self { elements, ..Self::new(context, Type::from_word(ty))? })
    }

    /// The attribute for a literal that has been checked. `keep` interns its text.
    pub fn of_text(self, text: &'a [u8], keep: impl FnOnce() -> Str) -> Attr {
        let is_one = match text {
            [b'"', ..] => (text.len() as u64).saturating_sub(4) / 2 <= self.bytes() * self.parts as u64,
            _ => !text.starts_with(b"["),
        };
        if self.context.keeps_spelling || self.width.is_none() || !(is_one || self.count <= MAX_DECODED) {
            return self.context.intern(TermKind::DENSE, &[keep().word(), self.ty.word()]).into();
        }
        let dense = Self { elements: Elements::Text(text), ..self };
        dense.of_words(&dense.words(usize::MAX))
    }

    pub fn of_attributes(&self, elements: &[Attr]) -> Attr {
        let words = elements.iter().map(|&element| match (self.width, self.context.words(element)) {
            (Some(..=64), &[_, _, digits @ 1..=Word::MAX]) => {
                let number = BigInt::parse_bytes(self.context.text(Str::from_word(digits)), 10).unwrap_or_default();
                i128::try_from(number).unwrap_or(0) as Word
            }
            (Some(..=64), words) => words[0],
            _ => element.word(),
        });
        self.of_words(&words.collect::<Vec<_>>())
    }

    pub fn of_words(&self, words: &[Word]) -> Attr {
        debug_assert!(words.len() == self.parts || words.len() as u64 == self.count * self.parts as u64);
        let first = &words[..self.parts.min(words.len())];
        let words = if words.chunks(self.parts).all(|element| element == first) { first } else { words };
        self.context.intern(TermKind::DENSE, &[self.context.list(words).word(), self.ty.word()]).into()
    }

    /// Whether the elements are also those of a constant of the other's type.
    pub fn suits(&self, other: &Self) -> bool {
        let is_flat = matches!(self.elements, Elements::Text([b'"', ..]));
        (self.scalar, self.parts) == (other.scalar, other.parts)
            && (self.shape == other.shape || (is_flat && self.count == other.count))
    }

    /// A term that is the same for all constants that equal this one, which is `attr`.
    pub fn identify(&self, attr: Attr) -> Term {
        let decoded = |dense: &Self| dense.of_words(&dense.words(usize::MAX)).into();
        if self.count <= MAX_DECODED {
            return decoded(self);
        }
        if let Some(splat) = self.splat() {
            return self.of_words(&splat).into();
        }
        // The first to come with some beginning stands for itself. Any other is compared with it.
        let key = [self.words(PREFIX), vec![self.ty.word()]].concat();
        let first = self.context.first_with(self.context.list(&key), attr.into());
        let is_equal = |first: Self| first.words(usize::MAX) == self.words(usize::MAX);
        let is_first = first == attr.into() || Self::of(self.context, first.into()).is_some_and(is_equal);
        if is_first { first } else { decoded(self) }
    }

    fn attribute(&self, word: Word) -> Attr {
        match (self.context.kind(self.scalar), self.width) {
            (TermKind::FLOAT, Some(..=64)) => self.context.float_of_bits(self.scalar, word.into()),
            (_, Some(..=64)) => self.context.integer_attr(self.scalar, word as i64),
            _ => Attr::from_word(word),
        }
    }

    /// The words of the element that all equal.
    fn splat(&self) -> Option<Vec<Word>> {
        let (mut first, mut position) = (Vec::new(), 0);
        self.each(|word| {
            first.extend((position < self.parts).then_some(word));
            position += 1;
            (first[(position - 1) % self.parts] == word).then_some(())
        })?;
        Some(first).filter(|first| !first.is_empty())
    }

    /// The first of the words that are written.
    fn words(&self, most: usize) -> Vec<Word> {
        let mut words = Vec::new();
        self.each(|word| (words.len() < most).then(|| words.push(word)));
        words
    }

    /// Visits the words that are written, until `visit` gives `None`.
    fn each(&self, mut visit: impl FnMut(Word) -> Option<()>) -> Option<()> {
        let mut lexer = match self.elements {
            Elements::Words(words) => return words.iter().copied().try_for_each(visit),
            Elements::Text(text) => Lexer::new(text, 0),
        };
        if let (b'"', Some(width)) = (lexer.peek(), self.width) {
            return self.each_in_hex(width, lexer.string().ok()?.strip_prefix(b"0x")?, visit);
        }
        while !lexer.at_end() {
            match lexer.peek() {
                b'[' | b']' | b',' | b'(' | b')' => lexer.advance(1),
                b'"' => {
                    let text = self.context.string(lexer.string().ok()?);
                    visit(self.context.intern(TermKind::STRING_ATTR, &[text.word(), 0]).word())?;
                }
                _ => visit(self.word_of(lexer.scalar().ok()?)?)?,
            }
        }
        Some(())
    }

    fn word_of(&self, scalar: ElementLiteral) -> Option<Word> {
        let (context, ty) = (self.context, self.scalar);
        Some(match scalar {
            ElementLiteral::Number(number) if self.width? > 64 => number.attribute(context, ty).ok()?.word(),
            ElementLiteral::Number(number) if context.kind(ty) == TermKind::FLOAT => {
                number.float(context, ty).ok()?.bits as Word
            }
            ElementLiteral::Number(number) => match number.integer(context, ty).ok()? {
                FittedInteger::Small(value) => context.wrapped(ty, value) as Word,
                FittedInteger::Wide(value) => value.iter_u64_digits().next()?,
            },
            ElementLiteral::Bool(_, value) => context.wrapped(ty, value.into()) as Word,
            ElementLiteral::String(_) => return None,
        })
    }

    fn bytes(&self) -> u64 {
        self.width.unwrap_or(0).div_ceil(8)
    }

    /// The bytes are little-endian, and truth values are packed eight to a byte.
    fn each_in_hex(&self, width: u64, hex: &[u8], mut visit: impl FnMut(Word) -> Option<()>) -> Option<()> {
        let (context, ty, byte) = (self.context, self.scalar, |pair: &[u8]| hex_byte(pair[0], pair[1]));
        if width == 0 {
            return (0..self.parts).try_for_each(|_| visit(0));
        }
        if width == 1 && self.parts == 1 {
            let is_splat = hex.len() == 2 && matches!(byte(hex), 0 | 0xff);
            let bits = hex.chunks_exact(2).flat_map(|pair| (0..8).map(move |bit| byte(pair) >> bit & 1));
            let mut bits = bits.take(if is_splat { 1 } else { self.count as usize });
            return bits.try_for_each(|bit| visit(context.wrapped(ty, bit.into()) as Word));
        }
        let is_float = context.kind(ty) == TermKind::FLOAT;
        hex.chunks_exact(2 * self.bytes() as usize).try_for_each(|digits| {
            let bytes = digits.chunks_exact(2).map(byte);
            let low = bytes.clone().rev().fold(0, |bits, byte| bits << 8 | u128::from(byte));
            visit(match (is_float, width) {
                (true, ..=64) => low as Word & (Word::MAX >> (64 - width)),
                (true, _) => context.float_of_bits(ty, low).word(),
                (false, ..=64) => context.wrapped(ty, low as i64) as Word,
                (false, _) => {
                    let number = BigInt::from(BigUint::from_bytes_le(&bytes.collect::<Vec<_>>()));
                    context.wide_integer_attr(ty, number).word()
                }
            })
        })
    }
}
