//! The types of an op that is being read: those that are written, and those that its declaration infers.
//!
//! An operand that is already defined brings its own type, which the verifier then checks. So only results and
//! forward references need a formula.

use std::hash::BuildHasher;
use std::ops::Range;

use patternc_ir::{List, Loc, OpKind, Type, Word, group_range};
use patternc_schema::format::{TypeStyle, Values};
use patternc_schema::{Arity, Formula, Part, TypeSpec};
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use super::ods::read_stripped;
use super::op::{IN_TURN, OpReader, TypeRun, UNGROUPED};
use crate::Result;
use crate::formats::formulas::Inputs;
use crate::formats::group_bit;
use crate::formats::group_word;
use crate::formats::reading::{self, A_TYPE, Reading};
use crate::reader::Argument;

type Types = SmallVec<[Type; 8]>;

/// Why a type could not be inferred.
type Inference<T> = std::result::Result<T, String>;

/// An op's kind, the number of a formula's function, and what that is given.
type FormulaKey = (OpKind, u32, [Word; 2]);

/// The type that a formula gave. A file asks for the same few again and again.
pub type RecentResult = (FormulaKey, Type);

const RECENT_RESULTS: usize = 64;

impl OpReader<'_, '_> {
    /// The same answer as the reader's `at_type`, sooner for the usual types.
    #[inline]
    pub fn at_type(&self) -> bool {
        match self.reader.peek() {
            b'!' | b'(' => true,
            b'a'..=b'z' => self.reader.at_type(),
            _ => false,
        }
    }

    #[inline]
    pub fn types(&mut self, values: Values, style: TypeStyle) -> Result<bool> {
        let (start, at) = (self.parts.types.len(), self.reader.loc());
        let arity = match values {
            Values::Operand(group) => self.def.operands[usize::from(group)].arity,
            Values::Result(group) => self.def.results[usize::from(group)].arity,
            Values::Operands | Values::Results => Arity::Variadic,
        };
        if let TypeStyle::Stripped(name) = style {
            if !self.stripped_types(name, arity)? {
                return if arity == Arity::Optional { Ok(true) } else { self.missed(A_TYPE) };
            }
        } else if style == TypeStyle::Bare && arity == Arity::Variadic {
            reading::separated(self, |this| this.at_type(), Self::ty)?;
        } else if !self.at_type() {
            return if arity == Arity::Optional { Ok(true) } else { self.missed(A_TYPE) };
        } else if style == TypeStyle::Bare {
            self.ty()?;
        } else {
            self.reader.result_types(|ty| self.parts.types.push(ty))?;
        }
        self.end_run(values, start, at, false);
        Ok(true)
    }

    fn stripped_types(&mut self, name: &str, arity: Arity) -> Result<bool> {
        let mut end = self.reader.mark();
        while let Some(ty) = read_stripped(self.reader, true, name)? {
            self.parts.types.push(ty.into());
            end = self.reader.mark();
            if arity != Arity::Variadic || !self.reader.eat(b',') {
                return Ok(true);
            }
        }
        self.reader.reset(end);
        Ok(arity == Arity::Variadic)
    }

    #[inline]
    pub fn ty(&mut self) -> Result<()> {
        self.reader.ty().map(|ty| self.parts.types.push(ty))
    }

    /// Notes whom the types from `start` on are for.
    #[inline]
    pub fn end_run(&mut self, values: Values, start: usize, at: Loc, is_partial: bool) {
        self.parts.runs.push(TypeRun {
            values,
            is_partial,
            start: start as u32,
            end: self.parts.types.len() as u32,
            at,
        });
    }

