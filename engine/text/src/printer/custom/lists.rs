//! Printing the directives that go through a list: `next`, `take`, and the results of an affine map.

use patternc_schema::format::{OpItem, Spelling, Terminator, Values};
use patternc_schema::{AttributeKind, Scalar};

use super::directives::{require, typed_operands};
use super::op::OpPrinter;
use crate::elements::shape_and_element;
use crate::formats::cursors::Listed;
use crate::formats::printing::{Before, Printing};
use crate::lexer::is_word;
use crate::spell::write_term;
use patternc_ir::{Attr, List, Str, TermKind, Value, Word};

impl<'a> OpPrinter<'_, 'a> {
    /// `None` means that it cannot be printed.
    pub fn list_directive(&mut self, item: &OpItem) -> Option<()> {
        let (context, body) = (self.printer.context, self.body);
        match *item {
            OpItem::Next { group, ty } => self.next_operands(group, 1, ty),
            OpItem::Take { group, count, ty } => {
                let is_list = matches!(self.def.slot(count).kind, AttributeKind::Ints(_));
                let count = if is_list { self.next_word(count) } else { self.take(count) };
                self.next_operands(group, count? as usize, ty)
            }
            OpItem::NextType(group) | OpItem::NextTypes(group) => {
                let (list, is_one) = (Listed::Types(group), matches!(item, OpItem::NextType(_)));
                let waiting = &self.untyped[self.cursors.position(list)..];
                let count = if is_one { waiting.iter().position(|it| it.0 == group)? + 1 } else { waiting.len() };
                let passed = self.cursors.take(list, &self.untyped, count)?.iter();
                let operands: Vec<Value> = passed.filter(|it| it.0 == group).map(|it| it.1).collect();
                self.done.typed += operands.len() as u32;
                self.list(operands, |printer, value| printer.type_of(value));
                Some(())
            }
            OpItem::NextIs { group, name } => {
                let ty = body.type_of(*self.operands_of(Values::Operand(group)).first()?);
                require(context.registry.term(context.kind(ty))?.def.name == name)
            }
            OpItem::Subscripts(group) => {
                let subject = *self.group(group).get(self.cursors.position(Listed::Operands(group)).checked_sub(1)?)?;
                self.next_operands(
                    group,
                    shape_and_element(context, body.type_of(subject))?.0.len(),
                    Some(Scalar::Index),
                )
            }
            OpItem::NextItem { slot, spelling } => self.next_item(slot, spelling),
            OpItem::NextItemIs { slot, value } => {
                self.next_word(slot).and_then(|word| require(self.is(slot, word, value)))
            }
            OpItem::NextSuccessor(position) => self.next_successor(position),
            OpItem::Affine { slot, group, gathered } => self.affine_results(slot, group, gathered),
            _ => None,
        }
    }

    /// The numbers of an `Ints`, or the elements of an array.
    pub fn items_of(&mut self, slot: u8) -> Option<&'a [Word]> {
        let (context, word) = (self.printer.context, self.value_of(slot)?);
        let [list] = match self.def.slot(slot).kind {
            AttributeKind::Ints(_) => [word],
            _ => context.parameters(Attr::from_word(word), TermKind::ARRAY_ATTR)?,
        };
        Some(context.words(List::from_word(list)))
    }

    pub fn next_region(&mut self, position: u8, terminator: Terminator) -> Option<()> {
        let all = self.regions(position);
        let region = self.cursors.take(Listed::Regions, all, 1)?[0];
        require(self.region(position, region, terminator))?;
        self.done.regions &= !(u32::from(self.cursors.position(Listed::Regions) < all.len()) << position);
        Some(())
    }

    /// With its last item, an attribute counts as printed.
    fn next_word(&mut self, slot: u8) -> Option<Word> {
        let items = self.items_of(slot)?;
        let word = self.cursors.take(Listed::Items(slot), items, 1)?[0];
        self.done.attributes |= u64::from(self.cursors.position(Listed::Items(slot)) == items.len()) << slot;
        Some(word)
    }

    fn next_item(&mut self, slot: u8, spelling: Spelling) -> Option<()> {
        let (context, word) = (self.printer.context, self.next_word(slot)?);
        self.space();
        match (self.def.slot(slot).kind, spelling) {
            (AttributeKind::Ints(_), _) => self.printer.integer(word as i64),
            (_, Spelling::Quoted | Spelling::Unquoted) => {
                let [text, ty] = context.parameters(Attr::from_word(word), TermKind::STRING_ATTR)?;
                let (text, is_quoted) = (context.text(Str::from_word(text)), spelling == Spelling::Quoted);
                require(ty == 0 && (is_quoted || is_word(text)))?;
                if is_quoted { self.printer.string(text) } else { self.printer.write(text) }
            }
            (_, Spelling::Untyped(_)) => require(self.untyped(Attr::from_word(word), spelling))?,
            _ => self.printer.attribute(Attr::from_word(word)),
        }
        Some(())
    }

    /// The group's next operands, which have that type if one is given.
    fn advance(&mut self, group: u8, count: usize, ty: Option<Scalar>) -> Option<&'a [Value]> {
        let operands = self.cursors.take(Listed::Operands(group), self.group(group), count)?;
        require(
            ty.is_none_or(|scalar| operands.iter().all(|&value| self.is_scalar(self.body.type_of(value), scalar))),
        )?;
        Some(operands)
    }

    /// An operand that waits for its type must be a function from the rest of its group to the results.
    pub fn callee(&mut self, group: u8, results: Values) -> Option<()> {
        let (context, list) = (self.printer.context, Listed::Types(group));
        let waiting = &self.untyped[self.cursors.position(list)..];
        let Some(position) = waiting.iter().position(|it| it.0 == group) else { return Some(()) };
        let lists = context.parameters::<2>(self.body.type_of(waiting[position].1), TermKind::FUNCTION)?;
        for (values, types) in [Values::Operand(group), results].into_iter().zip(lists) {
            let expected = context.words(List::from_word(types)).iter().copied();
            require(self.types_of(values).map(|ty| ty.word()).eq(expected))?;
        }
        self.done.typed += 1;
        self.cursors.take(list, &self.untyped, position + 1).map(drop)
    }

    fn next_operands(&mut self, group: u8, count: usize, ty: Option<Scalar>) -> Option<()> {
        let operands = self.advance(group, count, ty)?;
        if ty.is_none() && self.format.typed_later >> group & 1 != 0 {
            self.untyped.extend(operands.iter().map(|&value| (group, value)));
            self.done.untyped = self.untyped.len() as u32;
        } else if ty.is_none() && count > 0 {
            require(self.syntax.uninferred >> group & 1 == 0)?;
        }
        self.list(operands, |printer, &value| printer.value(value));
        Some(())
    }

    fn next_successor(&mut self, position: u8) -> Option<()> {
        let (def, all) = (&self.def.successors[usize::from(position)], self.body.successors(self.op));
        let block = self.cursors.take(Listed::Successors, all.get(position.into()..)?, 1)?[0];
        self.space();
        self.printer.block_name(block);
        let count = def.sizes.map_or(Some(None), |slot| self.next_word(slot).map(Some))?;
        if let Some(group) = def.operands {
            let count = count.map_or(self.operands_of(Values::Operand(group)).len(), |count| count as usize);
            let operands = self.advance(group, count, None)?;
            if !operands.is_empty() {
                typed_operands(self.printer, operands);
            }
        }
        self.done.successors += 1;
        Some(())
    }

    fn affine_results(&mut self, slot: u8, group: u8, gathered: Option<(&str, u8)>) -> Option<()> {
        let (context, map) = (self.printer.context, Attr::from_word(self.take(slot)?));
        let [dims, symbols, results] = context.parameters(map, TermKind::AFFINE_MAP)?;
        let operands = self.advance(group, dims.checked_add(symbols)? as usize, Some(Scalar::Index))?;
        let (mut results, (dims, symbols)) =
            (context.words(List::from_word(results)), operands.split_at(dims as usize));
        let (keyword, sizes) = match gathered {
            Some((keyword, sizes)) => (keyword, self.take_numbers(sizes)?),
            None => ("", &vec![1; results.len()][..]),
        };
        for (i, &size) in sizes.iter().enumerate() {
            let some;
            (some, results) = results.split_at_checked(size as usize).filter(|_| size > 0)?;
            if i == 0 {
                self.space()
            } else {
                self.printer.write(", ")
            }
            self.printer.write(if size > 1 { keyword } else { "" });
            self.printer.write(if size > 1 { "(" } else { "" });
            for (i, &result) in some.iter().enumerate() {
                self.printer.write(if i > 0 { ", " } else { "" });
                self.affine_result(Attr::from_word(result), dims, symbols)?;
            }
            self.printer.write(if size > 1 { ")" } else { "" });
            self.before = Before::Word;
        }
        require(results.is_empty())
    }

    /// Prints the expression as in a map, but with an operand for each `d0` and `s0`. No other word there starts so.
    fn affine_result(&mut self, expression: Attr, dims: &[Value], symbols: &[Value]) -> Option<()> {
        let mut text = Vec::new();
        write_term(self.printer.context, expression, &mut text);
        for piece in text.chunk_by(|a, b| a.is_ascii_alphanumeric() == b.is_ascii_alphanumeric()) {
            let position = || std::str::from_utf8(&piece[1..]).ok()?.parse::<usize>().ok();
            match piece[0] {
                b'd' => self.printer.value(*dims.get(position()?)?),
                b's' => {
                    self.printer.write("symbol(");
                    self.printer.value(*symbols.get(position()?)?);
                    self.printer.byte(b')');
                }
                _ => self.printer.write(piece),
            }
        }
        Some(())
    }
}
