//! Reading stripped types and attributes, and dictionaries with a place of their own.

use patternc_ir::fault::Fault;
use patternc_ir::{Attr, Term, TermKind, Word};
use patternc_schema::{AttributeKind, EnumStorage};
use smallvec::SmallVec;

use super::op::OpReader;
use super::terms::read_term;
use crate::Result;
use crate::formats::reading::{self, AN_ATTRIBUTE, Expected, Reading};
use crate::reader::Reader;
use crate::slots::decode_attribute;

/// Reads a term of that declaration, with or without its name. If none starts here, the cursor stays where it is.
pub fn read_stripped(reader: &mut Reader, is_type: bool, name: &str) -> Result<Option<Term>> {
    match (reader.peek(), is_type) {
        (b'!', true) => return reader.ty().map(|ty| Some(ty.into())),
        (b'#', false) => return reader.attribute().map(|attribute| Some(attribute.into())),
        _ => {}
    }
    let kind = reader.context.registry.term_named(is_type, name.as_bytes());
    let kind = kind.ok_or_else(|| reader.fault(format!("a format names `{name}`, which is not declared")))?;
    let (start, position, is_certain) = (reader.mark(), reader.position(), reader.peek() == b'<');
    match reader.nested(|reader| read_term(reader, kind)) {
        Ok(term) if reader.position() > position => Ok(Some(term)),
        Err(fault) if is_certain => Err(fault),
        _ => {
            reader.reset(start);
            Ok(None)
        }
    }
}

impl OpReader<'_, '_> {
    /// An attribute as the generic form has it.
    pub fn qualified(&mut self, slot: u8) -> Result<bool> {
        if !self.reader.at_attribute() {
            return self.missed(AN_ATTRIBUTE);
        }
        let (start, at) = (self.reader.mark(), self.reader.loc());
        let attribute = match self.def.slot(slot).kind {
            AttributeKind::Enum(_) if self.reader.peek() == b'#' => self.reader.untyped_dialect_term(false)?.into(),
            _ => self.reader.attribute()?,
        };
        match self.decoded(slot, attribute) {
            Ok(word) => self.set(slot, word),
            Err(message) => {
                let outcome = self.refused(Fault::new(at, message));
                self.reader.reset(start);
                return outcome;
            }
        }
        Ok(true)
    }

    pub fn bracketed(&mut self, slot: u8) -> Result<bool> {
        let word = match (&self.def.slot(slot).kind, self.reader.peek()) {
            (&AttributeKind::Ints(scalar), b'[') => {
                let mut numbers = SmallVec::<[Word; 8]>::new();
                self.reader.advance(1);
                let each = |this: &mut Self| this.integer(scalar).map(|number| numbers.push(number));
                reading::separated(self, |this| this.reader.at_number(), each)?;
                self.reader.expect(b']')?;
                self.reader.context.list(&numbers).word()
            }
            (AttributeKind::Ints(_), _) => return self.missed(Expected::Literal("[")),
            (AttributeKind::Enum(def), b'<') => {
                self.reader.advance(1);
                let is_barred = matches!(def.storage, EnumStorage::Text { after, .. } if after.starts_with('|'));
                let Some(value) = self.cases(def, if is_barred { "|" } else { "," })? else {
                    return self.missed(Expected::Case(def));
                };
                self.reader.expect(b'>').map(|()| value as Word)?
            }
            (_, b'#') => return self.qualified(slot),
            _ => return self.missed(Expected::Literal("<")),
        };
        self.set(slot, word);
        Ok(true)
    }

    pub fn keyed(&mut self, keys: &[(&str, u8)]) -> Result<bool> {
        let (context, start, at) = (self.reader.context, self.reader.mark(), self.reader.loc());
        let dictionary = if matches!(self.reader.peek(), b'{' | b'#') { self.reader.attribute()? } else { Attr::NONE };
        if context.kind(dictionary) != TermKind::DICTIONARY {
            self.reader.reset(start);
            return self.missed(Expected::Literal("{"));
        }
        self.parts.commitments += 1;
        for (name, value) in context.entries(dictionary) {
            match keys.iter().find(|key| key.0.as_bytes() == context.text(name)) {
                Some(&(_, slot)) => self.set(slot, self.decoded(slot, value).map_err(|why| Fault::new(at, why))?),
                None => self.reader.add_attribute(self.draft, context.text(name), value, at)?,
            }
        }
        Ok(true)
    }

    fn decoded(&self, slot: u8, attribute: Attr) -> std::result::Result<Word, String> {
        let def = self.def.slot(slot);
        decode_attribute(self.reader.context, &def.kind, attribute)
            .map_err(|why| format!("the attribute `{}` of `{}` {why}", def.written_name(), self.def.name))
    }
}
