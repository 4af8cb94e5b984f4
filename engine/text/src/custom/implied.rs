//! The directives whose text leaves something out that the generic form has. Each is read, and then printed.

use patternc_ir::{Attr, Context, List, Str, TermKind, Type, Value, Word};
use patternc_schema::format::{Spelling, Values};
use patternc_schema::{ParameterKind, Scalar};
use smallvec::SmallVec;

use super::print_op::OpPrinter;
use super::printing::Printing;
use super::read_op::{IN_TURN, OpReader};
use super::reading::{self, A_STRING, A_TYPE, AN_ATTRIBUTE, ANY_TYPE, Reading};
use crate::Result;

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

impl<'a> OpPrinter<'_, 'a> {
    pub fn items(&mut self, array: Attr, spelling: Spelling) -> bool {
        let context = self.printer.context;
        let Some([list]) = context.parameters(array, TermKind::ARRAY_ATTR) else { return false };
        let items = context.words(List::from_word(list)).iter().map(|&item| Attr::from_word(item));
        let Spelling::Items(Some(ty)) = spelling else {
            self.list(items, |printer, item| printer.attribute(item));
            return list != List::EMPTY.word();
        };
        for (i, item) in items.enumerate() {
            self.printer.write(if i > 0 { "," } else { "" });
            self.space();
            if !self.untyped(item, Spelling::Untyped(ty)) {
                return false;
            }
        }
        list != List::EMPTY.word()
    }

    pub fn argument(&mut self, region: u8, position: u16, ty: Option<Scalar>) -> Option<()> {
        let argument = *self.count_arguments(region).get(usize::from(position))?;
        self.done.unnamed = self.done.unnamed.checked_sub(1)?;
        self.space();
        self.printer.value(argument);
        ty.is_none_or(|scalar| self.is_scalar(self.body.type_of(argument), scalar)).then_some(())
    }

    /// The entry block's arguments, for a directive that names only some of them.
    fn count_arguments(&mut self, region: u8) -> &'a [Value] {
        let (is_first, all) = (self.done.named >> region & 1 == 0, self.name_arguments(region));
        self.done.unnamed += if is_first { all.len() as u32 } else { 0 };
        all
    }

    pub fn more_arguments(&mut self, region: u8, attributes: Option<u8>, count: Option<u8>) -> Option<()> {
        let (all, left) = (self.count_arguments(region), self.done.unnamed as usize);
        let count = count.map_or(Some(left), |slot| self.take(slot).map(|count| count as usize))?;
        let arguments = all.get(all.len().checked_sub(left)?..)?.get(..count)?;
        let dictionaries = attributes.map_or(&[][..], |slot| self.dictionaries(slot, count));
        self.done.unnamed -= count as u32;
        self.list(arguments.iter().enumerate(), |printer, (i, &argument)| {
            printer.argument(argument, dictionaries.get(i).map_or(Attr::NONE, |&word| Attr::from_word(word)));
        });
        Some(())
    }

    pub fn type_part(&mut self, group: u8, name: &str, parameter: &str) -> Option<()> {
        let (context, ty) = (self.printer.context, self.body.type_of(*self.group(group).first()?));
        let part = TypePart::find(context, name, parameter).filter(|part| part.kind == context.kind(ty))?;
        let word = Some(context.words(ty)[part.position]).filter(|&word| word != 0)?;
        self.note_types(Values::Operand(group));
        self.space();
        match part.is_type {
            true => self.printer.ty(Type::from_word(word)),
            false => self.printer.string(context.text(Str::from_word(word))),
        }
        Some(())
    }

    pub fn marked(&mut self, name: &str) -> bool {
        let context = self.printer.context;
        self.done.mark = context.string(name);
        let mut entries = context.entries(self.body.attributes(self.op));
        entries.any(|(name, value)| name == self.done.mark && context.kind(value) == TermKind::UNIT_ATTR)
    }

    /// The undeclared attributes that are left for the dictionary.
    pub fn unmarked_attributes(&self) -> Attr {
        let (context, all) = (self.printer.context, self.body.attributes(self.op));
        if self.done.mark.is_none() {
            return all;
        }
        context.dictionary(&mut context.entries(all).filter(|entry| entry.0 != self.done.mark).collect())
    }
}

/// A parameter of a declared type that holds a type, or else a string.
struct TypePart {
    kind: TermKind,
    position: usize,
    /// How many parameters the type has.
    count: usize,
    is_type: bool,
}

impl TypePart {
    fn find(context: &Context, name: &str, parameter: &str) -> Option<Self> {
        let kind = context.registry.term_named(true, name.as_bytes())?;
        let all = context.registry.term(kind)?.def.parameters;
        let position = all.iter().position(|each| each.name == parameter && !each.list)?;
        let is_type = all[position].kind == ParameterKind::Type;
        let fits = is_type || all[position].kind == ParameterKind::String;
        fits.then_some(Self { kind, position, count: all.len(), is_type })
    }
}
