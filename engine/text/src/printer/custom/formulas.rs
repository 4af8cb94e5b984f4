//! What an op's text may leave out, because the reader will compute the very same.

use patternc_schema::format::Values;
use patternc_schema::{Formula, Part};
use smallvec::SmallVec;

use super::op::OpPrinter;
use crate::formats::formulas::Inputs;
use crate::formats::group_word;
use patternc_ir::{Region, Word};

impl OpPrinter<'_, '_> {
    /// Notes the parts that need no text: those that have their defaults, and lists without items.
    pub fn note_implied(&mut self) {
        self.done.attributes |= self.format.unwritten;
        for default in self.def.defaults {
            if self.agrees(&default.formula, Some(default.target)) {
                self.note(default.target);
            }
        }
        let mut lists = self.format.itemized;
        while lists != 0 {
            let slot = lists.trailing_zeros() as u8;
            let is_empty = !self.def.slot(slot).optional && self.items_of(slot).is_some_and(<[_]>::is_empty);
            self.done.attributes |= u64::from(is_empty) << slot;
            lists &= lists - 1;
        }
        (self.implied_attributes, self.implied_regions) = (self.done.attributes, self.done.regions);
    }

    /// An attribute, or the value of a variable.
    #[inline]
    pub fn value_of(&mut self, slot: u8) -> Option<Word> {
        if usize::from(slot) < self.def.attributes.len() { self.slots.get(slot.into()) } else { self.variable(slot) }
    }

    pub fn equation(&mut self, position: u8) -> bool {
        let equation = &self.def.equations[usize::from(position)];
        // The reader only has the variables that were printed.
        let are_printed = equation.formula.inputs.iter().all(|&part| match part {
            Part::Attribute(slot) if self.def.variable(slot).is_some() => {
                self.done.attributes >> slot & 1 != 0 || self.variable(slot).is_none()
            }
            _ => true,
        });
        equation.target.into_iter().for_each(|part| self.note(part));
        are_printed && self.agrees(&equation.formula, equation.target)
    }

    /// A formula that fails makes its variable absent.
    #[inline(never)]
    fn variable(&mut self, slot: u8) -> Option<Word> {
        if let Some(known) = self.variables.iter().find(|known| known.0 == slot) {
            return known.1;
        }
        let word = self.compute(&self.def.variable(slot)?.value, Some(Part::Attribute(slot))).flatten();
        self.variables.push((slot, word));
        word
    }

    fn note(&mut self, part: Part) {
        match part {
            Part::Attribute(slot) => self.done.attributes |= 1 << slot,
            Part::Region(region) => self.done.regions |= 1 << region,
            Part::OperandType(group) => self.note_types(Values::Operand(group)),
            Part::ResultType(group) => self.note_types(Values::Result(group)),
            Part::OperandPointee(_) | Part::ResultPointee(_) => {}
        }
    }

    /// Whether the formula gives what the op has.
    fn agrees(&mut self, formula: &Formula, target: Option<Part>) -> bool {
        let Some(computed) = self.compute(formula, target) else { return false };
        let Some(part) = target else { return true };
        match (part, computed, self.part(part)) {
            (Part::Region(_), Some(computed), Some(own)) => {
                let arena = self.printer.custom.formulas.arena();
                self.body.has_same_region(Region::from_word(own), arena, Region::from_word(computed))
            }
            (Part::Region(_), None, Some(own)) => self.body.entry(Region::from_word(own)).is_none(),
            (_, _, own) => own == computed,
        }
    }

    fn compute(&mut self, formula: &Formula, target: Option<Part>) -> Option<Option<Word>> {
        let inputs: Inputs = formula.inputs.iter().map(|&part| self.part(part)).collect();
        self.printer.custom.formulas.compute(self.body.kind(self.op), formula, target, inputs, self.body).ok()
    }

    fn part(&mut self, part: Part) -> Option<Word> {
        let types: SmallVec<[Word; 8]> = match part {
            Part::Attribute(slot) => return self.value_of(slot),
            Part::Region(region) => return self.regions(region).first().map(|region| region.word()),
            Part::OperandType(group) => {
                self.group(group).iter().map(|&value| self.body.type_of(value).word()).collect()
            }
            Part::ResultType(group) => self.types_of(Values::Result(group)).map(|ty| ty.word()).collect(),
            Part::OperandPointee(_) | Part::ResultPointee(_) => return None,
        };
        group_word(self.printer.context, self.def, part, &types)
    }
}
