//! Reading an op: its operands, attributes, regions and successors, as its format names them.
//!
//! What is read goes into logs, so that an alternative is taken back by cutting them short.

use patternc_schema::format::{Constant, OpFormat, OpItem, Spelling, Terminator, Values};
use patternc_schema::{Arity, AttributeKind, EnumDef, OpDef, Part, Traits};
use smallvec::SmallVec;

use super::ods::read_stripped;
use crate::Result;
use crate::formats::OpSyntax;
use crate::formats::reading::{
    self, A_BLOCK, A_NUMBER, A_STRING, A_TYPE, A_VALUE, A_WORD, AN_ATTRIBUTE, ANY_TYPE, Expected, Miss, Reading,
};
use crate::lexer::Lexer;
use crate::reader::{Argument, Draft, Reader, Use};
use crate::slots::decode_attribute;
use patternc_ir::fault::Fault;
use patternc_ir::registry::OpInfo;
use patternc_ir::{Block, List, Loc, NewOp, Region, Type, Word};

/// Reads what follows the name of an op that has a format, up to its location. `draft` has its kind and its `loc`.
#[inline]
pub fn read_op<'a>(reader: &mut Reader<'a>, draft: &mut Draft, info: &'a OpInfo) -> Result<()> {
    let syntax = OpSyntax::of(info);
    let format = match &syntax.format {
        Ok(format) => format,
        Err(error) => return Err(reader.op_fault(draft, draft.loc, format!("has a wrong format: {}", error.message))),
    };
    let mut parts = reader.custom.spare_parts.pop().unwrap_or_default();
    parts.clear();
    let mut op = OpReader { reader, draft, def: info.def, syntax, format, parts: &mut parts, miss: Miss::default() };
    reading::read(&mut op, &format.steps)?;
    op.finish()?;
    reader.custom.spare_parts.push(parts);
    Ok(())
}

pub(super) struct OpReader<'r, 'a> {
    pub reader: &'r mut Reader<'a>,
    pub draft: &'r mut Draft,
    pub def: &'static OpDef,
    pub syntax: &'a OpSyntax,
    pub format: &'a OpFormat,
    pub parts: &'r mut WrittenParts,
    miss: Miss,
}

/// Parts are reused, so their vectors stop allocating after the first few ops.
#[derive(Default)]
pub struct WrittenParts {
    pub(super) operands: Vec<Operand>,
    pub(super) types: Vec<Type>,
    pub(super) runs: Vec<TypeRun>,
    /// How many of the runs have been given to their operands.
    pub(super) runs_given: usize,
    pub(super) attributes: Vec<SlotValue>,
    /// The equations of the alternatives that were taken, and the slots whose formulas are running.
    pub(super) equations: Vec<u8>,
    pub(super) computing: u64,
    /// Entry block arguments, each with its region and its position, which is [`IN_TURN`] for most.
    pub(super) arguments: Vec<(u8, u16, Argument)>,
    pub(super) regions: Vec<(u8, Region)>,
    pub(super) successors: Vec<(u8, Block)>,
    /// The parameters, by position, that `type-part` has read of a type that is not whole yet.
    pub(super) type_parts: Vec<(usize, Word)>,
    /// How many operands of a group still wait for a `next-type`. The last entry for the group counts.
    pub(super) untyped: Vec<(u8, usize)>,
    /// Counts the steps that cannot be taken back.
    pub(super) commitments: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub name: Use,
    /// [`UNGROUPED`] until it is known how many operands there are.
    pub group: u8,
    pub ty: Type,
}

pub(super) const UNGROUPED: u8 = u8::MAX;
pub(super) const IN_TURN: u16 = u16::MAX;

/// The types `start..end`, which were written for these values.
#[derive(Clone, Copy)]
pub(super) struct TypeRun {
    pub values: Values,
    /// They are for only the first of the values that have no type yet.
    pub is_partial: bool,
    pub start: u32,
    pub end: u32,
    pub at: Loc,
}