    /// Gives the draft its operands and its result types.
    #[inline]
    pub fn finish_values(&mut self) -> Result<()> {
        self.give_types(true)?;
        for position in 0..self.parts.operands.len() {
            let operand = self.parts.operands[position];
            let value = match self.reader.defined_value(operand.name) {
                Some(value) if operand.ty.is_none() => value,
                _ if operand.ty.is_some() => self.reader.resolve(operand.name, operand.ty)?,
                _ => {
                    self.require_types(Part::OperandType(operand.group))?;
                    self.reader.resolve(operand.name, self.parts.operands[position].ty)?
                }
            };
            self.draft.operands.push(value);
        }
        if self.syntax.has_segments {
            self.draft.segments.resize(self.def.operands.len(), 0);
            self.parts.operands.iter().for_each(|operand| self.draft.segments[usize::from(operand.group)] += 1);
        }
        if let Some(run) = self.run_for(Values::Results) {
            self.draft.result_types.extend(self.parts.types[run].iter().copied());
            return Ok(());
        }
        for (group, def) in (0..).zip(self.def.results) {
            if let Some(run) = self.run_for(Values::Result(group)) {
                self.draft.result_types.extend(self.parts.types[run].iter().copied());
            } else if let (Arity::One, TypeSpec::SameAs(Part::OperandType(other))) = (def.arity, def.ty)
                && let Some(position) = self.parts.operands.iter().position(|operand| operand.group == other)
            {
                self.draft.result_types.push(self.reader.body.type_of(self.draft.operands[position]));
            } else if let (Arity::One, TypeSpec::Computed(formula)) = (def.arity, &def.ty)
                && let Some(key) = self.formula_key(formula)
            {
                let ty = self.computed_result(group, key)?;
                self.draft.result_types.push(ty);
            } else {
                let types = self.require_types(Part::ResultType(group))?;
                self.draft.result_types.extend(types);
            }
        }
        Ok(())
    }

    /// The entry block arguments that the op has named for a region, with their types.
    pub fn region_arguments(&mut self, region: u8) -> Result<SmallVec<[Argument; 8]>> {
        self.parts.arguments.sort_by_key(|argument| argument.1);
        let named = self.parts.arguments.iter().filter(|argument| argument.0 == region);
        if let Some((gap, next)) = (0..IN_TURN).zip(named.clone()).find(|(i, it)| it.1 != *i && it.1 != IN_TURN) {
            return Err(self.fault(next.2.name.at, format!("does not name the argument {gap} of its region")));
        }
        let mut arguments: SmallVec<[Argument; 8]> = named.map(|argument| argument.2).collect();
        let Some(first) = arguments.iter().find(|argument| argument.ty.is_none()) else { return Ok(arguments) };
        let (at, def) = (first.name.at, &self.def.regions[usize::from(region)]);
        self.give_types(false)?;
        let list = def.arguments.map_or(Ok(List::EMPTY.word()), |formula| self.evaluate(&formula, 0));
        let list = list.map_err(|why| self.fault(at, format!("cannot infer the types of these arguments: {why}")))?;
        let types = self.reader.context.words(List::from_word(list));
        if types.len() != arguments.len() {
            let message = format!("names {} arguments for its region, but needs {}", arguments.len(), types.len());
            return Err(self.fault(at, message));
        }
        arguments.iter_mut().zip(types).for_each(|(argument, &ty)| argument.ty = Type::from_word(ty));
        Ok(arguments)
    }

    /// The type of a single operand that has been read.
    pub fn operand_type(&mut self, group: u8) -> Result<Type> {
        self.give_types(false)?;
        Ok(self.require_types(Part::OperandType(group))?.first().copied().unwrap_or_default())
    }

    /// `visiting` has the groups whose types wait for this value.
    pub fn evaluate(&mut self, formula: &Formula, visiting: u64) -> Inference<Word> {
        let inputs = self.inputs(formula, visiting)?;
        let mut input = |part| inputs[formula.inputs.iter().position(|&input| input == part)?];
        self.reader.custom.formulas.machine().evaluate(self.draft.kind, formula, &mut input)
    }

