//! Types, and building ops as the engine does: a rule declines where the types of an op that it builds do not agree.

use super::explore::{Explored, Explorer, RunEnd, require, unsupported};
use super::sketch::SketchOp;
use super::words::SketchWord;
use patternc_schema::meaning::Domain;
use patternc_schema::program::Role;
use patternc_schema::{AttributeDef, AttributeKind, FunctionId, Part, Traits, TypeSpec};

/// The types that the prover knows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IntegerType {
    Signless(u32),
    Index,
}

impl Explorer<'_> {
    pub fn builtin(&mut self, name: &str, parameters: &[SketchWord]) -> Explored {
        match self.program.schema.terms.iter().position(|term| term.name == name) {
            Some(kind) => Ok(self.heap.term(kind as u32, parameters)),
            None => unsupported(format!("`{name}` is not declared")),
        }
    }

    pub fn index_type(&mut self) -> Explored {
        self.builtin("builtin.index", &[])
    }

    /// The attributes that an op does not declare have no bearing on what it computes.
    pub fn no_attributes(&mut self) -> Explored {
        let empty = self.heap.list(&[]);
        self.builtin("builtin.dictionary", &[empty, empty])
    }

    pub fn scalar(&self, ty: SketchWord) -> Explored<IntegerType> {
        let SketchWord::Term(kind, _) = ty else { return Err(RunEnd::Declined) };
        match (self.program.schema.terms[kind as usize].name, &*self.heap.items(ty)) {
            ("builtin.integer", &[SketchWord::Int(width @ 1..=128), SketchWord::NOTHING]) => {
                Ok(IntegerType::Signless(width as u32))
            }
            ("builtin.index", _) => Ok(IntegerType::Index),
            _ => unsupported("it involves a type other than `index` and the signless integers of 1 to 128 bits"),
        }
    }

    /// The bits that a constant of this type is written with.
    pub fn stored_width(&self, ty: SketchWord) -> Explored<u32> {
        Ok(if let IntegerType::Signless(width) = self.scalar(ty)? { width } else { 64 })
    }

    /// The bits that a value of this type has. A conversion decides those of `index`, and otherwise both are tried.
    pub fn width(&mut self, ty: SketchWord) -> Explored<u32> {
        match (self.scalar(ty)?, self.run.index_width) {
            (IntegerType::Signless(width), _) | (_, Some(width)) => Ok(width),
            _ => {
                let width = match Self::attempt(self.convert(ty))?.map(|converted| self.scalar(converted)) {
                    Some(Ok(IntegerType::Signless(width))) => width,
                    _ => [64, 32][self.choose(2)?],
                };
                Ok(*self.run.index_width.insert(width))
            }
        }
    }

    pub fn convert(&mut self, ty: SketchWord) -> Explored {
        require(ty != SketchWord::NOTHING)?;
        let schema = &self.program.schema;
        for rule in self.pass.converter.into_iter().flat_map(|converter| schema.type_rules(converter)) {
            let converted = self.call(rule.function, vec![ty])?;
            if converted != SketchWord::NOTHING {
                return Ok(converted);
            }
        }
        Ok(ty)
    }

    pub fn converted(&mut self, value: usize) -> Explored<usize> {
        let from = self.type_of(value);
        let to = self.convert(from)?;
        if to == from {
            return Ok(value);
        }
        let converted = self.run.sketch.add_value(to);
        self.run.sketch.values[converted].converts = Some(value);
        Ok(converted)
    }

    pub fn passes(&mut self, test: Option<FunctionId>, term: SketchWord) -> Explored<bool> {
        let Some(test) = test else { return Ok(true) };
        Ok(Self::attempt(self.call(test, vec![term]))?.is_some_and(|truth| truth != SketchWord::NOTHING))
    }

    pub fn verifies(&mut self, op: usize) -> Explored<bool> {
        let Some(verify) = self.run.sketch.ops[op].def.verify else { return Ok(true) };
        Ok(Self::attempt(self.call(verify, vec![SketchWord::Op(op)]))?.is_some())
    }

    /// The type that the declaration gives a part, or `?`.
    pub fn implied_type(&mut self, op: usize, spec: TypeSpec) -> Explored {
        match spec {
            TypeSpec::SameAs(part) => self.part(op, part),
            TypeSpec::Computed(formula) => {
                let inputs = formula.inputs.iter().map(|&part| self.part(op, part)).collect::<Explored<_>>()?;
                self.call(formula.function, inputs)
            }
            _ => Ok(SketchWord::NOTHING),
        }
    }

    pub fn allows(&mut self, op: usize, spec: TypeSpec, ty: SketchWord) -> Explored<bool> {
        match spec {
            TypeSpec::Satisfies { test, .. } => self.passes(Some(test), ty),
            _ => Ok([SketchWord::NOTHING, ty].contains(&self.implied_type(op, spec)?)),
        }
    }

    pub fn expected_types(&mut self) -> Explored<Vec<SketchWord>> {
        let results = self.run.sketch.ops[0].results.clone();
        results.into_iter().map(|result| self.convert(self.type_of(result))).collect()
    }

    pub fn replace_root(&mut self, new: &[SketchWord]) -> Explored {
        let old = self.run.sketch.ops[0].results.clone();
        require(old.len() == new.len())?;
        let mut replacements = Vec::new();
        for (old, &new) in old.into_iter().zip(new) {
            let SketchWord::Value(new) = new else {
                require(self.pass.converter.is_none())?;
                replacements.push(None);
                continue;
            };
            let (from, to) = (self.type_of(old), self.type_of(new));
            require(self.run.sketch.actual(new) != old && (from == to || self.convert(from)? == self.convert(to)?))?;
            replacements.push(Some(new));
        }
        self.run.sketch.replacements = Some(replacements);
        Ok(SketchWord::NOTHING)
    }

    pub fn build(&mut self, kind: u32, parts: &[(Role, SketchWord)]) -> Explored<usize> {
        self.run.effects += 1;
        let def = self.declared(kind)?;
        if !def.derivations.is_empty() || !def.defaults.is_empty() {
            return unsupported(format!("`{}` derives some of its parts", def.name));
        }
        let (mut given, mut expected) = (Vec::new(), Vec::new());
        let (mut types, mut attributes) =
            (vec![SketchWord::NOTHING; def.results.len()], vec![None; def.attributes.len()]);
        for &(role, word) in parts {
            match (role, word) {
                (Role::Operand, SketchWord::Value(value)) => given.push(self.run.sketch.actual(value)),
                (Role::Operand, _) => return Err(RunEnd::Declined),
                (Role::Attribute(slot), _) => attributes[usize::from(slot)] = Some(word),
                (Role::Result(i), _) => types[usize::from(i)] = word,
                (Role::Expected, _) => expected = vec![word],
                (Role::AllExpected, _) => expected = self.heap.items(word).to_vec(),
                (Role::Attributes, _) if word == SketchWord::NOTHING || word == self.no_attributes()? => {}
                _ => return unsupported(format!("it builds `{}` in a way that the prover does not follow", def.name)),
            }
        }
        let attributes = def.attributes.iter().zip(attributes).map(|(def, word)| self.checked(def, word).map(Some));
        let attributes = attributes.collect::<Explored<_>>()?;

        // An op that the pass will convert in its turn takes the source values, and so does a group that only they fit.
        let converts = !self.pass.lists_as_illegal(def);
        let mut operands = Vec::new();
        for (group, &source) in def.operands.iter().zip(&given) {
            let mut value = if converts { self.converted(source)? } else { source };
            if let TypeSpec::Satisfies { test, .. } = group.ty
                && !self.passes(Some(test), self.type_of(value))?
            {
                value = require(self.passes(Some(test), self.type_of(source))?).map(|()| source)?;
            }
            operands.push(value);
        }
        let (sketch, op) = (&self.run.sketch, self.run.sketch.ops.len());
        let results = Vec::from_iter(sketch.values.len()..sketch.values.len() + types.len());
        for (i, ty) in types.into_iter().enumerate() {
            let result = self.run.sketch.add_value(ty);
            self.run.sketch.values[result].definer = Some((op, i));
        }
        self.run.sketch.ops.push(SketchOp { kind, def, operands, results, attributes, is_built: true });
        self.infer_results(op, &expected)?;
        for (i, group) in def.operands.iter().enumerate() {
            if !self.allows(op, group.ty, self.type_of(self.run.sketch.ops[op].operands[i]))? {
                self.run.sketch.ops[op].operands[i] = given[i];
                require(self.allows(op, group.ty, self.type_of(given[i]))?)?;
            }
        }
        if !self.verifies(op)? {
            self.run.sketch.invalid.get_or_insert(op);
        }
        if def.traits.has(Traits::CONSTANT) {
            self.read_constant(op)?;
        }
        Ok(op)
    }

    fn type_of(&self, value: usize) -> SketchWord {
        self.run.sketch.values[value].ty
    }

    fn part(&mut self, op: usize, part: Part) -> Explored {
        match part {
            Part::Attribute(slot) => self.attribute(op, slot.into()),
            Part::OperandType(i) => Ok(self.type_of(self.run.sketch.ops[op].operands[usize::from(i)])),
            Part::ResultType(i) => Ok(self.type_of(self.run.sketch.ops[op].results[usize::from(i)])),
            Part::OperandPointee(_) | Part::ResultPointee(_) | Part::Region(_) => Ok(SketchWord::NOTHING),
        }
    }

    /// The attribute as the rule would read it back.
    fn checked(&mut self, def: &AttributeDef, word: Option<SketchWord>) -> Explored {
        require(def.optional || word.is_some())?;
        let word = word.unwrap_or(SketchWord::NOTHING);
        match def.kind {
            AttributeKind::Enum(cases) if cases.flags => {
                let bits = self.stored(def, word)?;
                let names: Vec<SketchWord> = cases.flags_in(bits).map(|name| self.heap.string(name)).collect();
                Ok(self.heap.list(&names))
            }
            AttributeKind::Unit | AttributeKind::Bool => Ok(word),
            AttributeKind::Enum(_) | AttributeKind::Attr { .. } => {
                require(def.optional || word != SketchWord::NOTHING)?;
                self.stored(def, word).map(|_| word)
            }
            _ => unsupported(format!("it builds an op with the attribute `{}`", def.name)),
        }
    }

    /// The number that a meaning sees for an attribute.
    pub fn stored(&self, def: &AttributeDef, word: SketchWord) -> Explored<i64> {
        let AttributeKind::Enum(cases) = def.kind else { return Ok((word == true.into()).into()) };
        let number = |name| self.heap.text(name).and_then(|name| cases.value_of(&name)).ok_or(RunEnd::Declined);
        match word {
            SketchWord::String(_) => number(word),
            _ => self.heap.items(word).iter().try_fold(0, |bits, &name| Ok(bits | number(name)?)),
        }
    }

    fn infer_results(&mut self, op: usize, expected: &[SketchWord]) -> Explored<()> {
        let SketchOp { def, operands, results, .. } = self.run.sketch.ops[op].clone();
        for (i, (group, result)) in def.results.iter().zip(results).enumerate() {
            let alike =
                def.operands.iter().position(|operand| operand.ty == TypeSpec::SameAs(Part::ResultType(i as u8)));
            let sources = [self.type_of(result), self.implied_type(op, group.ty)?];
            let mut sources =
                sources.into_iter().chain(alike.map(|i| self.type_of(operands[i]))).chain(expected.get(i).copied());
            let ty = sources.find(|&ty| ty != SketchWord::NOTHING).ok_or(RunEnd::Declined)?;
            self.run.sketch.values[result].ty = ty;
            require(self.allows(op, group.ty, ty)?)?;
        }
        Ok(())
    }

    fn read_constant(&mut self, op: usize) -> Explored<()> {
        let (attribute, result) = (self.attribute(op, 0)?, self.run.sketch.ops[op].results[0]);
        let width = self.stored_width(self.type_of(result))?;
        let is_integer = |kind: u32| self.program.schema.terms[kind as usize].name == "builtin.integer_attr";
        match (attribute, &*self.heap.items(attribute)) {
            (SketchWord::Term(kind, _), &[number, ty, _])
                if is_integer(kind) && (ty == self.type_of(result) || self.stored_width(ty)? > 1) =>
            {
                let number = self.formula(number)?;
                self.run.sketch.values[result].constant = Some(self.formulas.resize(&number, width, true));
                Ok(())
            }
            _ => unsupported("it builds a constant that is no plain integer"),
        }
    }
}