#[derive(Clone, Copy)]
pub(super) struct SlotValue {
    pub slot: u8,
    pub word: Word,
    pub origin: SlotOrigin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SlotOrigin {
    Written,
    /// It was not written, so the op's dictionary may say otherwise.
    Implied,
    /// It is one item of a list.
    Item,
}

impl WrittenParts {
    #[inline]
    fn clear(&mut self) {
        self.operands.clear();
        self.types.clear();
        self.runs.clear();
        self.attributes.clear();
        self.equations.clear();
        self.arguments.clear();
        self.regions.clear();
        self.successors.clear();
        self.type_parts.clear();
        self.untyped.clear();
        self.runs_given = 0;
    }
}

impl<'a> Reading<'a> for OpReader<'_, 'a> {
    type Item = OpItem;
    type Progress = [u32; 7];

    #[inline(always)]
    fn lexer(&mut self) -> &mut Lexer<'a> {
        self.reader
    }

    #[inline(always)]
    fn miss(&mut self) -> &mut Miss {
        &mut self.miss
    }

    #[inline(always)]
    fn item(&mut self, item: &OpItem) -> Result<bool> {
        match *item {
            OpItem::Operands(Values::Operand(group)) => match self.def.operands[usize::from(group)].arity {
                Arity::Variadic => self.operands(group, Type::NONE).map(|()| true),
                _ if self.reader.peek() == b'%' => self.operand(group, Type::NONE).map(|()| true),
                Arity::Optional => Ok(true),
                Arity::One => self.missed(A_VALUE),
            },
            OpItem::Types(values, style) => self.types(values, style),
            OpItem::Dictionary { has_keyword: false, .. } if self.reader.peek() != b'{' => Ok(true),
            _ => self.rarer_item(item),
        }
    }

    fn is_silent(&self, item: &OpItem) -> bool {
        item.is_silent(self.def)
    }

    #[inline]
    fn progress(&self) -> [u32; 7] {
        let WrittenParts { operands, runs, attributes, arguments, equations, untyped, commitments, .. } = &*self.parts;
        let [operands, runs, attributes, arguments, equations] =
            [operands.len(), runs.len(), attributes.len(), arguments.len(), equations.len()]
                .map(|length| length as u32);
        [operands, runs, attributes, arguments, equations, untyped.len() as u32, *commitments]
    }

    #[inline]
    fn take_back(
        &mut self,
        [operands, runs, attributes, arguments, equations, untyped, commitments]: [u32; 7],
    ) -> bool {
        let parts = &mut *self.parts;
        parts.operands.truncate(operands as usize);
        parts.runs.truncate(runs as usize);
        parts.attributes.truncate(attributes as usize);
        parts.arguments.truncate(arguments as usize);
        parts.equations.truncate(equations as usize);
        parts.untyped.truncate(untyped as usize);
        parts.commitments == commitments
    }
}

impl OpReader<'_, '_> {
    #[inline]
    pub fn operand(&mut self, group: u8, ty: Type) -> Result<()> {
        let name = self.reader.operand()?;
        self.parts.operands.push(Operand { name, group, ty });
        Ok(())
    }

    pub fn operands(&mut self, group: u8, ty: Type) -> Result<()> {
        reading::separated(self, |this| this.reader.peek() == b'%', |this| this.operand(group, ty))
    }

    /// Reads `%a, %b : t, u` or nothing, and gives the number of operands.
    pub fn typed_operands(&mut self, group: u8) -> Result<Word> {
        let start = self.parts.operands.len();
        self.operands(group, Type::NONE)?;
        let added = &mut self.parts.operands[start..];
        for (i, operand) in added.iter_mut().enumerate() {
            self.reader.expect(if i == 0 { b':' } else { b',' })?;
            operand.ty = self.reader.ty()?;
        }
        Ok(added.len() as Word)
    }

    #[inline]
    pub fn set(&mut self, slot: u8, word: Word) {
        self.parts.attributes.push(SlotValue { slot, word, origin: SlotOrigin::Written });
    }

    pub fn set_list(&mut self, slot: u8, items: &[Word]) {
        self.set(slot, self.reader.context.list(items).word());
    }

    pub fn slot(&self, slot: u8) -> Option<Word> {
        self.draft.slot(slot.into()).or_else(|| {
            let first = self.parts.attributes.iter().find(|setting| setting.slot == slot)?;
            if first.origin == SlotOrigin::Item { self.items_of(slot) } else { Some(first.word) }
        })
    }