    pub fn inputs(&mut self, formula: &Formula, visiting: u64) -> Inference<Inputs> {
        let (mut inputs, mut words) = (Inputs::new(), SmallVec::<[Word; 8]>::new());
        for &part in formula.inputs {
            inputs.push(match part {
                Part::Attribute(slot) => self.value_of(slot, visiting)?,
                _ => {
                    words.clear();
                    self.infer(part, visiting)?.iter().for_each(|ty| words.push(ty.word()));
                    group_word(self.reader.context, self.def, part, &words)
                }
            });
        }
        Ok(inputs)
    }

    /// `None` unless the formula takes at most two single operands or attributes. The operands must be resolved.
    #[inline]
    fn formula_key(&self, formula: &Formula) -> Option<FormulaKey> {
        let mut words = [0; 2];
        for (i, &part) in formula.inputs.iter().enumerate() {
            *words.get_mut(i)? = match part {
                Part::Attribute(slot) => self.slot(slot)?,
                Part::OperandType(group) if self.def.group(part)?.arity == Arity::One => {
                    let position = self.parts.operands.iter().position(|operand| operand.group == group)?;
                    self.reader.body.type_of(self.draft.operands[position]).word()
                }
                _ => return None,
            };
        }
        Some((self.draft.kind, formula.function, words))
    }

    #[inline]
    fn computed_result(&mut self, group: u8, key: FormulaKey) -> Result<Type> {
        let place = FxBuildHasher.hash_one(key) as usize % RECENT_RESULTS;
        if let Some(&(known, ty)) = self.reader.custom.recent_results.get(place)
            && known == key
        {
            return Ok(ty);
        }
        let ty = self.require_types(Part::ResultType(group))?.first().copied().unwrap_or_default();
        let recent = &mut self.reader.custom.recent_results;
        recent.resize(RECENT_RESULTS, RecentResult::default());
        recent[place] = (key, ty);
        Ok(ty)
    }

    /// Puts the operands in the order of their groups, and gives them the types that were written for them.
    #[inline]
    pub fn give_types(&mut self, is_last: bool) -> Result<()> {
        self.parts.commitments += 1;
        if self.parts.operands.first().is_some_and(|operand| operand.group == UNGROUPED) {
            self.group_operands()?;
        } else if !self.parts.operands.is_sorted_by_key(|operand| operand.group) {
            self.parts.operands.sort_by_key(|operand| operand.group);
        }
        let mut resume = (None, 0);
        while let Some(&run) = self.parts.runs.get(self.parts.runs_given) {
            let parts = &mut *self.parts;
            let types = &parts.types[run.start as usize..run.end as usize];
            let group = match run.values {
                Values::Operand(group) => Some(group),
                Values::Operands => None,
                Values::Result(_) | Values::Results => {
                    parts.runs_given += 1;
                    continue;
                }
            };
            // Many short runs follow each other in a repeated group, so each starts where the last one ended.
            let (mut count, start) = (0, if run.is_partial && resume.0 == group { resume.1 } else { 0 });
            for (position, operand) in parts.operands.iter_mut().enumerate().skip(start) {
                if run.is_partial && count == types.len() {
                    resume = (group, position);
                    break;
                }
                if operand.ty.is_none() && group.is_none_or(|group| group == operand.group) {
                    operand.ty = types.get(count).copied().unwrap_or_default();
                    count += 1;
                }
            }
            if count == 0 && !is_last && !types.is_empty() {
                break;
            }
            if count != types.len() && !run.is_partial {
                let message = format!("needs {count} types here, one for each operand, but has {}", types.len());
                return Err(self.fault(run.at, message));
            }
            parts.runs_given += 1;
        }
        Ok(())
    }

    fn group_operands(&mut self) -> Result<()> {
        let (groups, total) = (self.def.operands, self.parts.operands.len());
        let least = groups.iter().filter(|group| group.arity == Arity::One).count();
        if total < least || (total > least && least == groups.len()) {
            let bound = if least == groups.len() { "" } else { "at least " };
            return Err(self.fault(self.draft.loc, format!("takes {bound}{least} operands, but has {total}")));
        }
        for group in 0..groups.len() {
            let range = self.syntax.operand_range(groups.len(), total, group);
            self.parts.operands[range].iter_mut().for_each(|operand| operand.group = group as u8);
        }
        Ok(())
    }

