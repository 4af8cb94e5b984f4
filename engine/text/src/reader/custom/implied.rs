//! Reading the directives whose text leaves something out that the generic form has.

use patternc_ir::{Attr, TermKind, Type, Word};
use patternc_schema::format::Values;
use smallvec::SmallVec;

use super::op::{IN_TURN, OpReader};
use crate::Result;
use crate::formats::reading::{self, A_STRING, A_TYPE, AN_ATTRIBUTE, ANY_TYPE, Reading};
use crate::formats::terms::TypePart;

impl OpReader<'_, '_> {
    pub fn items(&mut self, slot: u8, ty: Option<&'static str>) -> Result<bool> {
        let ty = ty.map(|text| self.spelled(text, &ANY_TYPE)).transpose()?;
        let (context, mut items) = (self.reader.context, SmallVec::<[Word; 8]>::new());
        reading::separated(
            self,
            |this| this.reader.at_attribute(),
            |this| {
                let item = match ty {
                    Some(ty) => this.reader.attribute_of(Type::from_word(ty)),
                    None => this.reader.attribute(),
                };
                item.map(|item| items.push(item.word()))
            },
        )?;
        if items.is_empty() {
            return self.missed(AN_ATTRIBUTE);
        }
        self.set(slot, context.term(TermKind::ARRAY_ATTR, &[context.list(&items).word()]).word());
        Ok(true)
    }

    pub fn more_arguments(&mut self, region: u8, attributes: Option<u8>, count: Option<u8>) -> Result<()> {
        let mut dictionaries = SmallVec::<[Attr; 8]>::new();
        reading::separated(
            self,
            |this| this.reader.peek() == b'%',
            |this| {
                let argument = this.reader.argument(attributes.is_some())?;
                this.parts.arguments.push((region, IN_TURN, argument));
                dictionaries.push(argument.attributes);
                Ok(())
            },
        )?;
        if let Some(slot) = attributes {
            self.set_dictionaries(slot, &dictionaries);
        }
        if let Some(slot) = count {
            self.set(slot, dictionaries.len() as Word);
        }
        Ok(())
    }

    pub fn type_part(&mut self, group: u8, name: &str, parameter: &str) -> Result<bool> {
        let (context, at) = (self.reader.context, self.reader.loc());
        let Some(part) = TypePart::find(context, name, parameter) else {
            let message = format!("has a wrong format: `{name}` has no type or string named `{parameter}`");
            return Err(self.fault(at, message));
        };
        let word = match part.is_type {
            true if self.at_type() => self.reader.ty()?.word(),
            true => return self.missed(A_TYPE),
            false if self.reader.peek() == b'"' => context.string(self.reader.string()?).word(),
            false => return self.missed(A_STRING),
        };
        let parts = &mut *self.parts;
        parts.commitments += 1;
        parts.type_parts.retain(|other| other.0 != part.position);
        parts.type_parts.push((part.position, word));
        if parts.type_parts.len() == part.count {
            parts.type_parts.sort_unstable();
            let words: SmallVec<[Word; 8]> = parts.type_parts.drain(..).map(|part| part.1).collect();
            parts.types.push(context.term(part.kind, &words).into());
            self.end_run(Values::Operand(group), self.parts.types.len() - 1, at, false);
        }
        Ok(true)
    }

    pub fn marked(&mut self, name: &str) -> Result<()> {
        self.parts.commitments += 1;
        let unit = self.reader.context.intern(TermKind::UNIT_ATTR, &[]).into();
        self.reader.add_attribute(self.draft, name.as_bytes(), unit, self.reader.loc())
    }
}
