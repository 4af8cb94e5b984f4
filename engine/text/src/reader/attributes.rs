//! Builtin attributes.

use patternc_ir::fault::Fault;
use patternc_ir::{Attr, Loc, Str, TermKind, Type, Word};
use patternc_schema::{LEAST_INT, UNSET_INT};
use smallvec::SmallVec;

use super::Reader;
use super::types::Words;
use crate::Result;
use crate::lexer::lossy;
use crate::numbers::NumberForm;

/// A dictionary's entry, and where its name is.
pub type DictionaryEntry = (Str, Attr, Loc);

impl Reader<'_> {
    #[inline]
    pub fn attribute(&mut self) -> Result<Attr> {
        self.attribute_of(Type::NONE)
    }

    /// Reads an attribute whose type is implied, so that no `: type` follows it. `Type::NONE` implies nothing.
    #[inline]
    pub fn attribute_of(&mut self, implied: Type) -> Result<Attr> {
        if self.at_number() {
            return self.number_attribute(implied);
        }
        let attribute = self.unnoted_attribute(implied)?;
        if self.context.kind(attribute) == TermKind::LOCATION {
            self.found.may_name_locations.insert(attribute.into());
        }
        Ok(attribute)
    }

    /// Whether an attribute starts here. Types are attributes too.
    pub fn at_attribute(&self) -> bool {
        const KEYWORDS: [&str; 12] = [
            "affine_map",
            "affine_set",
            "array",
            "dense",
            "dense_resource",
            "distinct",
            "false",
            "loc",
            "sparse",
            "strided",
            "true",
            "unit",
        ];
        matches!(self.peek(), b'"' | b'[' | b'{' | b'@' | b'#')
            || self.at_number()
            || KEYWORDS.iter().any(|keyword| self.at_keyword(keyword.as_bytes()))
            || self.at_type()
            || self.reads_old && self.at_old_attribute()
    }

    /// Reads `{name = value, ...}`.
    pub fn dictionary(&mut self) -> Result<Attr> {
        let mut entries = SmallVec::<[DictionaryEntry; 8]>::new();
        self.nested(|this| {
            this.entries(|this, name, value, at| {
                entries.push((this.context.string(name), value, at));
                Ok(())
            })
        })?;
        self.make_dictionary(&mut entries)
    }

    /// Reads `{name = value, ...}` an entry at a time. The caller must refuse a name that comes twice.
    pub fn entries(&mut self, mut each: impl FnMut(&mut Self, &[u8], Attr, Loc) -> Result<()>) -> Result<()> {
        self.list(b'{', b'}', |this| {
            let (at, name) = (this.loc(), this.word_or_string("an attribute's name")?);
            if name.is_empty() {
                return Err(Fault::new(at, "an attribute's name cannot be empty"));
            }
            let value = if this.eat(b'=') { this.attribute()? } else { this.make(TermKind::UNIT_ATTR, &[]) };
            each(this, &name, value, at)
        })
    }

    /// Refuses a name that comes twice.
    pub fn make_dictionary(&self, entries: &mut [DictionaryEntry]) -> Result<Attr> {
        entries.sort_unstable_by_key(|entry| (self.context.text(entry.0), entry.2));
        if let Some(pair) = entries.windows(2).filter(|pair| pair[0].0 == pair[1].0).min_by_key(|pair| pair[1].2) {
            return Err(given_twice(self.context.text(pair[1].0), pair[1].2).related(pair[0].2, "first given here"));
        }
        let (names, values): (Words, Words) = entries.iter().map(|entry| (entry.0.word(), entry.1.word())).unzip();
        Ok(self.context.intern(TermKind::DICTIONARY, &[self.words(&names), self.words(&values)]).into())
    }

    /// Reads `@a` or `@a::@b`.
    pub fn symbol_reference(&mut self) -> Result<Attr> {
        let mut path = Words::new();
        loop {
            let name = self.symbol_name()?;
            path.push(self.context.string(name).word());
            let end = self.mark();
            if !(self.eat(b':') && self.eat(b':')) {
                self.reset(end);
                return Ok(self.make(TermKind::SYMBOL_REF, &[self.words(&path)]));
            }
        }
    }

    /// [`Reader::attribute_of`] without noting a location as one that must be printed.
    pub(super) fn unnoted_attribute(&mut self, implied: Type) -> Result<Attr> {
        match self.peek() {
            b'"' => {
                let value = self.string()?;
                let ty = self.attribute_type(implied)?;
                let ty = if self.context.kind(ty) == TermKind::NONE { Type::NONE } else { ty };
                Ok(self.make(TermKind::STRING_ATTR, &[self.context.string(value).word(), ty.word()]))
            }
            b'[' => self.nested(Self::array),
            b'{' => self.dictionary(),
            b'@' => self.symbol_reference(),
            b'#' => self.dialect_term(false, implied).map(Attr::from),
            _ if self.at_number() => self.number_attribute(implied),
            _ => self.keyword_attribute(implied),
        }
    }

    /// The implied type, or else that of a `: type` if one follows.
    #[inline]
    pub(super) fn attribute_type(&mut self, implied: Type) -> Result<Type> {
        if implied.is_none() && self.eat(b':') { self.ty() } else { Ok(implied) }
    }

    fn number_attribute(&mut self, implied: Type) -> Result<Attr> {
        let number = self.number()?;
        let ty = match self.attribute_type(implied)?.some() {
            Some(ty) => ty,
            None if number.form == NumberForm::Float => {
                self.make(TermKind::FLOAT, &[self.context.string("f64").word(), 64])
            }
            None => self.context.integer_type(64),
        };
        number.attribute(self.context, ty)
    }

    fn keyword_attribute(&mut self, implied: Type) -> Result<Attr> {
        let (start, word) = (self.mark(), self.peek_word());
        self.advance(word.len());
        match word {
            b"true" | b"false" => Ok(self.context.integer_attr(self.context.integer_type(1), (word == b"true").into())),
            b"unit" => Ok(self.make(TermKind::UNIT_ATTR, &[])),
            b"array" => self.nested(Self::dense_array),
            b"dense" => self.nested(|this| this.elements(TermKind::DENSE, implied)),
            b"sparse" => self.nested(|this| this.elements(TermKind::SPARSE, implied)),
            b"dense_resource" => self.nested(|this| this.elements(TermKind::DENSE_RESOURCE, implied)),
            b"affine_map" => self.affine_map(),
            b"affine_set" => self.integer_set(),
            b"strided" => self.strided(),
            b"distinct" => self.nested(Self::distinct),
            b"loc" => self.location_in_parentheses(),
            _ => {
                if self.reads_old
                    && let Some(old) = self.old_term(false, &[b"builtin.", word].concat())
                {
                    return Ok(old.into());
                }
                self.reset(start);
                if !self.at_type() {
                    return Err(self.expected("an attribute"));
                }
                let ty = self.ty()?;
                Ok(self.make(TermKind::TYPE_ATTR, &[ty.word()]))
            }
        }
    }

    fn array(&mut self) -> Result<Attr> {
        let mut elements = Words::new();
        self.list(b'[', b']', |this| this.attribute().map(|element| elements.push(element.word())))?;
        Ok(self.make(TermKind::ARRAY_ATTR, &[self.words(&elements)]))
    }

    fn strided(&mut self) -> Result<Attr> {
        let (mut strides, mut offset) = (Words::new(), 0);
        self.expect(b'<')?;
        self.list(b'[', b']', |this| this.stride().map(|stride| strides.push(stride)))?;
        if self.eat(b',') {
            self.expect_keyword(b"offset")?;
            self.expect(b':')?;
            offset = self.stride()?;
        }
        self.expect(b'>')?;
        Ok(self.make(TermKind::STRIDED, &[self.words(&strides), offset]))
    }

    fn stride(&mut self) -> Result<Word> {
        self.number_or_unset("a stride or an offset")
    }

    /// The least integer is refused, since its bits mean `?`. So is the number that a rule would take for it.
    pub(super) fn number_or_unset(&mut self, what: &str) -> Result<Word> {
        let at = self.loc();
        if self.eat(b'?') {
            return Ok(UNSET_INT as Word);
        }
        match self.integer()? {
            value @ (UNSET_INT | LEAST_INT) => Err(Fault::new(at, format!("{value} is out of range for {what}"))),
            value => Ok(value as Word),
        }
    }

    fn distinct(&mut self) -> Result<Attr> {
        self.expect(b'[')?;
        let (at, id) = (self.loc(), self.integer()?);
        let id = u64::try_from(id).map_err(|_| Fault::new(at, "a distinct attribute's number cannot be negative"))?;
        self.expect(b']')?;
        self.expect(b'<')?;
        let value = if self.peek() == b'>' { self.make(TermKind::UNIT_ATTR, &[]) } else { self.attribute()? };
        self.expect(b'>')?;
        let (first, first_at) = *self.found.distinct.entry(id).or_insert((value, at));
        if !self.context.same_attribute(first, value) {
            let message = format!("`distinct[{id}]` already holds `{}`", self.context.show(first));
            return Err(Fault::new(at, message).related(first_at, "first written here"));
        }
        Ok(self.make(TermKind::DISTINCT, &[id, value.word()]))
    }
}

#[cold]
pub fn given_twice(name: &[u8], at: Loc) -> Box<Fault> {
    Fault::new(at, format!("the attribute `{}` is given twice", lossy(name)))
}
