//! Printing the directives that stand for several parts of an op at once. `None` means that one cannot be printed.

use std::borrow::Cow;

use memchr::memmem;
use patternc_ir::{Attr, Block, List, Str, TermKind, Type, Value, Word};
use patternc_schema::format::{DeclaredFunction, OpItem, SignatureAttributes, Values};
use patternc_schema::{Arity, Scalar};

use super::print_op::OpPrinter;
use super::printing::{Before, Printing};
use crate::elements::shape_and_element;
use crate::printer::Printer;
use crate::{dense_integers, spell};

impl<'a> OpPrinter<'_, 'a> {
    pub fn directive(&mut self, item: &OpItem) -> Option<()> {
        let (context, body) = (self.printer.context, self.body);
        match *item {
            OpItem::FunctionalType { inputs, results, attributes } => self.functional_type(inputs, results, attributes),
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
            OpItem::Filled { slot, value, like } => {
                let (numbers, like) = (self.take_numbers(slot)?, List::from_word(self.slots.get(like.into())?));
                require(numbers.len() == context.words(like).len() && numbers.iter().all(|&n| n == value as Word))?;
            }
            OpItem::Cases { slot, successor, flag } => self.switch_cases(slot, successor, flag)?,
            OpItem::CaseRegions { keyword, slot, region: position } => {
                let (numbers, regions) = (self.take_numbers(slot)?, self.regions(position));
                require(numbers.len() == regions.len())?;
                for (&number, &region) in numbers.iter().zip(regions) {
                    self.printer.new_line(0);
                    self.printer.write(keyword);
                    self.printer.byte(b' ');
                    self.printer.integer(number as i64);
                    self.before = Before::Word;
                    require(self.region(position, region, false))?;
                }
            }
            OpItem::Tagged { group, sizes, tags } => self.tagged(group, sizes, tags)?,
            OpItem::Next { group, ty } => self.next(group, ty)?,
            OpItem::NextType(group) => {
                let position = usize::from(self.done.untyped as u16).checked_sub(1)?;
                let value = *self.group(group).get(position)?;
                self.done.untyped >>= 16;
                self.space();
                self.printer.type_of(value);
            }
            OpItem::NextIs { group, name } => {
                let ty = body.type_of(*self.operands_of(Values::Operand(group)).first()?);
                require(context.registry.term(context.kind(ty))?.def.name == name)?;
            }
            OpItem::Subscripts(group) => {
                let subject = *self.group(group).get((self.done.taken as usize).checked_sub(1)?)?;
                for i in 0..shape_and_element(context, body.type_of(subject))?.0.len() {
                    self.printer.write(if i > 0 { "," } else { "" });
                    self.next(group, Some(Scalar::Index))?;
                }
            }
            _ => return None,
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

    fn next(&mut self, group: u8, ty: Option<Scalar>) -> Option<()> {
        require(self.done.taken == 0 || self.done.next_group == group)?;
        let value = *self.operands_of(Values::Operand(group)).first()?;
        (self.done.next_group, self.done.taken) = (group, self.done.taken + 1);
        match ty {
            Some(scalar) => require(self.is_scalar(self.body.type_of(value), scalar))?,
            None => {
                let used = (64 - self.done.untyped.leading_zeros()).next_multiple_of(16);
                self.done.untyped |= u64::from(u16::try_from(self.done.taken).ok()?).checked_shl(used)?;
            }
        }
        self.space();
        self.printer.value(value);
        Some(())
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
            require(listed == super::vector_of(context, count, ty).word())?;
            values = dense_integers(context, attr)?;
        }
        self.successors(successor, |this, i| {
            this.printer.write(if i > 0 { "," } else { "" });
            this.printer.new_line(1);
            this.printer.integer(values[i]);
            this.printer.write(": ");
        })
    }

    fn tagged(&mut self, group: u8, sizes: u8, tags: u8) -> Option<()> {
        let context = self.printer.context;
        let [tags] = context.parameters(Attr::from_word(self.take(tags)?), TermKind::ARRAY_ATTR)?;
        let (tags, sizes) = (context.words(List::from_word(tags)), self.take_numbers(sizes)?);
        require(tags.len() == sizes.len() && !tags.is_empty())?;
        self.note_types(Values::Operand(group));
        let mut operands = self.take_operands(group);
        self.space();
        for (i, (&tag, &size)) in tags.iter().zip(sizes).enumerate() {
            let Some([tag, 0]) = context.parameters(Attr::from_word(tag), TermKind::STRING_ATTR) else { return None };
            let own;
            (own, operands) = operands.split_at_checked(size as usize)?;
            self.printer.write(if i > 0 { ", " } else { "" });
            self.printer.string(context.text(Str::from_word(tag)));
            typed_operands(self.printer, own);
        }
        require(operands.is_empty())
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
        let array = self.slots.get(slot.into()).map(Attr::from_word);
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

fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

/// `(%a, %b : t, u)`, or `()`.
fn typed_operands(printer: &mut Printer, operands: &[Value]) {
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
