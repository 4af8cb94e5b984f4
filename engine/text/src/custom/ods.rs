//! Stripped types and attributes, and dictionaries with a place of their own. Each is read, and then printed.

use patternc_schema::{AttributeKind, EnumDef, EnumStorage};
use smallvec::SmallVec;

use super::print_op::OpPrinter;
use super::printing::{Before, Printing};
use super::read_op::OpReader;
use super::reading::{self, AN_ATTRIBUTE, Expected, Reading};
use super::terms::read_term;
use crate::reader::Reader;
use crate::slots::write_cases;
use crate::spell::{write_term, write_word_or_string};
use crate::{Result, decode_attribute};
use patternc_ir::fault::Fault;
use patternc_ir::{Attr, Context, List, Term, TermKind, Word};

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

/// An alias stays whole, and so does a term that is nothing but its name.
pub fn write_stripped(context: &Context, term: Term, name: &str, out: &mut Vec<u8>) {
    let start = out.len();
    write_term(context, term, out);
    let is_declared = context.registry.term(context.kind(term)).is_some_and(|info| info.def.name == name);
    if is_declared && out[start + 1..].strip_prefix(name.as_bytes()).is_some_and(|rest| !rest.is_empty()) {
        out.drain(start..=start + name.len());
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

impl OpPrinter<'_, '_> {
    pub fn bracketed(&mut self, kind: &AttributeKind, word: Word) {
        let printer = &mut *self.printer;
        if let AttributeKind::Enum(def @ EnumDef { .. }) = kind {
            printer.byte(b'<');
            write_cases(def, word as i64, &mut printer.out);
            printer.byte(b'>');
        } else {
            printer.byte(b'[');
            printer.commas(printer.context.words(List::from_word(word)), |printer, &n| printer.integer(n as i64));
            printer.byte(b']');
        }
    }

    pub fn keyed(&mut self, keys: &[(&str, u8)]) {
        self.space();
        self.printer.byte(b'{');
        let start = self.printer.out.len();
        for &(key, slot) in keys {
            let (Some(word), kind) = (self.take(slot), &self.def.slot(slot).kind) else { continue };
            self.printer.write(if self.printer.out.len() > start { ", " } else { "" });
            write_word_or_string(key.as_bytes(), &mut self.printer.out);
            if *kind != AttributeKind::Unit {
                self.printer.write(" = ");
                self.printer.slot(kind, word);
            }
        }
        self.printer.byte(b'}');
    }

    pub fn properties(&mut self, later: u64) {
        let (left, before) =
            (self.slots.mask & !self.done.attributes & !later, if self.before == Before::Tight { "<" } else { " <" });
        self.done.attributes |= left;
        if self.printer.op_dictionary(self.op, left, Attr::NONE, false, before) {
            self.printer.byte(b'>');
            self.before = Before::Loose;
        }
    }
}
