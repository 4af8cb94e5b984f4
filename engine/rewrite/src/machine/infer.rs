//! Completing an op that a rule builds: deriving and inferring what was left out, and checking the rest.

use patternc_ir::registry::LibraryId;
use patternc_ir::{Attr, OpKind, Region, Term, Type, Value, Word, set_bits};
use patternc_schema::program::Role;
use patternc_schema::{Arity, AttributeKind, Derivation, Formula, OpDef, Part, TypeSpec, UNSET_INT, ValueDef};

use super::build::Parts;
use super::{Items, Machine, Outcome, Stop};

impl Machine<'_> {
    pub(super) fn complete(
        &mut self,
        parts: &mut Parts,
        def: &'static OpDef,
        arguments: &[(Role, Word)],
    ) -> Outcome<()> {
        (parts.mask, parts.attributes, parts.pointee) = (0, Attr::NONE, Type::NONE);
        parts.results.clear();
        parts.results.resize(def.results.len(), 0);
        parts.result_types.clear();
        let mut expected = None;
        for &(role, word) in arguments {
            match role {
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
                _ => {}
            }
        }
        self.check_operands(parts, def)?;
        // Each default may read those before it, and some wait for the result types.
        let waits = |default: &Derivation| {
            matches!(default.target, Part::Region(_))
                || default.formula.inputs.iter().any(|part| matches!(part, Part::ResultType(_)))
        };
        let first_late = def.defaults.iter().position(waits).unwrap_or(def.defaults.len());
        let (early, late) = def.defaults.split_at(first_late);
        early.iter().try_for_each(|default| self.fill_default(parts, def, default))?;
        for derivation in def.derivations {
            self.derive(parts, def, derivation)?;
        }
        self.check_attributes(parts, def, late)?;
        self.infer_results(parts, def, expected)?;
        late.iter().try_for_each(|default| self.fill_default(parts, def, default))?;
        self.check_attributes(parts, def, &[])?;
        self.check_dependent_operands(parts, def)
    }

    fn fill_default(&mut self, parts: &mut Parts, def: &OpDef, default: &Derivation) -> Outcome<()> {
        match default.target {
            Part::Attribute(slot) if parts.slot(slot).is_none() => {
                let word = self.draft_formula(parts, &default.formula)?;
                parts.set_slot(slot, self.stored_form(def.slot(slot), word)?);
            }
            Part::Region(region) if parts.regions[usize::from(region)].is_none() => {
                parts.regions[usize::from(region)] = Region::from_word(self.draft_formula(parts, &default.formula)?);
            }
            _ => {}
        }
        Ok(())
    }

    /// An attribute that the rule also names keeps the value that it is given there.
    fn add_attributes(&mut self, parts: &mut Parts, def: &OpDef, dictionary: Attr) -> Outcome<()> {
        let (context, mut undeclared) = (self.context, Vec::new());
        for (name, value) in context.entries(dictionary) {
            match def.attribute(context.text(name)) {
                None => undeclared.push((name, value)),
                Some(slot) if parts.slot(slot as u8).is_some() => {}
                Some(slot) => match patternc_text::decode_attribute(context, &def.attributes[slot].kind, value) {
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

    /// A group that only the source values fit gets those, not the converted ones.
    fn check_operands(&mut self, parts: &mut Parts, def: &OpDef) -> Outcome<()> {
        let library = self.registry.op(parts.kind).map_or(LibraryId::BUILTIN, |info| info.library);
        for (i, group) in (0..).zip(def.operands) {
            if parts.group(i).is_empty() && group.arity == Arity::One {
                return Err(self.fail(|_| format!("`${}` is `?`", group.name)));
            }
            let TypeSpec::Satisfies { test, description } = group.ty else { continue };
            for operand in parts.group(i) {
                if !self.passes(library, test, self.ir.body.type_of(parts.operands[operand]).into()) {
                    let ty = self.use_source(parts, operand);
                    if !self.passes(library, test, ty.into()) {
                        return Err(self.wrong_type(group, description, ty.into()));
                    }
                }
            }
        }
        Ok(())
    }

    /// Puts the source value in the place of a converted operand, and returns its type.
    fn use_source(&mut self, parts: &mut Parts, operand: usize) -> Type {
        parts.is_unique = true;
        parts.operands[operand] = self.current(Value::from_word(parts.given[operand]));
        self.ir.body.type_of(parts.operands[operand])
    }

    fn draft_part(&mut self, parts: &Parts, def: &OpDef, part: Part) -> Word {
        match part {
            Part::Attribute(slot) => self.rule_view(&def.attributes[usize::from(slot)].kind, parts.slot(slot)),
            Part::ResultType(i) => parts.results[usize::from(i)],
            Part::ResultPointee(_) => parts.pointee.word(),
            Part::Region(_) => 0,
            Part::OperandPointee(i) => parts.given[parts.group(i)].first().map_or(0, |word| word >> 32),
            Part::OperandType(i) => {
                let values = &parts.operands[parts.group(i)];
                match def.operands[usize::from(i)].arity {
                    Arity::Variadic => {
                        self.list_from(|body, list| list.extend(values.iter().map(|&value| body.type_of(value).word())))
                            .0
                    }
                    _ => values.first().map_or(0, |&value| self.ir.body.type_of(value).word()),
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

    fn check_attributes(&mut self, parts: &Parts, def: &OpDef, to_come: &[Derivation]) -> Outcome<()> {
        let mut missing = set_bits(self.registry.op(parts.kind).map_or(0, |info| info.required_slots) & !parts.mask);
        match missing.find(|&slot| to_come.iter().all(|it| it.target != Part::Attribute(slot as u8))) {
            Some(slot) => Err(self.fail(|_| format!("`{}` is neither given nor derived", def.attributes[slot].name))),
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
                let library = self.registry.op(kind).map_or(LibraryId::BUILTIN, |info| info.library);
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
                let found = self.ir.body.type_of(parts.operands[operand]);
                if wanted.is_some() && !self.context.same_type(wanted, found) {
                    let source = self.use_source(parts, operand);
                    if !self.context.same_type(wanted, source) {
                        return Err(self.other_type(group, wanted, found));
                    }
                }
            }
        }
        Ok(())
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