    /// Reads `^name` with its operands, and gives their number.
    pub fn successor(&mut self, position: u8) -> Result<Word> {
        let block = self.reader.successor()?;
        self.parts.commitments += 1;
        self.parts.successors.push((position, block));
        match self.def.successors[usize::from(position)].operands {
            Some(group) if self.reader.eat(b'(') => {
                let count = self.typed_operands(group)?;
                self.reader.expect(b')').map(|()| count)
            }
            _ => Ok(0),
        }
    }

    pub fn region(&mut self, position: u8, terminator: Terminator) -> Result<()> {
        self.parts.commitments += 1;
        let arguments = self.region_arguments(position)?;
        let region = self.reader.region(self.draft, &arguments)?;
        self.parts.regions.push((position, region));

        let (def, body) = (&self.def.regions[usize::from(position)], &mut self.reader.body);
        if body.entry(region).is_none() && (def.arity != Arity::Optional || def.terminator.is_some()) {
            let block = body.new_block();
            body.append_block(region, block);
        }
        if let Some(name) = def.terminator.filter(|_| terminator != Terminator::Written) {
            self.end_with(region, name, terminator == Terminator::Forwarding);
        }
        Ok(())
    }

    #[cold]
    pub fn fault(&self, at: Loc, message: impl AsRef<str>) -> Box<Fault> {
        self.reader.op_fault(self.draft, at, message)
    }

    fn rarer_item(&mut self, item: &OpItem) -> Result<bool> {
        match *item {
            OpItem::Operands(_) => self.operands(UNGROUPED, Type::NONE)?,
            OpItem::Attribute { slot, spelling } => return self.attribute(slot, spelling),
            OpItem::AttributeIs { slot, value } => {
                let word = self.constant(slot, value)?;
                self.parts.attributes.push(SlotValue { slot, word, origin: SlotOrigin::Implied });
            }
            OpItem::Dictionary { has_keyword, .. } => {
                if !has_keyword || self.reader.eat_keyword(b"attributes") {
                    self.parts.commitments += 1;
                    self.reader.op_attributes(self.draft)?;
                }
            }
            OpItem::Properties { .. } if self.reader.peek() != b'<' => {}
            OpItem::Properties { .. } => {
                self.parts.commitments += 1;
                self.reader.op_properties(self.draft)?;
            }
            OpItem::Keyed { start, end } => return self.keyed(&self.format.keys[start.into()..end.into()]),
            OpItem::Equation(position) => return self.equation(position),
            OpItem::Derived(position) => {
                let derivation = &self.def.derivations[usize::from(position)];
                match (derivation.target, self.evaluate(&derivation.formula, 0)) {
                    (Part::Attribute(slot), Ok(word @ 1..)) => {
                        self.parts.attributes.push(SlotValue { slot, word, origin: SlotOrigin::Implied });
                    }
                    _ => return Ok(false),
                }
            }
            OpItem::Region { region, terminator, is_next } => match self.def.regions[usize::from(region)].arity {
                Arity::Variadic if !is_next => {
                    reading::separated(
                        self,
                        |this| this.reader.peek() == b'{',
                        |this| this.region(region, terminator),
                    )?;
                }
                _ if self.reader.peek() == b'{' => self.region(region, terminator)?,
                _ => return self.missed(Expected::Literal("{")),
            },
            OpItem::Successor(position) => return self.successors(position),
            OpItem::MoreArguments { region, attributes, count } => self.more_arguments(region, attributes, count)?,
            OpItem::TypePart { group, name, parameter } => return self.type_part(group, name, parameter),
            OpItem::Unnumbered(_) => {}
            OpItem::Marked(name) => self.marked(name)?,
            _ => return self.directive(item),
        }
        Ok(true)
    }

    fn successors(&mut self, position: u8) -> Result<bool> {
        let def = &self.def.successors[usize::from(position)];
        let mut sizes = SmallVec::<[Word; 8]>::new();
        if def.arity == Arity::Variadic {
            let each = |this: &mut Self| this.successor(position).map(|size| sizes.push(size));
            reading::separated(self, |this| this.reader.peek() == b'^', each)?;
        } else if self.reader.peek() == b'^' {
            sizes.push(self.successor(position)?);
        } else {
            return self.missed(A_BLOCK);
        }
        if let Some(slot) = def.sizes {
            self.set_list(slot, &sizes);
        }
        Ok(true)
    }

