//! Builtin types.

use patternc_ir::cache::Switch;
use patternc_ir::fault::Fault;
use patternc_ir::{Attr, FloatFormat, List, Loc, TermKind, Type, Word};
use patternc_schema::UNSET_INT;
use smallvec::SmallVec;

use super::Reader;
use crate::Result;
use crate::lexer::{DIGIT, WORD, is, lossy, sigil_name_end, span};

pub type Words = SmallVec<[Word; 8]>;

const MAX_INTEGER_WIDTH: u64 = (1 << 24) - 1;
/// A record type that spells out all its fields can take many kilobytes, and be written on every line.
const LONGEST_CACHED: usize = 1 << 16;

impl<'a> Reader<'a> {
    #[inline]
    pub fn ty(&mut self) -> Result<Type> {
        let text = if Switch::ReadTypes.is_on() { self.likely_type_text() } else { &[] };
        match self.types.get(self.rest(), text.len()) {
            Some((ty, from)) if from <= self.loc() => {
                self.advance(text.len());
                Ok(ty)
            }
            _ => self.new_type(text),
        }
    }

    /// Whether a type starts here.
    pub fn at_type(&self) -> bool {
        let word = self.peek_word();
        matches!(self.peek(), b'!' | b'(')
            || matches!(word, b"index" | b"none" | b"complex" | b"tuple" | b"vector" | b"tensor" | b"memref")
            || integer_parts(word).is_some()
            || FloatFormat::named(word).is_some()
    }

    /// Reads `(a, b)`.
    pub fn types_in_parentheses(&mut self, mut each: impl FnMut(Type)) -> Result<()> {
        self.list(b'(', b')', |this| this.ty().map(&mut each))
    }

    /// Reads what follows `->`: one type, or any number in parentheses.
    pub fn result_types(&mut self, mut each: impl FnMut(Type)) -> Result<()> {
        if self.peek() == b'(' { self.types_in_parentheses(each) } else { self.ty().map(&mut each) }
    }

    /// Reads the `4x?x` before an element type.
    pub fn dimensions(&mut self) -> Result<Words> {
        let mut shape = Words::new();
        while self.peek() == b'?' || is(self.peek(), DIGIT) {
            shape.push(if self.eat(b'?') { UNSET_INT as Word } else { self.extent()? });
            self.expect(b'x')?;
        }
        Ok(shape)
    }

