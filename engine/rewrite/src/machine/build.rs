//! Building an op from a rule's arguments.

use std::ops::Range;

use patternc_ir::cache::Switch;
use patternc_ir::registry::OpInfo;
use patternc_ir::{Attr, Block, Blueprint, Instance, NewOp, Op, OpKind, Region, Slots, Type, Value, Word, set_bits};
use patternc_schema::program::Role;
use patternc_schema::{Arity, MAX_ATTRIBUTES, OpDef, Traits};
use smallvec::SmallVec;

use super::{FromWord, Items, Machine, Outcome, Stop};
use crate::caches::Caches;
use crate::evaluator::is_scratch;

/// What an op with regions counts as. The verifier refuses deep nesting, but the walks before it must get through.
const NESTING_STEPS: usize = 500;

/// In a key, each argument's role takes so many bits of two words.
const ROLE_BITS: usize = 9;
const MAX_ROLES: usize = 128 / ROLE_BITS;
/// A build with a longer key seldom comes again.
const MAX_KEY: usize = 64;

/// The op being built.
pub(super) struct Parts {
    /// All that inference depends on, unless `is_unique`.
    key: Vec<Word>,
    /// After conversion.
    pub operands: Vec<Value>,
    pub regions: Vec<Region>,
    pub successors: Vec<Block>,

    // The rest is only needed for a key that is new.
    pub kind: OpKind,
    pub is_unique: bool,
    /// The operands as the rule gave them, with their pointees.
    pub given: Vec<Word>,
    pub segments: Vec<u32>,
    /// For each result group, its type or list of types. Zero until it is known.
    pub results: Vec<Word>,
    pub result_types: Vec<Type>,
    pub mask: u64,
    pub slots: [Word; MAX_ATTRIBUTES],
    pub attributes: Attr,
    pub pointee: Type,
}

impl Parts {
    #[cold]
    fn new() -> Box<Self> {
        Box::new(Self {
            key: Vec::new(),
            operands: Vec::new(),
            regions: Vec::new(),
            successors: Vec::new(),
            kind: OpKind::NONE,
            is_unique: false,
            given: Vec::new(),
            segments: Vec::new(),
            results: Vec::new(),
            result_types: Vec::new(),
            mask: 0,
            slots: [0; MAX_ATTRIBUTES],
            attributes: Attr::NONE,
            pointee: Type::NONE,
        })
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
        let mut parts = self.draft.take().unwrap_or_else(Parts::new);
        let result = self.build_from(&mut parts, kind, info, arguments);
        self.draft = Some(parts);
        result.map_err(|Stop| self.cannot_build(info.def))
    }