    fn attribute(&mut self, slot: u8, spelling: Spelling) -> Result<bool> {
        let def: &'static OpDef = self.def;
        let (kind, context, at) = (&def.slot(slot).kind, self.reader.context, self.reader.loc());
        let reader = &mut *self.reader;
        let word = match (kind, spelling) {
            (_, Spelling::Template(text)) => self.template(text)?.word(),
            (_, Spelling::Items(ty)) => return self.items(slot, ty),
            (_, Spelling::Qualified) => return self.qualified(slot),
            (_, Spelling::Bracketed) => return self.bracketed(slot),
            (_, Spelling::Stripped(name)) => {
                match read_stripped(reader, matches!(kind, AttributeKind::Type { .. }), name)? {
                    Some(term) => term.word(),
                    None => return self.missed(Expected::Literal("<")),
                }
            }
            (AttributeKind::Attr { .. }, _) if !reader.at_attribute() => return self.missed(AN_ATTRIBUTE),
            (_, Spelling::Untyped(text)) => {
                let ty = self.spelled(text, &ANY_TYPE)?;
                self.reader.attribute_of(Type::from_word(ty))?.word()
            }
            (_, Spelling::TypedBy(other)) => {
                let unknown = || format!("needs its `{}` before this", def.slot(other).written_name());
                let ty = self.value_of(other, 0).and_then(|ty| ty.ok_or_else(unknown));
                let ty = ty.map_err(|why| self.fault(at, why))?;
                self.reader.attribute_of(Type::from_word(ty))?.word()
            }
            (AttributeKind::Attr { .. }, _) => reader.attribute()?.word(),
            (AttributeKind::Unit, _) => 1,
            (AttributeKind::Bool, _) => match reader.peek_word() {
                b"true" | b"false" => (reader.word("")? == b"true").into(),
                _ => return self.missed(Expected::Described("`true` or `false`")),
            },
            (AttributeKind::Int(_), _) if !reader.at_number() => return self.missed(A_NUMBER),
            (AttributeKind::Int(scalar), _) => self.integer(*scalar)?,
            (AttributeKind::Ints(scalar), _) => {
                let mut numbers = SmallVec::<[Word; 8]>::new();
                let each = |this: &mut Self| this.integer(*scalar).map(|number| numbers.push(number));
                reading::separated(self, |this| this.reader.at_number(), each)?;
                context.list(&numbers).word()
            }
            (_, Spelling::Unquoted) if reader.peek_word().is_empty() => {
                return self.missed(A_WORD);
            }
            (_, Spelling::Unquoted) => context.string(reader.word("")?).word(),
            (AttributeKind::String, _) if reader.peek() != b'"' => return self.missed(A_STRING),
            (AttributeKind::String, _) => context.string(reader.string()?).word(),
            (AttributeKind::SymbolName | AttributeKind::SymbolRef, _) if reader.peek() != b'@' => {
                return self.missed(Expected::Described("a symbol name such as `@name`"));
            }
            (AttributeKind::SymbolName | AttributeKind::SymbolRef, _) => context.string(reader.symbol_name()?).word(),
            (AttributeKind::Type { .. }, _) if !self.at_type() => return self.missed(A_TYPE),
            (AttributeKind::Type { .. }, _) => self.reader.ty()?.word(),
            (AttributeKind::Enum(cases), _) => {
                match self.cases(cases, if let Spelling::Joined(text) = spelling { text } else { "," })? {
                    Some(value) => value as Word,
                    None => return self.missed(Expected::Case(cases)),
                }
            }
        };
        self.set(slot, word);
        Ok(true)
    }

