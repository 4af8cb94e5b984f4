//! Makes up the source ops of a sketch, as the rule asks about them.

use std::rc::Rc;

use super::explore::{Explored, Explorer, RunEnd, require, unsupported};
use super::formula::FormulaId;
use super::sketch::{SketchOp, SketchValue};
use super::words::SketchWord;
use patternc_schema::meaning::Domain;
use patternc_schema::plan::{ANY_CONSTANT, Path, Question, Test};
use patternc_schema::{Arity, AttributeKind, FunctionId, OpDef, Part, Traits, TypeSpec};

/// A function that walks up from a value could ask for ever more of them.
const MAX_SOURCE_OPS: usize = 16;

/// Of the flags of one attribute that a rule reads.
const MAX_FLAGS: usize = 8;

impl Explorer<'_> {
    /// Makes up IR that passes the plan's tests, and returns the root.
    pub fn matched(&mut self, tests: &[Test]) -> Explored<usize> {
        let mut places = Vec::new();
        self.grow(Vec::new(), None, tests, &mut places)?;
        for test in tests {
            let at =
                |path: &Path| places.iter().find(|place| place.0 == *path).map(|place| place.1).ok_or(RunEnd::Declined);
            match &test.question {
                Question::Op(_) => {}
                Question::Same(first, second) => {
                    let (a, b) = (at(first)?, at(second)?);
                    require(self.are_same_value(a, b)?)?;
                }
                // The rule's body asks this again.
                Question::Constant(_) if test.answer == ANY_CONSTANT => {}
                Question::Constant(path) => {
                    let value = self.run.sketch.actual(at(path)?);
                    let bits = self.make_constant(value)?;
                    let number = self.formulas.constant(test.answer, 64);
                    let is_same = self.is_number(bits, number);
                    self.assume(is_same)?;
                }
            }
        }
        Ok(0)
    }

    /// The op that a test puts at this place, and those above it. `places` lists the values that there are so far.
    fn grow(
        &mut self,
        path: Path,
        value: Option<usize>,
        tests: &[Test],
        places: &mut Vec<(Path, usize)>,
    ) -> Explored<()> {
        let Some(test) = tests.iter().find(|test| matches!(&test.question, Question::Op(at) if *at == path)) else {
            return Ok(());
        };
        let kind = test.answer as u32;
        let paths: Vec<Path> =
            (0..self.declared(kind)?.operands.len() as u8).map(|i| [&path[..], &[i]].concat()).collect();
        let are_same = |a: &Path, b: &Path| {
            tests.iter().any(|test| test.question == Question::Same(a.min(b).clone(), a.max(b).clone()))
        };
        let op = match value.and_then(|value| self.run.sketch.values[value].definer) {
            Some((op, _)) => require(self.run.sketch.ops[op].kind == kind).map(|()| op)?,
            None => {
                // Sharing a value from the start spares trying every pair of types for it.
                let mut operands = Vec::new();
                for path in &paths {
                    let shared = places.iter().find(|place| are_same(&place.0, path)).map(|place| place.1);
                    require(
                        !shared.zip(value).is_some_and(|(shared, value)| self.run.sketch.depends_on(shared, value)),
                    )?;
                    operands.push(shared.unwrap_or_else(|| self.run.sketch.add_value(SketchWord::NOTHING)));
                    places.push((path.clone(), operands[operands.len() - 1]));
                }
                self.source_op(kind, operands, value.map(|value| (value, 0)))?
            }
        };
        for (path, operand) in paths.into_iter().zip(self.run.sketch.ops[op].operands.clone()) {
            places.push((path.clone(), operand));
            self.grow(path, Some(operand), tests, places)?;
        }
        Ok(())
    }

    /// The declaration of an op that the prover can follow.
    pub fn declared(&self, kind: u32) -> Explored<&'static OpDef> {
        let def = self.program.schema.ops.at(kind as usize);
        let is_constant = def.traits.has(Traits::CONSTANT) && def.operands.is_empty();
        let is_plain = def.operands.iter().chain(def.results).all(|group| group.arity == Arity::One)
            && def.regions.is_empty()
            && def.successors.is_empty();
        match def.meaning {
            None if !is_constant => unsupported(format!("`{}` has no meaning", def.name)),
            Some(meaning) if meaning.results.len() != def.results.len() => {
                unsupported(format!("`{}` gives a struct", def.name))
            }
            _ if !is_plain || !def.traits.has(Traits::PURE) => {
                unsupported(format!("`{}` is not a pure op on values", def.name))
            }
            _ => Ok(def),
        }
    }

    /// An op that verifies. Of its operands, those whose type is `?` are given one.
    fn source_op(&mut self, kind: u32, operands: Vec<usize>, result: Option<(usize, usize)>) -> Explored<usize> {
        let (def, sketch) = (self.declared(kind)?, &mut self.run.sketch);
        if sketch.ops.iter().filter(|op| !op.is_built).count() == MAX_SOURCE_OPS {
            return unsupported(format!("it looks at more than {MAX_SOURCE_OPS} ops"));
        }
        let op = sketch.ops.len();
        let result = |i| {
            let value = result
                .filter(|result| result.1 == i)
                .map_or_else(|| sketch.add_value(SketchWord::NOTHING), |result| result.0);
            sketch.values[value].definer = Some((op, i));
            value
        };
        let results: Vec<usize> = (0..def.results.len()).map(result).collect();
        let values: Vec<usize> = operands.iter().chain(&results).copied().collect();
        sketch.ops.push(SketchOp {
            kind,
            def,
            operands,
            results,
            attributes: vec![None; def.attributes.len()],
            is_built: false,
        });

        let is_constant = def.traits.has(Traits::CONSTANT);
        let specs = || def.operands.iter().chain(def.results).map(|group| group.ty).zip(values.iter().copied());
        self.share_types(op, &values);
        for (spec, value) in specs() {
            let test = match spec {
                TypeSpec::Satisfies { test, .. } => Some(test),
                TypeSpec::Any => None,
                // A constant's attribute is made from its type.
                TypeSpec::Computed(formula) if is_constant && !formula.inputs.is_empty() => None,
                _ => continue,
            };
            if self.run.sketch.values[value].ty == SketchWord::NOTHING {
                self.run.sketch.values[value].ty = self.choose_type(test)?;
                self.share_types(op, &values);
            }
        }
        for (spec, value) in specs() {
            if self.run.sketch.values[value].ty == SketchWord::NOTHING {
                self.run.sketch.values[value].ty = self.implied_type(op, spec)?;
                self.share_types(op, &values);
            }
        }
        if is_constant {
            self.make_constant(values[0])?;
        }
        for (spec, value) in specs() {
            let ty = self.run.sketch.values[value].ty;
            if ty == SketchWord::NOTHING {
                return unsupported(format!("the types of `{}` depend on each other", def.name));
            }
            require(self.allows(op, spec, ty)?)?;
        }
        require(self.verifies(op)?).map(|()| op)
    }

    /// Hands known types on between the parts that are declared to have the same.
    fn share_types(&mut self, op: usize, values: &[usize]) {
        let def = self.run.sketch.ops[op].def;
        for _ in values {
            for (group, &value) in def.operands.iter().chain(def.results).zip(values) {
                let other = match group.ty {
                    TypeSpec::SameAs(Part::OperandType(i)) => values[usize::from(i)],
                    TypeSpec::SameAs(Part::ResultType(i)) => values[def.operands.len() + usize::from(i)],
                    _ => continue,
                };
                let all = &mut self.run.sketch.values;
                match (all[value].ty, all[other].ty) {
                    (SketchWord::NOTHING, ty) => all[value].ty = ty,
                    (ty, SketchWord::NOTHING) => all[other].ty = ty,
                    _ => {}
                }
            }
        }
    }

    fn choose_type(&mut self, test: Option<FunctionId>) -> Explored {
        let key = (test, self.widths.len());
        let types = match self.passing.get(&key) {
            Some(types) => types.clone(),
            None => {
                let mut types = Vec::new();
                for width in self.widths.iter().copied().map(Some).chain([None]) {
                    let ty = match width {
                        Some(width) => {
                            self.builtin("builtin.integer", &[SketchWord::Int(width.into()), SketchWord::NOTHING])?
                        }
                        None => self.index_type()?,
                    };
                    types.extend(self.passes(test, ty)?.then_some(ty));
                }
                self.passing.entry(key).or_insert(Rc::from(types)).clone()
            }
        };
        self.run.free_widths += usize::from(types.len() > 2);
        Ok(types[self.choose(types.len())?])
    }

    /// An attribute as a rule sees it. One of a source op is chosen when it is first read.
    pub fn attribute(&mut self, op: usize, slot: usize) -> Explored {
        let SketchOp { def, ref attributes, ref results, .. } = self.run.sketch.ops[op];
        if let Some(known) = attributes[slot] {
            return Ok(known);
        }
        let (attribute, constant) =
            (def.attributes[slot], results.first().filter(|_| slot == 0 && def.traits.has(Traits::CONSTANT)));
        let word = match (attribute.kind, constant) {
            (AttributeKind::Attr { test, .. }, Some(&result)) => {
                let bits = self.make_constant(result)?;
                let number = self.formulas.resize(&bits, 64, true);
                let word = self.integer_attribute(number, self.run.sketch.values[result].ty)?;
                require(self.passes(test, word)?).map(|()| word)?
            }
            (AttributeKind::Unit | AttributeKind::Bool, None) => (!self.either()?).into(),
            (AttributeKind::Enum(cases), None) if !cases.flags => {
                let chosen = self.choose(cases.cases.len() + usize::from(attribute.optional))?;
                cases.cases.get(chosen).map_or(SketchWord::NOTHING, |case| self.heap.string(case.0))
            }
            (AttributeKind::Enum(cases), None) if cases.flags_in(!0).count() <= MAX_FLAGS => {
                let mut names = Vec::new();
                for name in cases.flags_in(!0) {
                    names.extend((!self.either()?).then(|| self.heap.string(name)));
                }
                self.heap.list(&names)
            }
            _ => return unsupported(format!("it reads the attribute `{}` of `{}`", attribute.name, def.name)),
        };
        self.run.sketch.ops[op].attributes[slot] = Some(word);
        Ok(word)
    }

    /// Chooses whether an open value is a constant.
    pub fn constant_of(&mut self, value: usize) -> Explored<Option<FormulaId>> {
        let known = &self.run.sketch.values[value];
        if known.constant.is_some()
            || known.is_not_constant
            || self.run.sketch.definer(value) != SketchWord::Definer(value)
        {
            let constant = known.constant;
            return Ok(constant.map(|bits| self.resolved(bits)));
        }
        if self.either()? {
            return self.make_constant(value).map(Some);
        }
        self.run.sketch.values[value].is_not_constant = true;
        Ok(None)
    }

    fn make_constant(&mut self, value: usize) -> Explored<FormulaId> {
        let SketchValue { ty, constant, definer, is_not_constant, .. } = self.run.sketch.values[value];
        if let Some(bits) = constant {
            return Ok(bits);
        }
        require(
            !is_not_constant && definer.is_none_or(|(op, _)| self.run.sketch.ops[op].def.traits.has(Traits::CONSTANT)),
        )?;
        let width = self.stored_width(ty)?;
        if width > 64 {
            return unsupported("it matches a constant of more than 64 bits");
        }
        let bits = self.fresh("constant", width);
        self.run.sketch.values[value].constant = Some(bits);
        self.run.sketch.values[value].has_definer = Some(true);
        Ok(bits)
    }

    pub fn is_op(&mut self, op: SketchWord, kind: u32) -> Explored<bool> {
        let value = match op {
            SketchWord::Op(op) => return Ok(self.run.sketch.ops[op].kind == kind),
            SketchWord::Definer(value) => value,
            _ => return Ok(false),
        };
        let (def, known) = (self.program.schema.ops.at(kind as usize), &self.run.sketch.values[value]);
        let is_excluded =
            if def.traits.has(Traits::CONSTANT) { known.is_not_constant } else { known.constant.is_some() };
        if is_excluded || known.not_from.contains(&kind) {
            return Ok(false);
        } else if !self.either()? {
            self.run.sketch.values[value].not_from.push(kind);
            return Ok(false);
        }
        let position = self.choose(def.results.len())?;
        let operands = def.operands.iter().map(|_| self.run.sketch.add_value(SketchWord::NOTHING)).collect();
        self.source_op(kind, operands, Some((value, position))).map(|_| true)
    }

    /// Two values that are taken to differ stay free to be equal, which covers their being one.
    pub fn are_same_value(&mut self, a: usize, b: usize) -> Explored<bool> {
        self.run.effects += 1;
        let sketch = &self.run.sketch;
        let (a, b) = (sketch.actual(a), sketch.actual(b));
        if a == b || sketch.is_built(a) || sketch.is_built(b) || sketch.values[a].ty != sketch.values[b].ty {
            return Ok(a == b);
        }
        let (open, other) = match (sketch.values[a].definer, sketch.values[b].definer) {
            _ if sketch.depends_on(a, b) || sketch.depends_on(b, a) => return Ok(false),
            (Some((first, i)), Some((second, j))) => {
                return Ok(i == j && self.are_same_op(SketchWord::Op(first), SketchWord::Op(second))?);
            }
            (Some(_), None) => (b, a),
            _ => (a, b),
        };
        if !self.either()? {
            return Ok(false);
        }
        let SketchValue { constant, is_not_constant, ref not_from, .. } = self.run.sketch.values[open];
        let found = &self.run.sketch.values[other];
        require(!(is_not_constant && found.constant.is_some()))?;
        require(found.definer.is_none_or(|(op, _)| !not_from.contains(&self.run.sketch.ops[op].kind)))?;
        self.run.sketch.values[other].is_not_constant |= is_not_constant;
        if let Some(bits) = constant {
            let others = self.make_constant(other)?;
            let are_equal = self.formulas.equal(bits, others);
            self.assume(are_equal)?;
        }
        self.run.sketch.values[open].same = Some(other);
        Ok(true)
    }

    pub fn are_same_op(&mut self, a: SketchWord, b: SketchWord) -> Explored<bool> {
        self.run.effects += 1;
        let sketch = &self.run.sketch;
        match [a, b].map(|op| if let SketchWord::Definer(value) = op { sketch.definer(value) } else { op }) {
            [a, b] if a == b => Ok(true),
            [SketchWord::Op(_), SketchWord::NOTHING] | [SketchWord::NOTHING, SketchWord::Op(_)] => Ok(false),
            [SketchWord::Definer(value), SketchWord::NOTHING] | [SketchWord::NOTHING, SketchWord::Definer(value)] => {
                let has_definer = sketch.values[value].has_definer.map_or_else(|| self.either(), Ok)?;
                self.run.sketch.values[value].has_definer = Some(has_definer);
                Ok(!has_definer)
            }
            [SketchWord::Op(a), SketchWord::Op(b)]
                if sketch.ops[a].kind != sketch.ops[b].kind || sketch.ops[a].is_built || sketch.ops[b].is_built =>
            {
                Ok(false)
            }
            _ => unsupported("it asks whether two of the ops that it matched are one"),
        }
    }

    /// Any number, as the rest of the function is not known.
    pub fn use_count(&mut self, value: usize) -> Explored {
        if self.run.sketch.values[value].uses.is_none() {
            let count = self.fresh("uses", 32);
            self.run.sketch.values[value].uses = Some(SketchWord::Unknown(self.formulas.resize(&count, 64, false)));
        }
        self.run.sketch.values[value].uses.ok_or(RunEnd::Declined)
    }
}
