//! Building an op from a rule's arguments.

use std::ops::Range;

use patternc_ir::cache::{CacheKey, OpShape, Signature, Switch};
use patternc_ir::registry::OpInfo;
use patternc_ir::{Attr, Block, NewOp, Op, OpKind, Region, Slots, Type, Value, Word, set_bits};
use patternc_schema::program::Role;
use patternc_schema::{Arity, AttributeKind, EnumDef, MAX_ATTRIBUTES, OpDef};
use smallvec::SmallVec;

use super::{FromWord, Items, Machine, Outcome, Stop};
use crate::caches::Inferred;
use crate::evaluator::is_scratch;

/// What an op with regions counts as. The verifier refuses deep nesting, but the walks before it must get through.
const NESTING_STEPS: usize = 500;

/// The op being built.
pub(super) struct Parts {
    pub kind: OpKind,
    pub signature: Signature,
    shape: Option<OpShape>,
    /// As the rule gave them, with their pointees.
    pub given: Vec<Word>,
    /// After conversion.
    pub operands: Vec<Value>,
    pub segments: Vec<u32>,
    /// For each result group, its type or list of types. Zero until it is known.
    pub results: Vec<Word>,
    pub result_types: Vec<Type>,
    pub mask: u64,
    pub slots: [Word; MAX_ATTRIBUTES],
    pub attributes: Attr,
    pub regions: Vec<Region>,
    pub successors: Vec<Block>,
    pub pointee: Type,
}

/// Each takes six bits of a shape's last word.
const MAX_ROLES: usize = 7;

/// The parts of an op that is small enough for a shape.
#[derive(Default)]
struct Small {
    shape: OpShape,
    is_whole: bool,
    operands: [Value; 4],
    count: usize,
    segments: [u32; 4],
    groups: usize,
    successors: [Block; 2],
    edges: usize,
    /// What the op that was built counts as.
    bytes: usize,
}

impl Parts {
    fn new() -> Box<Self> {
        Box::new(Self {
            kind: OpKind::NONE,
            signature: Signature::default(),
            shape: None,
            given: Vec::new(),
            operands: Vec::new(),
            segments: Vec::new(),
            results: Vec::new(),
            result_types: Vec::new(),
            mask: 0,
            slots: [0; MAX_ATTRIBUTES],
            attributes: Attr::NONE,
            regions: Vec::new(),
            successors: Vec::new(),
            pointee: Type::NONE,
        })
    }

    #[inline]
    fn reset(&mut self, kind: OpKind) {
        self.kind = kind;
        self.signature.clear();
        self.given.clear();
        self.operands.clear();
        self.segments.clear();
        self.regions.clear();
        self.successors.clear();
    }

    pub fn group(&self, group: u8) -> Range<usize> {
        let start = self.segments[..group.into()].iter().sum::<u32>() as usize;
        start..start + self.segments[usize::from(group)] as usize
    }

    pub fn slot(&self, slot: u8) -> Option<Word> {
        (self.mask >> slot & 1 == 1).then_some(self.slots[usize::from(slot)])
    }

    pub fn set_slot(&mut self, slot: u8, word: Option<Word>) {
        if let Some(word) = word {
            self.mask |= 1 << slot;
            self.slots[usize::from(slot)] = word;
        }
    }
}

