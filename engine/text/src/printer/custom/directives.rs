//! Printing the directives that stand for several parts of an op at once. `None` means that one cannot be printed.

use std::borrow::Cow;

use memchr::memmem;
use patternc_ir::{Attr, Block, List, TermKind, Type, Value, Word};
use patternc_schema::Arity;
use patternc_schema::format::{DeclaredFunction, OpItem, SignatureAttributes, Values};

use super::op::OpPrinter;
use crate::dense::dense_integers;
use crate::formats::printing::{Before, Printing};
use crate::formats::vector_of;
use crate::printer::Printer;
use crate::spell;

impl<'a> OpPrinter<'_, 'a> {
    pub fn directive(&mut self, item: &OpItem) -> Option<()> {
        match *item {
            OpItem::FunctionalType { inputs, results, attributes, callee } => {
                callee.map_or(Some(()), |group| self.callee(group, results))?;
                self.functional_type(inputs, results, attributes)
            }
            OpItem::Successor(position) => {
                self.successors(position, |this, i| if i == 0 { this.space() } else { this.printer.write(", ") })?
            }
            OpItem::Arguments { region, bound } => {
                let arguments = self.name_arguments(region);
                let own = arguments.len().checked_sub(bound.map_or(0, |group| self.group(group).len()))?;
                self.list(&arguments[..own], |printer, &value| printer.value(value));
            }
            OpItem::Bindings { region, group } => {
                let (arguments, operands) = (self.name_arguments(region), self.take_operands(group));
                let bound = &arguments[arguments.len().checked_sub(operands.len())?..];
                self.list(bound.iter().zip(operands), |printer, (&argument, &operand)| {
                    printer.value(argument);
                    printer.write(" = ");
                    printer.value(operand);
                });
            }
            OpItem::Signature { slot, attributes, region, declared } => {
                self.signature(slot, attributes, region, declared)?
            }
            OpItem::Mixed { group, slot, marker } => {
                let (numbers, operands) = (self.take_numbers(slot)?, self.take_operands(group));
                require(numbers.iter().filter(|&&number| number == marker as Word).count() == operands.len())?;
                let mut operands = operands.iter();
                self.list(numbers, |printer, &number| match (number == marker as Word).then(|| operands.next()) {
                    Some(Some(&operand)) => printer.value(operand),
                    _ => printer.integer(number as i64),
                });
            }
            OpItem::Cases { slot, successor, flag } => self.switch_cases(slot, successor, flag)?,
            OpItem::Argument { region, position, ty } => self.argument(region, position, ty)?,
            _ => return self.list_directive(item),
        }
        Some(())
    }

    /// Prints what the attribute has in the place of each `...`, with commas between.
    pub fn template(&mut self, attr: Attr, template: &str) -> bool {
        let context = self.printer.context;
        let mut pieces = template.split("...").map(str::as_bytes);
        let (first, last) =
            (pieces.next().unwrap_or_default(), template.rsplit("...").next().unwrap_or_default().as_bytes());
        let text = match context.text(attr) {
            text if text.starts_with(first) => Cow::Borrowed(text),
            _ => Cow::Owned(spell(context, attr.into())),
        };
        let Some(mut rest) = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last)) else { return false };
        for piece in pieces.take(template.matches("...").count() - 1) {
            let Some(end) = memmem::find(rest, piece) else { return false };
            self.printer.write(&rest[..end]);
            self.printer.write(", ");
            rest = &rest[end + piece.len()..];
        }
        self.printer.write(rest);
        true
    }

    pub fn name_arguments(&mut self, region: u8) -> &'a [Value] {
        self.done.named |= 1 << region;
        self.body.arguments(self.entry(region))
    }

    fn entry(&self, region: u8) -> Block {
        self.body.entry(self.regions(region).first().copied().unwrap_or_default())
    }

    /// Prints a group of successors with their operands. `before` is told the position of each.
    fn successors(&mut self, position: u8, mut before: impl FnMut(&mut Self, usize)) -> Option<()> {
        let (def, all) = (&self.def.successors[usize::from(position)], self.body.successors(self.op));
        let end = if def.arity == Arity::Variadic { all.len() } else { usize::from(position) + 1 };
        let blocks = all.get(position.into()..end)?;
        let mut operands = def.operands.map_or(&[][..], |group| {
            self.note_types(Values::Operand(group));
            self.take_operands(group)
        });
        let sizes = match def.sizes {
            Some(slot) => Some(self.take_numbers(slot).filter(|sizes| sizes.len() == blocks.len())?),
            None => None,
        };
        for (i, &block) in blocks.iter().enumerate() {
            let own;
            (own, operands) = operands.split_at_checked(sizes.map_or(operands.len(), |sizes| sizes[i] as usize))?;
            before(self, i);
            self.printer.block_name(block);
            if !own.is_empty() {
                typed_operands(self.printer, own);
            }
            self.before = Before::Word;
        }
        self.done.successors += blocks.len() as u32;
        require(operands.is_empty())
    }

    fn switch_cases(&mut self, slot: u8, successor: u8, flag: u8) -> Option<()> {
        let context = self.printer.context;
        let count = self.body.successors(self.op).len().checked_sub(successor.into())?;
        let mut values = Vec::new();
        if count > 0 {
            let (attr, ty) = (Attr::from_word(self.take(slot)?), self.body.type_of(*self.group(flag).first()?));
            let [_, listed] = context.parameters(attr, TermKind::DENSE)?;
            require(listed == vector_of(context, count, ty).word())?;
            values = dense_integers(context, attr)?;
        }
        self.successors(successor, |this, i| {
            this.printer.write(if i > 0 { "," } else { "" });
            this.printer.new_line(1);
            this.printer.integer(values[i]);
            this.printer.write(": ");
        })
    }

    fn functional_type(&mut self, inputs: Values, results: Values, slots: Option<SignatureAttributes>) {
        self.note_types(inputs);
        self.note_types(results);
        let (inputs, results) = (self.types_of(inputs), self.types_of(results));
        let dictionaries = slots.map_or(&[][..], |slots| self.dictionaries(slots.arguments, inputs.len()));
        self.space();
        attributed_types(self.printer, inputs, dictionaries);
        self.result_types(results, slots.map(|slots| slots.results));
    }

    fn result_types(&mut self, types: impl ExactSizeIterator<Item = Type> + Clone, slot: Option<u8>) {
        self.printer.write(" -> ");
        match slot.map_or(&[][..], |slot| self.dictionaries(slot, types.len())) {
            [] => self.printer.result_types(types),
            dictionaries => attributed_types(self.printer, types, dictionaries),
        }
    }

    /// A dictionary for each of so many types. There are none unless a reader would make the same attribute of them.
    pub fn dictionaries(&mut self, slot: u8, count: usize) -> &'a [Word] {
        let context = self.printer.context;
        let array = self.value_of(slot).map(Attr::from_word);
        let Some([list]) = array.and_then(|array| context.parameters(array, TermKind::ARRAY_ATTR)) else { return &[] };
        let all = context.words(List::from_word(list));
        let each = || all.iter().map(|&word| Attr::from_word(word));
        let fits = all.len() == count
            && each().all(|attr| context.kind(attr) == TermKind::DICTIONARY)
            && each().any(|attr| context.entries(attr).next().is_some());
        self.done.attributes |= u64::from(fits) << slot;
        if fits { all } else { &[] }
    }

    fn signature(
        &mut self,
        slot: u8,
        slots: SignatureAttributes,
        region: u8,
        declared: Option<DeclaredFunction>,
    ) -> Option<()> {
        let (context, body) = (self.printer.context, self.body);
        let ty = Type::from_word(self.take(slot)?);
        let name_of = |ty| context.registry.term(context.kind(Type::from_word(ty))).map(|info| info.def.name);
        let items = |list| context.words(List::from_word(list));
        let (inputs, results, is_variadic) = match (declared, context.words(ty)) {
            (None, &[inputs, results]) if context.kind(ty) == TermKind::FUNCTION => {
                (items(inputs), items(results), false)
            }
            (Some(declared), words @ &[result, inputs, is_variadic]) if name_of(ty.word()) == Some(declared.name) => {
                (items(inputs), &words[..usize::from(name_of(result) != Some(declared.void))], is_variadic != 0)
            }
            _ => return None,
        };
        let (dictionaries, has_body) = (self.dictionaries(slots.arguments, inputs.len()), self.entry(region).is_some());
        let arguments = self.name_arguments(region);
        let types = arguments.iter().take(inputs.len()).map(|&value| body.type_of(value).word());
        require(!has_body || types.eq(inputs.iter().copied()))?;
        self.done.unnamed = arguments.len().saturating_sub(inputs.len()) as u32;

        self.printer.byte(b'(');
        self.printer.commas(inputs.iter().enumerate(), |printer, (i, &ty)| {
            let dictionary = dictionaries.get(i).map_or(Attr::NONE, |&word| Attr::from_word(word));
            match arguments.get(i) {
                Some(&argument) => printer.argument(argument, dictionary),
                None => attributed_type(printer, Type::from_word(ty), dictionary),
            }
        });
        if is_variadic {
            self.printer.write(if inputs.is_empty() { "..." } else { ", ..." });
        }
        self.printer.byte(b')');
        if !results.is_empty() {
            self.result_types(results.iter().map(|&ty| Type::from_word(ty)), Some(slots.results));
        }
        self.before = Before::Word;
        Some(())
    }
}

pub fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

/// `(%a, %b : t, u)`, or `()`.
pub fn typed_operands(printer: &mut Printer, operands: &[Value]) {
    printer.byte(b'(');
    printer.values(operands);
    printer.write(if operands.is_empty() { "" } else { " : " });
    printer.types_of(operands.iter().copied());
    printer.byte(b')');
}

#[inline]
fn attributed_types(printer: &mut Printer, types: impl Iterator<Item = Type>, dictionaries: &[Word]) {
    printer.byte(b'(');
    printer.commas(types.enumerate(), |printer, (i, ty)| {
        attributed_type(printer, ty, dictionaries.get(i).map_or(Attr::NONE, |&word| Attr::from_word(word)));
    });
    printer.byte(b')');
}

#[inline]
fn attributed_type(printer: &mut Printer, ty: Type, dictionary: Attr) {
    printer.ty(ty);
    if dictionary.is_some() && printer.context.entries(dictionary).next().is_some() {
        printer.byte(b' ');
        printer.dictionary(dictionary);
    }
}