    /// Reads a case, or flags. The cursor stays where it is if there is none.
    pub fn cases(&mut self, def: &EnumDef, separator: &str) -> Result<Option<i64>> {
        let separator = separator.trim().as_bytes();
        let bits = |text: &[u8]| def.value_of(text).or((def.flags && text == b"none").then_some(0));
        let reader = &mut *self.reader;
        let (mut value, mut end) = (None, reader.mark());
        while reader.peek() == b'"' || !reader.peek_word().is_empty() {
            let text = reader.word_or_string("")?;
            let mut names = text.split(|&byte| def.flags && byte == b'|');
            let Some(found) = names.try_fold(0, |all, name| Some(all | bits(name.trim_ascii())?)) else { break };
            (value, end) = (Some(value.unwrap_or(0) | found), reader.mark());
            if !def.flags || !reader.eat_punctuation(separator) {
                break;
            }
            // What follows a separator in the middle of flags is more likely a mistaken flag than anything else.
            if let Some(word) = Some(reader.peek_word()).filter(|word| !word.is_empty() && bits(word).is_none()) {
                let names: Vec<_> = def.cases.iter().map(|case| case.0).collect();
                let fault = reader.fault(format!("there is no flag `{}`", crate::lexer::lossy(word)));
                return Err(fault.help(format!("the flags are {}", names.join(", "))));
            }
        }
        reader.reset(end);
        Ok(value)
    }

    pub fn constant(&mut self, slot: u8, value: Constant) -> Result<Word> {
        match value {
            Constant::Number(number) => Ok(number as Word),
            Constant::EmptyList => Ok(List::EMPTY.word()),
            Constant::String(text) => Ok(self.reader.context.string(text).word()),
            Constant::Text(text) => self.spelled(text, &self.def.slot(slot).kind),
        }
    }

    /// A type or an attribute that the format spells out.
    pub fn spelled(&mut self, text: &'static str, kind: &AttributeKind) -> Result<Word> {
        let attribute = self.reader.custom.constants.attribute(text);
        let word = attribute.and_then(|attribute| decode_attribute(self.reader.context, kind, attribute).ok());
        word.ok_or_else(|| self.fault(self.draft.loc, format!("has a wrong format: `{text}` cannot be read")))
    }

    /// Adds a terminator, unless the region ends in one. It is bare, unless it `forwards` the results of the last op.
    fn end_with(&mut self, region: Region, name: &str, forwards: bool) {
        let (context, body) = (self.reader.context, &mut self.reader.body);
        let Some(block) = body.blocks(region).last() else { return };
        if context.traits(body.kind(body.last_op(block))).has(Traits::TERMINATOR) {
            return;
        }
        let kind = context.op_kind(name.as_bytes());
        let declared = context.op_def(kind).map_or(&[][..], |def| def.regions);
        let mut regions = SmallVec::<[Region; 2]>::new();
        for _ in declared.iter().filter(|region| region.arity == Arity::One) {
            regions.push(body.new_region_with_block().0);
        }
        let operands: SmallVec<[_; 2]> = body.results(body.last_op(block)).filter(|_| forwards).collect();
        let op = body.new_op(&NewOp {
            kind,
            loc: self.draft.loc,
            operands: &operands,
            regions: &regions,
            ..NewOp::default()
        });
        body.append_op(block, op);
    }

    /// Moves the logs into the draft.
    #[inline]
    fn finish(&mut self) -> Result<()> {
        if self.syntax.computes {
            self.finish_computed_types()?;
        }
        self.finish_values()?;
        if self.syntax.computes {
            self.finish_computed_parts()?;
        }
        for setting in &self.parts.attributes {
            let slot = usize::from(setting.slot);
            if slot >= self.def.attributes.len() || setting.origin == SlotOrigin::Item {
                continue;
            }
            if self.draft.slot(slot).is_none() {
                self.draft.set_slot(self.def, slot, setting.word);
            } else if setting.origin == SlotOrigin::Written {
                let message = format!("is given the attribute `{}` twice", self.def.attributes[slot].name);
                return Err(self.fault(self.draft.loc, message));
            }
        }
        for position in 0..self.def.successors.len() as u8 {
            self.draft.successors.extend(self.parts.successors.iter().filter(|of| of.0 == position).map(|of| of.1));
        }
        for (position, region) in (0..).zip(self.def.regions) {
            let count = self.draft.regions.len();
            self.draft.regions.extend(self.parts.regions.iter().filter(|of| of.0 == position).map(|of| of.1));
            if self.draft.regions.len() == count && region.arity != Arity::Variadic {
                self.draft.regions.push(self.reader.body.new_region());
            }
        }
        Ok(())
    }
}
