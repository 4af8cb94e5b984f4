//! Reading the directives that go through a list: `next`, `take`, and the results of an affine map.

use patternc_schema::format::{OpItem, Spelling, Values};
use patternc_schema::{AttributeKind, Scalar};
use smallvec::SmallVec;

use super::op::{OpReader, Operand, SlotOrigin, SlotValue};
use crate::Result;
use crate::formats::reading::{self, A_BLOCK, A_NUMBER, A_STRING, A_TYPE, A_VALUE, A_WORD, AN_ATTRIBUTE, Reading};
use patternc_ir::{TermKind, Type, Word};

impl OpReader<'_, '_> {
    pub fn list_directive(&mut self, item: &OpItem) -> Result<bool> {
        let (context, at, start) = (self.reader.context, self.reader.loc(), self.parts.types.len());
        let scalar = |ty: Option<Scalar>| ty.map_or(Type::NONE, |scalar| context.scalar_type(scalar));
        match *item {
            OpItem::Next { .. } if self.reader.peek() != b'%' => return self.missed(A_VALUE),
            OpItem::Next { group, ty } => {
                self.operand(group, scalar(ty))?;
                self.await_types(group, ty, 1);
            }
            OpItem::Take { group, count: slot, ty } => {
                let before = self.parts.operands.len();
                self.operands(group, scalar(ty))?;
                let count = self.parts.operands.len() - before;
                self.await_types(group, ty, count);
                match self.def.slot(slot).kind {
                    AttributeKind::Ints(_) => self.add_item(slot, count as Word),
                    _ => self.set(slot, count as Word),
                }
            }
            OpItem::NextType(group) if self.untyped(group) == 0 => return Ok(false),
            OpItem::NextType(_) if !self.at_type() => return self.missed(A_TYPE),
            OpItem::NextType(group) => {
                self.ty()?;
                self.end_run(Values::Operand(group), start, at, true);
                self.parts.untyped.push((group, self.untyped(group) - 1));
            }
            OpItem::NextTypes(group) => {
                for i in 0..self.untyped(group) {
                    if i > 0 {
                        self.reader.expect(b',')?;
                    }
                    self.ty()?;
                }
                self.end_run(Values::Operand(group), start, at, true);
                self.parts.untyped.push((group, 0));
            }
            OpItem::Subscripts(group) => self.operands(group, scalar(Some(Scalar::Index)))?,
            OpItem::NextItem { slot, spelling } => return self.next_item(slot, spelling),
            OpItem::NextItemIs { slot, value } => {
                let word = self.constant(slot, value)?;
                self.add_item(slot, word);
            }
            OpItem::NextSuccessor(_) if self.reader.peek() != b'^' => return self.missed(A_BLOCK),
            OpItem::NextSuccessor(position) => {
                let size = self.successor(position)?;
                self.def.successors[usize::from(position)].sizes.into_iter().for_each(|slot| self.add_item(slot, size));
            }
            OpItem::Affine { slot, group, gathered } => {
                let (map, operands, sizes) = self.reader.affine_map_of_values(gathered.map(|(keyword, _)| keyword))?;
                let ty = scalar(Some(Scalar::Index));
                self.parts.operands.extend(operands.into_iter().map(|name| Operand { name, group, ty }));
                self.set(slot, map.word());
                gathered.into_iter().for_each(|(_, slot)| self.set_list(slot, &sizes));
                self.draft.joins_equal_names = true;
            }
            _ => {}
        }
        Ok(true)
    }

    /// The list of the items that have been read for a slot, if there are any.
    pub fn items_of(&self, slot: u8) -> Option<Word> {
        let settings = self.parts.attributes.iter().filter(|it| it.slot == slot && it.origin == SlotOrigin::Item);
        let items: SmallVec<[Word; 8]> = settings.map(|setting| setting.word).collect();
        (!items.is_empty()).then(|| self.list_of(slot, &items))
    }

    fn add_item(&mut self, slot: u8, word: Word) {
        self.parts.attributes.push(SlotValue { slot, word, origin: SlotOrigin::Item });
    }

    /// Gives the function type that has just been read to the operand that waits for a type, if one does.
    pub fn type_callee(&mut self, group: u8) {
        let (Some(left), &[.., inputs, results]) = (self.untyped(group).checked_sub(1), &self.parts.runs[..]) else {
            return;
        };
        let (context, start) = (self.reader.context, self.parts.types.len());
        let lists = [inputs, results].map(|run| {
            let types = self.parts.types[run.start as usize..run.end as usize].iter();
            context.list(&types.map(|ty| ty.word()).collect::<Vec<_>>()).word()
        });
        self.parts.types.push(context.intern(patternc_ir::TermKind::FUNCTION, &lists).into());
        self.end_run(Values::Operand(group), start, inputs.at, true);
        self.parts.untyped.push((group, left));
        // The callee comes before the arguments, so it must be served first.
        let last_three = self.parts.runs.len() - 3;
        self.parts.runs[last_three..].rotate_right(1);
    }

    fn untyped(&self, group: u8) -> usize {
        self.parts.untyped.iter().rfind(|count| count.0 == group).map_or(0, |count| count.1)
    }

    fn await_types(&mut self, group: u8, ty: Option<Scalar>, count: usize) {
        if ty.is_none() && self.format.typed_later >> group & 1 != 0 {
            self.parts.untyped.push((group, self.untyped(group) + count));
        }
    }

    fn next_item(&mut self, slot: u8, spelling: Spelling) -> Result<bool> {
        let (context, reader) = (self.reader.context, &mut *self.reader);
        let word = match (self.def.slot(slot).kind, spelling) {
            (AttributeKind::Ints(_), _) | (_, Spelling::Untyped(_)) if !reader.at_number() => {
                return self.missed(A_NUMBER);
            }
            (AttributeKind::Ints(scalar), _) => self.integer(scalar)?,
            (_, Spelling::Untyped(text)) => {
                let ty = self.spelled(text, &reading::ANY_TYPE)?;
                self.reader.attribute_of(Type::from_word(ty))?.word()
            }
            (_, Spelling::Quoted) if reader.peek() != b'"' => return self.missed(A_STRING),
            (_, Spelling::Unquoted) if reader.peek_word().is_empty() => return self.missed(A_WORD),
            (_, Spelling::Quoted | Spelling::Unquoted) => {
                context.term(TermKind::STRING_ATTR, &[context.string(reader.word_or_string("")?).word(), 0]).word()
            }
            _ if !reader.at_attribute() => return self.missed(AN_ATTRIBUTE),
            _ => reader.attribute()?.word(),
        };
        self.add_item(slot, word);
        Ok(true)
    }
}
