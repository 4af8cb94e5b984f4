//! Printing the directives whose text leaves something out that the generic form has.

use patternc_ir::{Attr, List, Str, TermKind, Type, Value};
use patternc_schema::Scalar;
use patternc_schema::format::{Spelling, Values};

use super::op::OpPrinter;
use crate::formats::printing::Printing;
use crate::formats::terms::TypePart;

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