    /// A guess at the type's text, as a key for the cache. It is empty where the cache is not to be used.
    #[inline]
    fn likely_type_text(&self) -> &'a [u8] {
        let rest = self.rest();
        let name_end = if self.peek() == b'!' { sigil_name_end(rest, 0) } else { span(rest, 0, WORD) };
        if rest.get(name_end) != Some(&b'<') {
            // How deep an alias is must be counted each time.
            return if self.depth > 0 && self.peek() == b'!' { &[] } else { &rest[..name_end] };
        }
        if self.depth > 0 {
            return &[];
        }
        let (rest, mut open) = (&rest[..rest.len().min(LONGEST_CACHED)], 0);
        for (offset, &byte) in rest.iter().enumerate().skip(name_end) {
            // `<` and `>` differ in one bit.
            if byte | 2 == b'>' {
                open += if byte == b'<' { 1 } else { -i32::from(rest[offset - 1] != b'-') };
                if open == 0 {
                    return &rest[..=offset];
                }
            }
        }
        &[]
    }

    #[inline(never)]
    fn new_type(&mut self, likely_text: &'a [u8]) -> Result<Type> {
        let (from, start) = (if self.reads_fragments { Loc(0) } else { self.loc() }, self.position());
        let ty = match self.peek() {
            b'!' => self.dialect_term(true, Type::NONE)?.into(),
            b'(' => self.nested(Self::function_type)?,
            _ => self.keyword_type()?,
        };
        if self.previous_end() == start + likely_text.len() {
            self.types.insert(&self.lexer.source[start..], likely_text.len(), (ty, from));
        }
        Ok(ty)
    }

    fn function_type(&mut self) -> Result<Type> {
        let (mut inputs, mut results) = (Words::new(), Words::new());
        self.types_in_parentheses(|ty| inputs.push(ty.word()))?;
        self.expect_punctuation(b"->")?;
        self.result_types(|ty| results.push(ty.word()))?;
        Ok(self.make(TermKind::FUNCTION, &[self.words(&inputs), self.words(&results)]))
    }

    fn keyword_type(&mut self) -> Result<Type> {
        if !self.at_type() {
            return Err(self.expected("a type"));
        }
        let (at, word) = (self.loc(), self.word("a type")?);
        let inside = match word {
            b"index" => return Ok(self.make(TermKind::INDEX, &[])),
            b"none" => return Ok(self.make(TermKind::NONE, &[])),
            b"tuple" => return self.nested(Self::tuple),
            b"complex" => Self::complex,
            b"vector" => Self::vector,
            b"tensor" => Self::tensor,
            b"memref" => Self::buffer,
            _ => return self.number_type(at, word),
        };
        self.expect(b'<')?;
        let ty = self.nested(inside)?;
        self.expect(b'>')?;
        Ok(ty)
    }

    fn number_type(&self, at: Loc, word: &[u8]) -> Result<Type> {
        let Some((signedness, width)) = integer_parts(word) else {
            let width = FloatFormat::named(word).map_or(0, |format| format.width.into());
            return Ok(self.make(TermKind::FLOAT, &[self.context.string(word).word(), width]));
        };
        if width > MAX_INTEGER_WIDTH {
            return Err(Fault::new(
                at,
                format!("`{}` is wider than the limit of {MAX_INTEGER_WIDTH} bits", lossy(word)),
            ));
        }
        Ok(self.make(TermKind::INTEGER, &[width, signedness.map_or(0, |name| self.context.string(name).word())]))
    }

    fn tuple(&mut self) -> Result<Type> {
        let mut elements = Words::new();
        self.list(b'<', b'>', |this| this.ty().map(|ty| elements.push(ty.word())))?;
        Ok(self.make(TermKind::TUPLE, &[self.words(&elements)]))
    }

    fn complex(&mut self) -> Result<Type> {
        let element = self.element("a complex number", |kind| matches!(kind, TermKind::INTEGER | TermKind::FLOAT))?;
        Ok(self.make(TermKind::COMPLEX, &[element]))
    }

    fn vector(&mut self) -> Result<Type> {
        let (mut shape, mut scalable) = (Words::new(), Words::new());
        while matches!(self.peek(), b'[' | b'?' | b'0'..=b'9') {
            let (is_scalable, at) = (self.eat(b'['), self.loc());
            let extent = if self.peek() == b'?' { 0 } else { self.extent()? };
            if extent == 0 {
                return Err(Fault::new(at, "a vector's dimensions must be positive constants"));
            }
            if is_scalable {
                scalable.push(shape.len() as Word);
                self.expect(b']')?;
            }
            shape.push(extent);
            self.expect(b'x')?;
        }
        let element = self.element("a vector", may_be_scalar)?;
        Ok(self.make(TermKind::VECTOR, &[self.words(&shape), element, self.words(&scalable)]))
    }

    fn tensor(&mut self) -> Result<Type> {
        let shape = self.shape()?;
        let element = self
            .element("a tensor", |kind| may_be_scalar(kind) || matches!(kind, TermKind::COMPLEX | TermKind::VECTOR))?;
        let Some(shape) = shape else {
            if self.peek() == b',' {
                return Err(self.fault("an unranked tensor cannot have an encoding"));
            }
            return Ok(self.make(TermKind::UNRANKED_TENSOR, &[element]));
        };
        let encoding = if self.eat(b',') && self.peek() != b'>' { self.attribute()? } else { Attr::NONE };
        Ok(self.make(TermKind::TENSOR, &[self.words(&shape), element, encoding.word()]))
    }

    fn buffer(&mut self) -> Result<Type> {
        let shape = self.shape()?;
        let element = self.element("a memref", |kind| {
            may_be_scalar(kind)
                || matches!(kind, TermKind::COMPLEX | TermKind::VECTOR | TermKind::MEMREF | TermKind::UNRANKED_MEMREF)
        })?;
        let (mut layout, mut space) = (Attr::NONE, Attr::NONE);
        while self.eat(b',') {
            let (at, attribute) = (self.loc(), self.attribute()?);
            let kind = self.context.kind(attribute);
            if space.is_some() {
                return Err(Fault::new(at, "nothing may follow a memref's memory space"));
            }
            // Whether a dialect's attribute is a layout shows only in that a memory space follows it.
            if matches!(kind, TermKind::AFFINE_MAP | TermKind::STRIDED) || (is_dialect(kind) && self.peek() == b',') {
                self.check_layout(at, attribute, layout, shape.as_deref())?;
                layout = attribute;
            } else if is_dialect(kind)
                || matches!(kind, TermKind::INTEGER_ATTR | TermKind::STRING_ATTR | TermKind::DICTIONARY)
            {
                space = attribute;
            } else {
                let shown = self.context.show(attribute);
                return Err(Fault::new(at, format!("`{shown}` is neither a layout nor a memory space")));
            }
        }
        Ok(match shape {
            Some(shape) => self.make(TermKind::MEMREF, &[self.words(&shape), element, layout.word(), space.word()]),
            None => self.make(TermKind::UNRANKED_MEMREF, &[element, space.word()]),
        })
    }

    fn check_layout(&self, at: Loc, layout: Attr, earlier: Attr, shape: Option<&[Word]>) -> Result<()> {
        let Some(shape) = shape else { return Err(Fault::new(at, "an unranked memref cannot have a layout")) };
        if earlier.is_some() {
            return Err(Fault::new(at, "a memref can have only one layout"));
        }
        let rank = match (self.context.kind(layout), self.context.words(layout)) {
            (TermKind::AFFINE_MAP, &[dims, ..]) => dims as usize,
            (TermKind::STRIDED, &[strides, _]) => self.context.words(List::from_word(strides)).len(),
            _ => shape.len(),
        };
        if rank != shape.len() {
            let message = format!("this layout is for rank {rank}, but the memref has rank {}", shape.len());
            return Err(Fault::new(at, message));
        }
        Ok(())
    }

    /// `None` is for `*x`.
    fn shape(&mut self) -> Result<Option<Words>> {
        if self.eat(b'*') { self.expect(b'x').map(|()| None) } else { self.dimensions().map(Some) }
    }

    /// Always decimal, for `0xf32` is a zero and an element type.
    fn extent(&mut self) -> Result<Word> {
        let digits = &self.rest()[..span(self.rest(), 0, DIGIT)];
        if digits.is_empty() {
            return Err(self.expected("a dimension"));
        }
        let extent = decimal(digits);
        if extent > i64::MAX as u64 {
            return Err(self.fault(format!("the dimension {} does not fit in 64 bits", lossy(digits))));
        }
        self.advance(digits.len());
        Ok(extent)
    }

    fn element(&mut self, holder: &str, is_allowed: fn(TermKind) -> bool) -> Result<Word> {
        let (at, ty) = (self.loc(), self.ty()?);
        if !is_allowed(self.context.kind(ty)) {
            return Err(Fault::new(at, format!("`{}` cannot be the element type of {holder}", self.context.show(ty))));
        }
        Ok(ty.word())
    }

    pub(super) fn make<T: From<patternc_ir::Term>>(&self, kind: TermKind, words: &[Word]) -> T {
        self.context.term(kind, words).into()
    }

    pub(super) fn words(&self, items: &[Word]) -> Word {
        self.context.list(items).word()
    }
}

