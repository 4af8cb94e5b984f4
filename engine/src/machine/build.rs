//! Building an op from a rule: converting its operands, deriving and inferring what was left out, and checking the rest.

use std::ops::Range;

use patternc_dsl::program::Role;
use patternc_dsl::schema::{
    Arity, AttributeKind, Derivation, Formula, MAX_ATTRIBUTES, OpDef, Part, TypeSpec, UNSET_INT, ValueDef,
};
use smallvec::SmallVec;

use super::{FromWord, Items, Machine, Outcome, Stop};
use crate::ir::{Attr, Block, NewOp, Op, OpKind, Region, Slots, Term, Type, Value, Word};

/// The op being built. Its buffers are reused.
#[derive(Default)]
pub(super) struct Draft(Option<Box<Parts>>);

struct Parts {
    kind: OpKind,
    /// As the rule gave them, with their pointees.
    given: Vec<Word>,
    /// After conversion.
    operands: Vec<Value>,
    segments: Vec<u32>,
    /// For each result group, its type or list of types. Zero until it is known.
    results: Vec<Word>,
    result_types: Vec<Type>,
    mask: u64,
    slots: [Word; MAX_ATTRIBUTES],
    attributes: Attr,
    regions: Vec<Region>,
    successors: Vec<Block>,
    pointee: Type,
}

