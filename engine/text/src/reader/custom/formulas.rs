//! The parts of an op that its text does not give, but a default or an equation does.
//!
//! A formula may need what is written later, so it runs when its result is asked for, or else at the end of the op.

use patternc_schema::format::Values;
use patternc_schema::{Arity, AttributeKind, Formula, OpDef, Part};
use smallvec::SmallVec;

use super::op::{OpReader, SlotOrigin, SlotValue};
use crate::Result;
use crate::formats::formulas::{Computed, Inputs};
use crate::formats::group_bit;
use crate::formats::group_word;
use crate::formats::reading::Reading;
use crate::reader::{Draft, Reader};
use patternc_ir::{List, Region, TermKind, Type, Word, group_range};

impl OpReader<'_, '_> {
    /// An equation over attributes that are all there is tried at once, so that another alternative can still be.
    pub fn equation(&mut self, position: u8) -> Result<bool> {
        let equation = &self.def.equations[usize::from(position)];
        let is_written = |part: &Part| {
            let mut settings = self.parts.attributes.iter();
            settings.any(|setting| Part::Attribute(setting.slot) == *part && setting.origin == SlotOrigin::Written)
        };
        if equation.formula.inputs.iter().all(is_written)
            && let Err(reason) = self.compute(&equation.formula, equation.target, 0)
        {
            return self.refused(self.fault(self.draft.loc, reason));
        }
        self.parts.equations.push(position);
        Ok(true)
    }

    /// An attribute or a variable, from wherever it comes.
    pub fn value_of(&mut self, slot: u8, visiting: u64) -> Computed {
        let (def, part) = (self.def, Part::Attribute(slot));
        if let Some(word) = self.slot(slot) {
            return Ok(Some(word));
        }
        let own = def.variable(slot).filter(|_| self.format.unwritten >> slot & 1 != 0).map(|variable| &variable.value);
        let Some(formula) = self.equation_for(part).or(def.default_of(part)).or(own) else {
            let is_empty_list = self.format.itemized >> slot & 1 != 0 && !def.slot(slot).optional;
            return Ok(is_empty_list.then(|| self.list_of(slot, &[])));
        };
        if self.parts.computing >> slot & 1 != 0 {
            return Err(format!("cannot compute its `{}`, which depends on itself", def.slot(slot).written_name()));
        }
        self.parts.computing ^= 1 << slot;
        let result = self.compute(formula, Some(part), visiting);
        self.parts.computing ^= 1 << slot;
        result
    }

    /// What an `Ints` or an array attribute stores for these items.
    pub fn list_of(&self, slot: u8, items: &[Word]) -> Word {
        let (context, list) = (self.reader.context, self.reader.context.list(items).word());
        match self.def.slot(slot).kind {
            AttributeKind::Ints(_) => list,
            _ => context.term(TermKind::ARRAY_ATTR, &[list]).word(),
        }
    }