    #[cold]
    fn cannot_build(&mut self, def: &OpDef) -> Stop {
        if self.evaluator.is_runaway {
            return Stop;
        }
        self.fail(|machine| format!("cannot build `{}`: {}", def.name, machine.evaluator.reason))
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

    #[inline(always)]
    fn build_from(&mut self, parts: &mut Parts, kind: OpKind, info: &OpInfo, arguments: &[(Role, Word)]) -> Outcome {
        self.read_arguments(parts, kind, info, arguments)?;
        if !parts.regions.is_empty() && self.caches.builds.get(&parts.key).is_some() {
            let (block, _) = self.place()?;
            parts.regions = self.take_regions(&parts.regions, block)?;
        }
        let Some([pointee, words @ ..]) = self.caches.builds.get(&parts.key) else {
            let op = self.infer_and_insert(parts, kind, info, arguments)?;
            return Ok(op.word() | parts.pointee.word() << 32);
        };
        let (pointee, blueprint, loc) = (Type::from_word(*pointee), Blueprint(words), self.ir.new_loc());
        let (block, before) = match self.ir.place() {
            Ok(place) => place,
            Err(refusal) => return Err(self.refused(refusal)),
        };
        let (operands, Parts { successors, regions, .. }) = (parts.operands.iter().copied(), &*parts);
        let op = self.ir.body.build_like(blueprint, Instance { block, before, loc, operands, successors, regions });
        self.ir.edits.built.push(op);
        self.spend_kept(size_of::<Value>() * (blueprint.operand_count() + blueprint.result_count()))?;
        Ok(op.word() | pointee.word() << 32)
    }

    /// Takes the operands, regions and successors, and makes the key.
    #[inline(always)]
    fn read_arguments(
        &mut self,
        parts: &mut Parts,
        kind: OpKind,
        info: &OpInfo,
        arguments: &[(Role, Word)],
    ) -> Outcome<()> {
        parts.key.clear();
        parts.operands.clear();
        parts.regions.clear();
        parts.successors.clear();
        let (converts, mut roles) = (self.converts_operands_of(kind), 0u128);
        for &(role, word) in arguments {
            let code = match role {
                Role::Operand if word == 0 => 0,
                Role::Operand => self.read_operand(parts, word, converts).map(|()| 1)?,
                Role::Operands => self.read_operands(parts, Items(word), converts)?,
                Role::Region | Role::Regions | Role::Successor | Role::Successors => {
                    self.read_links(parts, info.def, role, word)?
                }
                Role::Attribute(slot) => self.read_word(parts, word, info.list_slots >> slot & 1 == 1, 0x40 | slot),
                Role::Result(i) => self.read_word(parts, word, false, 0x80 | i),
                Role::Results(i) => self.read_word(parts, word, true, 0xc0 | i),
                Role::Attributes => self.read_word(parts, word, false, 1),
                Role::Expected => self.read_word(parts, word, false, 2),
                Role::AllExpected => self.read_word(parts, word, true, 3),
            };
            roles = roles << ROLE_BITS | u128::from(code);
        }
        if arguments.len() * ROLE_BITS > 64 {
            parts.key.push((roles >> 64) as Word);
        }
        parts.key.extend_from_slice(&[roles as Word, Word::from(kind.0) | (arguments.len() as Word) << 32]);
        Ok(())
    }

    #[inline(always)]
    fn read_operand(&mut self, parts: &mut Parts, given: Word, converts: bool) -> Outcome<()> {
        let source = Value::from_word(given);
        let value = if converts || source.is_none() { self.converted(source)? } else { self.current(source) };
        parts.key.push(given >> 32 << 32 | self.ir.body.type_of(value).word());
        parts.operands.push(value);
        Ok(())
    }

    /// This and the next two give the argument's code among the roles of a key.
    #[inline(never)]
    fn read_operands(&mut self, parts: &mut Parts, list: Items, converts: bool) -> Outcome<u16> {
        let count = self.items(list).len();
        for i in 0..count {
            self.read_operand(parts, self.items(list)[i], converts)?;
        }
        Ok(count as u8 as u16)
    }

    #[inline(always)]
    fn read_word(&self, parts: &mut Parts, word: Word, is_list: bool, code: u8) -> u16 {
        // A list that is not interned has no lasting name, so it goes by its length and its items.
        if is_list && is_scratch(word) {
            let items = self.items(Items(word));
            parts.key.push(!(items.len() as Word));
            items.iter().for_each(|&item| parts.key.push(item));
        } else {
            parts.key.push(word);
        }
        0x100 | u16::from(code)
    }

    #[inline(never)]
    fn read_links(&mut self, parts: &mut Parts, def: &OpDef, role: Role, word: Word) -> Outcome<u16> {
        let items = || self.items(Items(word)).iter().copied();
        match role {
            Role::Region if word == 0 && def.regions[parts.regions.len()].arity == Arity::Variadic => {}
            Role::Region => parts.regions.push(Region::from_word(word)),
            Role::Regions => parts.regions.extend(items().map(Region::from_word)),
            Role::Successor if word == 0 && def.successors[parts.successors.len()].arity == Arity::Variadic => {}
            Role::Successor => parts.successors.push(Block::from_word(word)),
            _ => parts.successors.extend(items().map(Block::from_word)),
        }
        if parts.successors.contains(&Block::NONE) {
            return Err(self.fail(|_| "a successor is `?`".to_owned()));
        }
        let lacks_region = Word::from(parts.regions.contains(&Region::NONE));
        let counts = lacks_region << 63 | (parts.regions.len() as Word) << 32 | parts.successors.len() as Word;
        Ok(self.read_word(parts, counts, false, 4))
    }

    #[inline(never)]
    fn infer_and_insert(
        &mut self,
        parts: &mut Parts,
        kind: OpKind,
        info: &OpInfo,
        arguments: &[(Role, Word)],
    ) -> Outcome<Op> {
        let def = info.def;
        let builds_region = !def.defaults.is_empty() && parts.regions.contains(&Region::NONE);
        let is_long = arguments.len() > MAX_ROLES || parts.key.len() > MAX_KEY;
        (parts.kind, parts.is_unique) = (kind, is_long || builds_region || !def.has_local_formulas);
        self.read_groups(parts, arguments);
        self.complete(parts, def, arguments)?;
        let words: SmallVec<[Word; 8]> =
            set_bits(parts.mask).filter(|&slot| slot < def.attributes.len()).map(|slot| parts.slots[slot]).collect();
        let op = self.insert(NewOp {
            kind,
            loc: self.ir.new_loc(),
            operands: &parts.operands,
            segments: if info.has_segments { &parts.segments } else { &[] },
            result_types: &parts.result_types,
            slots: Slots { mask: parts.mask, words: &words },
            attributes: parts.attributes,
            properties: Attr::NONE,
            successors: &parts.successors,
            regions: &parts.regions,
        })?;
        if !parts.is_unique && !info.traits.has(Traits::SYMBOL) && Switch::Builds.is_on() {
            self.remember_build(parts, op);
        }
        Ok(op)
    }

    fn remember_build(&mut self, parts: &mut Parts, op: Op) {
        let (Caches { builds, shaper, .. }, length) = (&mut self.caches, parts.key.len());
        shaper.give_shape(self.context, &mut self.ir.body, op);
        if builds.is_full() {
            builds.clear();
        }
        parts.key.push(parts.pointee.word());
        if self.ir.body.write_blueprint(op, &mut parts.key).is_some() {
            builds.insert(&parts.key[..length], &parts.key[length..]);
        }
    }

    fn read_groups(&self, parts: &mut Parts, arguments: &[(Role, Word)]) {
        parts.given.clear();
        parts.segments.clear();
        for (role, word) in arguments {
            let group = match role {
                Role::Operand if *word == 0 => &[],
                Role::Operand => std::slice::from_ref(word),
                Role::Operands => self.items(Items(*word)),
                _ => continue,
            };
            group.iter().for_each(|&given| parts.given.push(given));
            parts.segments.push(group.len() as u32);
        }
    }
}