/// Whether the type or attribute belongs to a dialect, declared or not.
pub fn is_dialect(kind: TermKind) -> bool {
    matches!(kind, TermKind::OPAQUE_TYPE | TermKind::OPAQUE_ATTR) || kind.0 as usize >= TermKind::BUILTIN_NAMES.len()
}

/// The value of decimal digits, or `u64::MAX` if it is more.
pub fn decimal(digits: &[u8]) -> u64 {
    digits.iter().fold(0, |value, &digit| value.saturating_mul(10).saturating_add((digit - b'0').into()))
}

/// A dialect's type may be one: only its dialect could tell.
fn may_be_scalar(kind: TermKind) -> bool {
    matches!(kind, TermKind::INTEGER | TermKind::INDEX | TermKind::FLOAT) || is_dialect(kind)
}

fn integer_parts(word: &[u8]) -> Option<(Option<&'static str>, u64)> {
    let (signedness, digits) = match word {
        [b'i', digits @ ..] => (None, digits),
        [b's', b'i', digits @ ..] => (Some("signed"), digits),
        [b'u', b'i', digits @ ..] => (Some("unsigned"), digits),
        _ => return None,
    };
    (!digits.is_empty() && digits.iter().all(u8::is_ascii_digit)).then(|| (signedness, decimal(digits)))
}