    pub fn equation_for(&self, part: Part) -> Option<&'static Formula> {
        let mut pending = self.parts.equations.iter().map(|&position| &self.def.equations[usize::from(position)]);
        pending.find(|equation| equation.target == Some(part)).map(|equation| &equation.formula)
    }

    /// The types that an equation gives to a group.
    pub fn computed_types(
        &mut self,
        formula: &Formula,
        part: Part,
        visiting: u64,
    ) -> std::result::Result<SmallVec<[Type; 8]>, String> {
        let word = self.compute(formula, Some(part), visiting)?;
        let is_list = self.def.group(part).is_some_and(|group| group.arity == Arity::Variadic);
        let list = word.filter(|_| is_list).map(|list| self.reader.context.words(List::from_word(list)));
        Ok(list.unwrap_or(word.as_slice()).iter().map(|&ty| Type::from_word(ty)).collect())
    }

    /// Turns the equations for types into types that were written.
    pub fn finish_computed_types(&mut self) -> Result<()> {
        for i in 0..self.parts.equations.len() {
            let equation = &self.def.equations[usize::from(self.parts.equations[i])];
            let (part, values) = match equation.target {
                Some(part @ Part::OperandType(group)) => (part, Values::Operand(group)),
                Some(part @ Part::ResultType(group)) => (part, Values::Result(group)),
                _ => continue,
            };
            let (at, start) = (self.draft.loc, self.parts.types.len());
            let types = self.computed_types(&equation.formula, part, group_bit(part));
            self.parts.types.extend(types.map_err(|why| self.reader.op_fault(self.draft, at, why))?);
            self.end_run(values, start, at, false);
        }
        Ok(())
    }

    /// Logs the attributes and regions that are still missing, and checks each `require`.
    pub fn finish_computed_parts(&mut self) -> Result<()> {
        self.computed_parts().map_err(|why| self.fault(self.draft.loc, why))
    }

    fn computed_parts(&mut self) -> std::result::Result<(), String> {
        for i in 0..self.parts.equations.len() {
            let equation = &self.def.equations[usize::from(self.parts.equations[i])];
            if equation.target.is_none() {
                self.compute(&equation.formula, None, 0)?;
            }
        }
        for slot in 0..self.def.attributes.len() as u8 {
            let is_logged = self.parts.attributes.iter().any(|it| it.slot == slot && it.origin != SlotOrigin::Item);
            let has_items = self.parts.attributes.iter().any(|it| it.slot == slot && it.origin == SlotOrigin::Item);
            let word = if has_items {
                self.items_of(slot)
            } else if is_logged {
                None
            } else {
                self.value_of(slot, 0)?
            };
            let origin = if has_items { SlotOrigin::Written } else { SlotOrigin::Implied };
            self.parts.attributes.extend(word.map(|word| SlotValue { slot, word, origin }));
        }
        for position in 0..self.def.regions.len() as u8 {
            let part = Part::Region(position);
            if let Some(formula) = self.equation_for(part).or(self.def.default_of(part))
                && !self.parts.regions.iter().any(|region| region.0 == position)
                && let Some(region) = self.compute(formula, Some(part), 0)?
            {
                let reader = &mut *self.reader;
                let arena = reader.custom.formulas.arena();
                let copy = reader.body.copy_region(arena, Region::from_word(region), Some(self.draft.loc));
                self.parts.regions.push((position, copy));
            }
        }
        Ok(())
    }

    fn compute(&mut self, formula: &Formula, target: Option<Part>, visiting: u64) -> Computed {
        if formula.inputs.iter().any(|part| self.def.group(*part).is_some()) {
            self.give_types(false).map_err(|fault| {
                fault.message.strip_prefix(&format!("`{}` ", self.def.name)).unwrap_or(&fault.message).to_owned()
            })?;
        }
        let inputs = self.inputs(formula, visiting)?;
        let reader = &mut *self.reader;
        reader.custom.formulas.compute(self.draft.kind, formula, target, inputs, &reader.body)
    }
}

/// Gives an op in the generic form the defaults of its attributes. Where one fails, the verifier finds it missing.
#[cold]
pub fn fill_defaults(reader: &mut Reader, draft: &mut Draft, def: &OpDef) {
    for default in def.defaults {
        let Part::Attribute(slot) = default.target else { continue };
        if draft.slot(slot.into()).is_some() {
            continue;
        }
        let input = |&part: &Part| {
            let types: SmallVec<[Word; 8]> = match part {
                Part::Attribute(slot) => return draft.slot(slot.into()),
                Part::OperandType(group) => {
                    let range = group_range(def.operands, &draft.segments, draft.operands.len(), group.into());
                    draft.operands[range].iter().map(|&value| reader.body.type_of(value).word()).collect()
                }
                Part::ResultType(group) => {
                    let range = group_range(def.results, &[], draft.result_types.len(), group.into());
                    draft.result_types[range].iter().map(|ty| ty.word()).collect()
                }
                _ => return None,
            };
            group_word(reader.context, def, part, &types)
        };
        let inputs: Inputs = default.formula.inputs.iter().map(input).collect();
        let formulas = &mut reader.custom.formulas;
        if let Ok(Some(word)) =
            formulas.compute(draft.kind, &default.formula, Some(default.target), inputs, &reader.body)
        {
            draft.set_slot(def, slot.into(), word);
        }
    }
}