    #[inline]
    fn run_for(&self, values: Values) -> Option<Range<usize>> {
        self.parts.runs.iter().find(|run| run.values == values).map(|run| run.start as usize..run.end as usize)
    }

    fn require_types(&mut self, part: Part) -> Result<Types> {
        self.infer(part, 0).map_err(|why| {
            let name = self.def.group(part).map_or("", |group| group.name);
            self.fault(self.draft.loc, format!("cannot infer the type of its `{name}`: {why}"))
        })
    }

    /// The types of a group. Its operands keep them.
    fn infer(&mut self, part: Part, visiting: u64) -> Inference<Types> {
        let group = match part {
            Part::OperandType(group) => group,
            Part::ResultType(group) => {
                if let Some(run) = self.run_for(Values::Results) {
                    let types = &self.parts.types[run];
                    return Ok(types[group_range(self.def.results, &[], types.len(), group.into())].into());
                }
                return match self.run_for(Values::Result(group)) {
                    Some(run) => Ok(self.parts.types[run].into()),
                    None => self.declared_types(part, None, visiting),
                };
            }
            _ => return Ok(Types::new()),
        };
        let reader = &*self.reader;
        let members = self.parts.operands.iter().filter(|operand| operand.group == group);
        let own_type = |name| reader.defined_value(name).map(|value| reader.body.type_of(value));
        let known = members.map(|operand| operand.ty.some().or_else(|| own_type(operand.name)).unwrap_or_default());
        let known: Types = known.collect();
        if !known.contains(&Type::NONE) {
            return Ok(known);
        }
        let types = self.declared_types(part, Some(known.len()), visiting)?;
        if types.len() != known.len() {
            return Err(format!("it needs {} operands there, but has {}", types.len(), known.len()));
        }
        let members = self.parts.operands.iter_mut().filter(|operand| operand.group == group);
        members.zip(&types).for_each(|(operand, &ty)| operand.ty = ty);
        Ok(types)
    }

    /// What the declaration says about a group. `count` is its size, if that is known.
    fn declared_types(&mut self, part: Part, count: Option<usize>, visiting: u64) -> Inference<Types> {
        let unwritten = || String::from("it is not written");
        let def = self.def.group(part).filter(|_| visiting & group_bit(part) == 0).ok_or_else(unwritten)?;
        let (visiting, count) = (visiting | group_bit(part), count.unwrap_or((def.arity == Arity::One).into()));
        if let Some(formula) = self.equation_for(part) {
            return self.computed_types(formula, part, visiting);
        }
        let ty = match def.ty {
            TypeSpec::Listed(formula) => {
                let list = List::from_word(self.evaluate(&formula, visiting)?);
                return Ok(self.reader.context.words(list).iter().map(|&ty| Type::from_word(ty)).collect());
            }
            _ if count == 0 => return Ok(Types::new()),
            TypeSpec::Computed(formula) => Type::from_word(self.evaluate(&formula, visiting)?).some(),
            TypeSpec::SameAs(other) => self.infer(other, visiting)?.first().copied(),
            TypeSpec::Any | TypeSpec::Satisfies { .. } => {
                let operands = self.def.operands.iter().zip((0..).map(Part::OperandType));
                let groups = operands.chain(self.def.results.iter().zip((0..).map(Part::ResultType)));
                let mut tied = groups.filter(|(group, _)| group.ty == TypeSpec::SameAs(part));
                tied.find_map(|(_, other)| self.infer(other, visiting).ok()?.first().copied())
            }
        };
        Ok(smallvec![ty.ok_or_else(unwritten)?; count])
    }
}