impl Parts {
    fn new() -> Box<Self> {
        Box::new(Self {
            kind: OpKind::NONE,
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

    fn reset(&mut self, kind: OpKind, def: &OpDef) {
        (self.kind, self.mask, self.attributes, self.pointee) = (kind, 0, Attr::NONE, Type::NONE);
        self.given.clear();
        self.operands.clear();
        self.segments.clear();
        self.results.clear();
        self.results.extend(def.results.iter().map(|_| 0));
        self.result_types.clear();
        self.regions.clear();
        self.successors.clear();
    }

    fn group(&self, group: u8) -> Range<usize> {
        let start = self.segments[..group.into()].iter().sum::<u32>() as usize;
        start..start + self.segments[usize::from(group)] as usize
    }

    fn slot(&self, slot: u8) -> Option<Word> {
        (self.mask >> slot & 1 == 1).then_some(self.slots[usize::from(slot)])
    }

    fn set_slot(&mut self, slot: u8, word: Option<Word>) {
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
        let def = self.context.op_def(kind).ok_or(Stop)?;
        let mut parts = self.draft.0.take().unwrap_or_else(Parts::new);
        parts.reset(kind, def);
        let result = self.complete(&mut parts, def, arguments).and_then(|()| self.create(&parts, def));
        self.draft.0 = Some(parts);
        result.map_err(|Stop| {
            if self.is_runaway {
                Stop
            } else {
                self.fail(|machine| format!("cannot build `{}`: {}", def.name, machine.reason))
            }
        })
    }

    /// Builds an op like another, with other operands and result types. It takes the other's regions.
    pub(crate) fn rebuild(&mut self, op: Op, operands: &[Value], result_types: &[Type]) -> Outcome<Op> {
        let kind = self.body.kind(op);
        let fits = self.body.segments(op).is_empty() || operands.len() == self.body.operands(op).len();
        if op.is_none() || !fits || operands.contains(&Value::NONE) || result_types.contains(&Type::NONE) {
            return Err(self.fail(|_| "`rebuild` is given `?`, or operands that do not fit the op's groups".to_owned()));
        }
        let converts = self.converts_operands_of(kind);
        let operands =
            operands.iter().map(|&operand| if converts { self.converted(operand) } else { Ok(self.current(operand)) });
        let operands: Vec<Value> = operands.collect::<Outcome<_>>()?;
        let NewOp { loc, segments, slots, attributes, properties, successors, .. } = self.body.parts(op);
        let (segments, words, successors, regions) =
            (&segments.to_vec(), &slots.words.to_vec(), &successors.to_vec(), &self.body.regions(op).to_vec());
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
    #[inline]
    fn insert(&mut self, new: NewOp) -> Outcome<Op> {
        let (block, before) = self.place()?;
        let mut regions: SmallVec<[Region; 2]> = SmallVec::new();
        for &source in new.regions {
            let region = self.body.new_region();
            if source.is_some() {
                self.take_blocks(source, region, Block::NONE, block)?;
            }
            regions.push(region);
        }
        let op = self.body.new_op(&NewOp { regions: &regions, ..new });
        self.body.insert_op(block, before, op);
        self.edits.built.push(op);
        Ok(op)
    }

    fn complete(&mut self, parts: &mut Parts, def: &'static OpDef, arguments: &[(Role, Word)]) -> Outcome<()> {
        let mut expected = None;
        for &(role, word) in arguments {
            match role {
                Role::Operand => {
                    parts.given.extend((word != 0).then_some(word));
                    parts.segments.push((word != 0).into());
                }
                Role::Operands => {
                    parts.given.extend_from_slice(self.items(Items(word)));
                    parts.segments.push(self.items(Items(word)).len() as u32);
                }
                Role::Attribute(slot) => {
                    parts.set_slot(slot, self.stored_form(&def.attributes[usize::from(slot)], word)?)
                }
                Role::Attributes => self.add_attributes(parts, def, Attr::from_word(word))?,
                Role::Result(i) if def.results[usize::from(i)].arity == Arity::Variadic => {
                    parts.results[usize::from(i)] = self.list(&[word])?
                }
                Role::Result(i) | Role::Results(i) => parts.results[usize::from(i)] = word,
                Role::Expected => expected = Some(Items(self.list(&[word])?)),
                Role::AllExpected => expected = Some(Items(word)),
                Role::Region if word == 0 && def.regions[parts.regions.len()].arity == Arity::Variadic => {}
                Role::Region => parts.regions.push(Region::from_word(word)),
                Role::Regions => {
                    parts.regions.extend(self.items(Items(word)).iter().map(|&word| Region::from_word(word)))
                }
                Role::Successor => parts.successors.extend(Block::from_word(word).some()),
                Role::Successors => {
                    parts.successors.extend(self.items(Items(word)).iter().map(|&word| Block::from_word(word)))
                }
            }
        }
        self.convert_operands(parts, def)?;
        for derivation in def.derivations {
            self.derive(parts, def, derivation)?;
        }
        self.check_attributes(parts, def)?;
        self.infer_results(parts, def, expected)?;
        self.check_dependent_operands(parts, def)
    }

    /// An attribute that the rule also names keeps the value that it is given there.
    fn add_attributes(&mut self, parts: &mut Parts, def: &OpDef, dictionary: Attr) -> Outcome<()> {
        let (context, mut undeclared) = (self.context, Vec::new());
        for (name, value) in context.entries(dictionary) {
            match def.attribute(context.text(name)) {
                None => undeclared.push((name, value)),
                Some(slot) if parts.slot(slot as u8).is_some() => {}
                Some(slot) => match crate::text::decode_attribute(context, &def.attributes[slot].kind, value) {
                    Ok(word) => parts.set_slot(slot as u8, Some(word)),
                    Err(problem) => return Err(self.fail(|_| format!("`{}`: {problem}", context.show(name)))),
                },
            }
        }
        if !undeclared.is_empty() {
            parts.attributes = context.dictionary(&mut undeclared);
        }
        Ok(())
    }

    /// An op that the stage will convert in its turn takes the source values, and so does a group that only they fit.
    fn convert_operands(&mut self, parts: &mut Parts, def: &OpDef) -> Outcome<()> {
        let converts = self.converts_operands_of(parts.kind);
        let mut given = parts.given.iter().map(|&word| Value::from_word(word));
        for (group, &size) in def.operands.iter().zip(&parts.segments) {
            if size == 0 && group.arity == Arity::One {
                return Err(self.fail(|_| format!("`${}` is `?`", group.name)));
            }
            for source in given.by_ref().take(size as usize) {
                let mut value =
                    if converts || source.is_none() { self.converted(source)? } else { self.current(source) };
                if let TypeSpec::Satisfies { test, description } = group.ty {
                    let library = self.registry.op(parts.kind).map_or(0, |info| info.library);
                    if !self.passes(library, test, self.body.type_of(value).into()) {
                        value = self.current(source);
                        if !self.passes(library, test, self.body.type_of(value).into()) {
                            return Err(self.wrong_type(group, description, self.body.type_of(value).into()));
                        }
                    }
                }
                parts.operands.push(value);
            }
        }
        Ok(())
    }

    fn draft_part(&mut self, parts: &Parts, def: &OpDef, part: Part) -> Word {
        match part {
            Part::Attribute(slot) => self.rule_view(def.attributes[usize::from(slot)].kind, parts.slot(slot)),
            Part::ResultType(i) => parts.results[usize::from(i)],
            Part::ResultPointee(_) => parts.pointee.word(),
            Part::OperandPointee(i) => parts.given[parts.group(i)].first().map_or(0, |word| word >> 32),
            Part::OperandType(i) => {
                let values = &parts.operands[parts.group(i)];
                match def.operands[usize::from(i)].arity {
                    Arity::Variadic => {
                        self.list_from(|body, list| list.extend(values.iter().map(|&value| body.type_of(value).word())))
                            .0
                    }
                    _ => values.first().map_or(0, |&value| self.body.type_of(value).word()),
                }
            }
        }
    }

    fn draft_formula(&mut self, parts: &Parts, formula: &Formula) -> Outcome {
        self.apply(parts.kind, formula, |machine, def, part| machine.draft_part(parts, def, part))
    }

    fn derive(&mut self, parts: &mut Parts, def: &OpDef, derivation: &Derivation) -> Outcome<()> {
        let derived = self.draft_formula(parts, &derivation.formula)?;
        let (name, stated, derived) = match derivation.target {
            Part::OperandPointee(_) | Part::ResultPointee(_) => {
                parts.pointee = Type::from_word(derived);
                return Ok(());
            }
            Part::Attribute(slot) => {
                let attribute = &def.attributes[usize::from(slot)];
                let is_unset =
                    derived == if matches!(attribute.kind, AttributeKind::Int(_)) { UNSET_INT as Word } else { 0 };
                let (stated, derived) =
                    (parts.slot(slot), if is_unset { None } else { self.stored_form(attribute, derived)? });
                parts.set_slot(slot, derived);
                match (stated, derived, attribute.kind) {
                    (Some(stated), Some(derived), AttributeKind::Type { .. }) => (attribute.name, stated, derived),
                    (Some(stated), Some(derived), _) if stated != derived => {
                        return Err(self.fail(|_| format!("`{}` is not what the declaration derives", attribute.name)));
                    }
                    _ => return Ok(()),
                }
            }
            Part::ResultType(i) if parts.results[usize::from(i)] == 0 => {
                parts.results[usize::from(i)] = derived;
                return Ok(());
            }
            Part::ResultType(i) if def.results[usize::from(i)].arity != Arity::Variadic => {
                (def.results[usize::from(i)].name, parts.results[usize::from(i)], derived)
            }
            Part::OperandType(i) if def.operands[usize::from(i)].arity != Arity::Variadic => {
                (def.operands[usize::from(i)].name, self.draft_part(parts, def, derivation.target), derived)
            }
            _ => return Ok(()),
        };
        let (stated, derived) = (Type::from_word(stated), Type::from_word(derived));
        if stated.is_none() || derived.is_none() || self.context.same_type(stated, derived) {
            return Ok(());
        }
        let is_pointee = derivation.formula.inputs.iter().any(|part| matches!(part, Part::OperandPointee(_)));
        Err(self.fail(|machine| {
            let [stated, derived] = [stated, derived].map(|ty| machine.context.show(ty));
            match is_pointee {
                true => format!("the type of `{name}` is `{stated}`, but the pointer is known to point to `{derived}`; `reinterpret` it if that is meant"),
                false => format!("the type of `{name}` is `{stated}`, but must be `{derived}`"),
            }
        }))
    }

    fn check_attributes(&mut self, parts: &Parts, def: &OpDef) -> Outcome<()> {
        match (0..).zip(def.attributes).find(|(slot, attribute)| !attribute.optional && parts.slot(*slot).is_none()) {
            Some((_, attribute)) => Err(self.fail(|_| format!("`{}` is neither given nor derived", attribute.name))),
            None => Ok(()),
        }
    }

    fn infer_results(&mut self, parts: &mut Parts, def: &OpDef, expected: Option<Items>) -> Outcome<()> {
        for (i, group) in (0..).zip(def.results) {
            let implied = match group.ty {
                TypeSpec::SameAs(source) => self.draft_part(parts, def, source),
                TypeSpec::Computed(formula) | TypeSpec::Listed(formula) => self.draft_formula(parts, &formula)?,
                _ => 0,
            };
            let is_list = group.arity == Arity::Variadic;
            let mut word = parts.results[usize::from(i)];
            if word == 0 {
                let position = parts.result_types.len();
                word = match (group.ty, expected) {
                    (TypeSpec::Listed(_), _) => implied,
                    (_, Some(all)) if is_list => {
                        self.sublist(all, position.min(self.items(all).len())..self.items(all).len()).0
                    }
                    _ if is_list => 0,
                    _ if implied != 0 => implied,
                    _ => {
                        let alike = (0..).zip(def.operands).find(|(_, operand)| {
                            operand.ty == TypeSpec::SameAs(Part::ResultType(i)) && operand.arity == Arity::One
                        });
                        let shared = alike.map(|(group, _)| self.draft_part(parts, def, Part::OperandType(group)));
                        shared.or_else(|| self.items(expected?).get(position).copied()).unwrap_or(0)
                    }
                };
                parts.results[usize::from(i)] = word;
            }
            let start = parts.result_types.len();
            match group.arity {
                Arity::Variadic => {
                    parts.result_types.extend(self.items(Items(word)).iter().map(|&ty| Type::from_word(ty)))
                }
                Arity::Optional if word == 0 => {}
                _ => parts.result_types.push(Type::from_word(word)),
            }
            for position in start..parts.result_types.len() {
                self.check_result(parts.kind, group, implied, position - start, parts.result_types[position])?;
            }
        }
        Ok(())
    }

    fn check_result(
        &mut self,
        kind: OpKind,
        group: &ValueDef,
        implied: Word,
        position: usize,
        ty: Type,
    ) -> Outcome<()> {
        let wanted = match group.ty {
            _ if ty.is_none() => {
                return Err(
                    self.fail(|_| format!("the type of `${}` is not known; state it with `-> type`", group.name))
                );
            }
            TypeSpec::Satisfies { test, description } => {
                let library = self.registry.op(kind).map_or(0, |info| info.library);
                return if self.passes(library, test, ty.into()) {
                    Ok(())
                } else {
                    Err(self.wrong_type(group, description, ty.into()))
                };
            }
            TypeSpec::Listed(_) => Type::from_word(self.items(Items(implied)).get(position).copied().unwrap_or(0)),
            _ => Type::from_word(implied),
        };
        if wanted.is_none() || self.context.same_type(wanted, ty) {
            Ok(())
        } else {
            Err(self.other_type(group, wanted, ty))
        }
    }

    fn check_dependent_operands(&mut self, parts: &mut Parts, def: &OpDef) -> Outcome<()> {
        for (i, group) in (0..).zip(def.operands) {
            let implied = match group.ty {
                TypeSpec::SameAs(source) => self.draft_part(parts, def, source),
                TypeSpec::Computed(formula) | TypeSpec::Listed(formula) => self.draft_formula(parts, &formula)?,
                _ => continue,
            };
            for (position, operand) in parts.group(i).enumerate() {
                let wanted = Type::from_word(match group.ty {
                    TypeSpec::Listed(_) => self.items(Items(implied)).get(position).copied().unwrap_or(0),
                    _ => implied,
                });
                let found = self.body.type_of(parts.operands[operand]);
                if wanted.is_some() && !self.context.same_type(wanted, found) {
                    parts.operands[operand] = self.current(Value::from_word(parts.given[operand]));
                    if !self.context.same_type(wanted, self.body.type_of(parts.operands[operand])) {
                        return Err(self.other_type(group, wanted, found));
                    }
                }
            }
        }
        Ok(())
    }

    fn create(&mut self, parts: &Parts, def: &OpDef) -> Outcome {
        if parts.successors.iter().any(|block| block.is_none()) {
            return Err(self.fail(|_| "a successor is `?`".to_owned()));
        }
        let mut mask = parts.mask;
        let words: SmallVec<[Word; 8]> = std::iter::from_fn(|| {
            let word = parts.slots.get(mask.trailing_zeros() as usize).copied();
            mask &= mask.wrapping_sub(1);
            word
        })
        .collect();
        let op = self.insert(NewOp {
            kind: parts.kind,
            loc: self.body.loc(self.edits.root),
            operands: &parts.operands,
            segments: if def.has_segments() { &parts.segments } else { &[] },
            result_types: &parts.result_types,
            slots: Slots { mask: parts.mask, words: &words },
            attributes: parts.attributes,
            properties: Attr::NONE,
            successors: &parts.successors,
            regions: &parts.regions,
        })?;
        Ok(op.word() | parts.pointee.word() << 32)
    }

    #[cold]
    fn wrong_type(&mut self, group: &ValueDef, wanted: &str, found: Term) -> Stop {
        self.fail(|machine| format!("`${}` must be `{wanted}`, not `{}`", group.name, machine.context.show(found)))
    }

    #[cold]
    fn other_type(&mut self, group: &ValueDef, wanted: Type, found: Type) -> Stop {
        self.wrong_type(group, &self.context.show(wanted), found.into())
    }
}