impl Machine<'_> {
    /// Builds an op at the place of building. The high half of the word is what its result points to.
    pub fn build(&mut self, kind: Word, arguments: &[(Role, Word)]) -> Outcome {
        let kind = <OpKind as FromWord>::from_word(kind);
        let info = self.registry.op(kind).ok_or(Stop)?;
        let (def, mut small) = (info.def, Small::default());
        match self.build_known(kind, info, arguments, &mut small) {
            Some(built) => self.spend_kept(small.bytes).map(|()| built),
            None => self.build_any(kind, def, arguments, small.is_whole.then_some(&small.shape)),
        }
    }

    #[inline(never)]
    fn build_any(
        &mut self,
        kind: OpKind,
        def: &'static OpDef,
        arguments: &[(Role, Word)],
        shape: Option<&OpShape>,
    ) -> Outcome {
        let mut parts = self.draft.take().unwrap_or_else(Parts::new);
        parts.shape = shape.copied();
        let result = self.build_from(&mut parts, kind, def, arguments);
        self.draft = Some(parts);
        result.map_err(|Stop| {
            if self.evaluator.is_runaway {
                Stop
            } else {
                self.fail(|machine| format!("cannot build `{}`: {}", def.name, machine.evaluator.reason))
            }
        })
    }

    /// The usual case in a few steps: a small op, like one that has been built before. Otherwise nothing is built.
    #[inline(always)]
    fn build_known(
        &mut self,
        kind: OpKind,
        info: &OpInfo,
        arguments: &[(Role, Word)],
        small: &mut Small,
    ) -> Option<Word> {
        self.read_small(kind, info.def, arguments, small)?;
        let Inferred { mask, ref words, result, pointee, attributes } = *self.caches.built_shapes.get(&small.shape)?;
        let (block, before) = self.ir.place().ok()?;
        let new = NewOp {
            kind,
            loc: self.ir.new_loc(),
            operands: &small.operands[..small.count],
            segments: if small.groups > 0 && info.has_segments { &small.segments[..small.groups] } else { &[] },
            result_types: if result.is_some() { &[result] } else { &[] },
            slots: Slots::leading(mask, words),
            attributes,
            successors: &small.successors[..small.edges],
            ..NewOp::default()
        };
        let (op, bytes) =
            (self.ir.body.build_op(block, before, &new), size_of_val(new.operands) + size_of_val(new.result_types));
        small.bytes = bytes;
        self.ir.edits.built.push(op);
        Some(op.word() | pointee.word() << 32)
    }

    /// Takes all that inference depends on, if it fits in a shape, and the operands after conversion.
    #[inline(always)]
    fn read_small(&mut self, kind: OpKind, def: &OpDef, arguments: &[(Role, Word)], small: &mut Small) -> Option<()> {
        if !Switch::BuildShapes.is_on() || !def.has_local_formulas || arguments.len() > MAX_ROLES {
            return None;
        }
        let (converts, mut roles, mut used) = (self.converts_operands_of(kind), 0, 0);
        for &(role, word) in arguments {
            let mut keep = |word| small.shape.0[..5].get_mut(used).map(|place| (*place, used) = (word, used + 1));
            let code = match role {
                Role::Operand | Role::Operands => {
                    let is_one = role == Role::Operand;
                    let size = if is_one { usize::from(word != 0) } else { self.items(Items(word)).len() };
                    for i in 0..size {
                        let given = if is_one { word } else { self.items(Items(word))[i] };
                        let source = Value::from_word(given).some()?;
                        let value = if converts { self.converted_as_is(source)? } else { self.current(source) };
                        *small.operands.get_mut(small.count)? = value;
                        small.count += 1;
                        keep(given >> 32 << 32 | self.ir.body.type_of(value).word())?;
                    }
                    *small.segments.get_mut(small.groups)? = size as u32;
                    small.groups += 1;
                    8 | size as u8
                }
                Role::Successor => {
                    *small.successors.get_mut(small.edges)? = Block::from_word(word).some()?;
                    small.edges += 1;
                    1
                }
                Role::Attribute(slot @ ..24) => match def.attributes[usize::from(slot)].kind {
                    AttributeKind::Ints(_) | AttributeKind::Enum(EnumDef { flags: true, .. }) if is_scratch(word) => {
                        keep(packed(self.items(Items(word)))?).map(|()| 16 + slot)?
                    }
                    _ => keep(word).map(|()| 40 + slot)?,
                },
                Role::Result(0) => keep(word).map(|()| 2)?,
                Role::Attributes => keep(word).map(|()| 3)?,
                Role::Expected => keep(word).map(|()| 4)?,
                Role::AllExpected if self.items(Items(word)).is_empty() => 5,
                _ => return None,
            };
            roles = roles << 6 | Word::from(code);
        }
        small.shape.0[5] = roles << 16 | Word::from(u16::try_from(kind.0 + 1).ok()?);
        small.is_whole = true;
        Some(())
    }

    /// Builds an op like another, with other operands and result types. It takes the other's regions.
    pub fn rebuild(&mut self, op: Op, operands: &[Value], result_types: &[Type]) -> Outcome<Op> {
        let kind = self.ir.body.kind(op);
        let fits = self.ir.body.segments(op).is_empty() || operands.len() == self.ir.body.operands(op).len();
        if op.is_none() || !fits || operands.contains(&Value::NONE) || result_types.contains(&Type::NONE) {
            return Err(self.fail(|_| "`rebuild` is given `?`, or operands that do not fit the op's groups".to_owned()));
        }
        let converts = self.converts_operands_of(kind);
        let operands =
            operands.iter().map(|&operand| if converts { self.converted(operand) } else { Ok(self.current(operand)) });
        let operands: Vec<Value> = operands.collect::<Outcome<_>>()?;
        let NewOp { loc, segments, slots, attributes, properties, successors, .. } = self.ir.body.parts(op);
        let (segments, words, successors, regions) =
            (&segments.to_vec(), &slots.words.to_vec(), &successors.to_vec(), &self.ir.body.regions(op).to_vec());
        let slots = Slots { mask: slots.mask, words };
        self.insert(NewOp {
            kind,
            loc,
            operands: &operands,
            segments,
            result_types,
            slots,
            attributes,
            properties,
            successors,
            regions,
        })
    }

    /// Creates an op at the place of building, and moves the blocks of the regions that `new` names into it.
    #[inline(always)]
    fn insert(&mut self, new: NewOp) -> Outcome<Op> {
        let (block, before) = self.place()?;
        self.spend_kept(size_of_val(new.operands) + size_of_val(new.result_types))?;
        let regions = if new.regions.is_empty() { Vec::new() } else { self.take_regions(new.regions, block)? };
        let op = self.ir.body.build_op(block, before, &NewOp { regions: &regions, ..new });
        self.ir.edits.built.push(op);
        Ok(op)
    }

    #[inline(never)]
    fn take_regions(&mut self, sources: &[Region], near: Block) -> Outcome<Vec<Region>> {
        self.spend(NESTING_STEPS)?;
        let take = |&source: &Region| {
            let region = self.ir.body.new_region();
            if source.is_some() {
                self.take_blocks(source, region, Block::NONE, near)?;
            }
            Ok(region)
        };
        sources.iter().map(take).collect()
    }

    #[inline]
    fn build_from(
        &mut self,
        parts: &mut Parts,
        kind: OpKind,
        def: &'static OpDef,
        arguments: &[(Role, Word)],
    ) -> Outcome {
        self.read_arguments(parts, kind, def, arguments)?;
        if let Some(&inferred @ Inferred { mask, words, result, pointee, attributes }) =
            self.caches.built_signatures.get(&parts.signature)
        {
            self.note_small(parts, inferred);
            let slots = Slots::leading(mask, &words);
            return self.create(parts, def, slots, attributes, result.some().as_slice(), pointee);
        }
        self.infer_and_create(parts, def, arguments)
    }

    /// Takes the operands, regions and successors, and notes all that inference will depend on.
    #[inline]
    fn read_arguments(
        &mut self,
        parts: &mut Parts,
        kind: OpKind,
        def: &OpDef,
        arguments: &[(Role, Word)],
    ) -> Outcome<()> {
        parts.reset(kind);
        let (converts, mut roles) = (self.converts_operands_of(kind), 0u64);
        for &(role, word) in arguments {
            let (code, is_list) = match role {
                Role::Operand | Role::Operands => {
                    let count = if role == Role::Operand { (word != 0).into() } else { self.items(Items(word)).len() };
                    for i in 0..count {
                        let given = if role == Role::Operand { word } else { self.items(Items(word))[i] };
                        let source = Value::from_word(given);
                        let value =
                            if converts || source.is_none() { self.converted(source)? } else { self.current(source) };
                        parts.signature.push(given >> 32 << 32 | self.ir.body.type_of(value).word());
                        parts.given.push(given);
                        parts.operands.push(value);
                    }
                    parts.segments.push(count as u32);
                    roles = roles << 9 | count as u64;
                    continue;
                }
                Role::Region | Role::Regions | Role::Successor | Role::Successors => {
                    self.read_links(parts, def, role, word);
                    continue;
                }
                Role::Attribute(slot) => {
                    let kind = &def.attributes[usize::from(slot)].kind;
                    (
                        0x40 | slot,
                        matches!(kind, AttributeKind::Ints(_) | AttributeKind::Enum(EnumDef { flags: true, .. })),
                    )
                }
                Role::Result(i) => (0x80 | i, false),
                Role::Results(i) => (0xc0 | i, true),
                Role::Attributes => (1, false),
                Role::Expected => (2, false),
                Role::AllExpected => (3, true),
            };
            roles = roles << 9 | 0x100 | u64::from(code);
            // A list that is not interned has no lasting name, so it goes by its length and its items.
            if is_list && is_scratch(word) {
                parts.signature.push(!(self.items(Items(word)).len() as Word));
                self.items(Items(word)).iter().for_each(|&item| parts.signature.push(item));
            } else {
                parts.signature.push(word);
            }
        }
        parts.signature.push(roles);
        parts.signature.push(kind.0.into());
        let builds_region = !def.defaults.is_empty() && parts.regions.contains(&Region::NONE);
        if arguments.len() > 7 || !def.has_local_formulas || builds_region {
            parts.signature.spoil();
        }
        Ok(())
    }

    fn read_links(&self, parts: &mut Parts, def: &OpDef, role: Role, word: Word) {
        let items = || self.items(Items(word)).iter().copied();
        match role {
            Role::Region if word == 0 && def.regions[parts.regions.len()].arity == Arity::Variadic => {}
            Role::Region => parts.regions.push(Region::from_word(word)),
            Role::Regions => parts.regions.extend(items().map(Region::from_word)),
            Role::Successor if word == 0 && def.successors[parts.successors.len()].arity == Arity::Variadic => {}
            Role::Successor => parts.successors.push(Block::from_word(word)),
            _ => parts.successors.extend(items().map(Block::from_word)),
        }
    }

    fn note_small(&mut self, parts: &Parts, inferred: Inferred) {
        if let Some(shape) = parts.shape.as_ref().filter(|_| parts.signature.is_whole()) {
            self.caches.built_shapes.insert(shape, inferred);
        }
    }

    #[inline(never)]
    fn infer_and_create(&mut self, parts: &mut Parts, def: &'static OpDef, arguments: &[(Role, Word)]) -> Outcome {
        self.complete(parts, def, arguments)?;
        let words: SmallVec<[Word; 8]> =
            set_bits(parts.mask).filter(|&slot| slot < def.attributes.len()).map(|slot| parts.slots[slot]).collect();
        let Parts { mask, attributes, pointee, .. } = *parts;
        let mut inferred = Inferred {
            mask,
            attributes,
            pointee,
            result: parts.result_types.first().copied().unwrap_or_default(),
            words: [0; 3],
        };
        if let (Some(room), 0..=1) = (inferred.words.get_mut(..words.len()), parts.result_types.len()) {
            room.copy_from_slice(&words);
            if Switch::BuildSignatures.is_on() {
                self.caches.built_signatures.insert(&parts.signature, inferred);
            }
            self.note_small(parts, inferred);
        }
        self.create(parts, def, Slots { mask, words: &words }, attributes, &parts.result_types, pointee)
    }

    #[inline(always)]
    fn create(
        &mut self,
        parts: &Parts,
        def: &OpDef,
        slots: Slots,
        attributes: Attr,
        result_types: &[Type],
        pointee: Type,
    ) -> Outcome {
        if parts.successors.iter().any(|block| block.is_none()) {
            return Err(self.fail(|_| "a successor is `?`".to_owned()));
        }
        let op = self.insert(NewOp {
            kind: parts.kind,
            loc: self.ir.new_loc(),
            operands: &parts.operands,
            segments: if def.has_segments() { &parts.segments } else { &[] },
            result_types,
            slots,
            attributes,
            properties: Attr::NONE,
            successors: &parts.successors,
            regions: &parts.regions,
        })?;
        Ok(op.word() | pointee.word() << 32)
    }
}

/// A list of up to two items that fit 31 bits each, in one word.
#[inline]
fn packed(items: &[Word]) -> Option<Word> {
    let fits = items.len() <= 2 && items.iter().all(|&item| item >> 31 == 0);
    fits.then(|| items.iter().fold(1, |word, item| word << 31 | item))
}
