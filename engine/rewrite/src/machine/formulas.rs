//! The formulas of an op that does not exist as IR: one that is being read or printed.

use patternc_ir::registry::LibraryId;
use patternc_schema::{Arity, AttributeKind, Formula, OpDef, Part, TypeSpec};

use super::{Items, Machine, Outcome, Stop};
use crate::evaluator::is_scratch;
use crate::rewriter::Point;
use patternc_ir::{Body, Formulas, List, OpKind, Term, Word};

impl Formulas for Machine<'_> {
    fn evaluate(
        &mut self,
        kind: OpKind,
        formula: &Formula,
        input: &mut dyn FnMut(Part) -> Option<Word>,
    ) -> Result<Word, String> {
        self.begin();
        self.evaluator.explains = true;
        let result = self.apply(kind, formula, |machine, def, part| match part {
            Part::Attribute(slot) => machine.rule_view(&def.attributes[slot as usize].kind, input(part)),
            _ => input(part).unwrap_or(0),
        });
        // Only a list that a rule made has the top bit set: a formula gives no number.
        result
            .map(|word| if is_scratch(word) { self.freeze(Items(word)) } else { word })
            .map_err(|Stop| self.evaluator.reason.clone())
    }

    fn compute(
        &mut self,
        kind: OpKind,
        formula: &Formula,
        target: Option<Part>,
        inputs: &[Option<Word>],
    ) -> Result<Option<Word>, String> {
        self.begin();
        self.evaluator.explains = true;
        (self.ir.edits.is_allowed, self.ir.edits.point) = (matches!(target, Some(Part::Region(_))), Point::default());
        let result = self.checked_result(kind, formula, target, inputs);
        (self.ir.edits.is_allowed, self.ir.edits.is_changed) = (false, false);
        self.ir.edits.built.clear();
        result.map_err(|Stop| self.evaluator.reason.clone())
    }

    fn arena(&mut self) -> &mut Body {
        &mut self.ir.body
    }
}

impl Machine<'_> {
    fn checked_result(
        &mut self,
        kind: OpKind,
        formula: &Formula,
        target: Option<Part>,
        inputs: &[Option<Word>],
    ) -> Outcome<Option<Word>> {
        let info = self.registry.op(kind).ok_or(Stop)?;
        for (&part, &input) in formula.inputs.iter().zip(inputs) {
            self.check_input(info.library, info.def, part, input)?;
        }
        let mut inputs = inputs.iter().copied();
        let word = self.apply(kind, formula, |machine, def, part| match (part, inputs.next().flatten()) {
            (Part::Attribute(slot), input) => machine.rule_view(&def.slot(slot).kind, input),
            (_, input) => input.unwrap_or(0),
        })?;
        match target {
            Some(Part::Attribute(slot)) => self.stored_form(info.def.slot(slot), word),
            Some(part) if info.def.group(part).is_some_and(|group| group.arity == Arity::Variadic) => {
                Ok(Some(self.freeze(Items(word))))
            }
            _ => Ok(Some(word).filter(|&word| word != 0)),
        }
    }

    /// The verifier has not seen the op yet, and a formula relies on what the declaration says of its inputs.
    fn check_input(&mut self, library: LibraryId, def: &OpDef, part: Part, input: Option<Word>) -> Outcome<()> {
        let Some(word) = input else { return Ok(()) };
        let (name, test, description, words) = match (part, def.group(part)) {
            (Part::Attribute(slot), _) => match def.slot(slot).kind {
                AttributeKind::Attr { test: Some(test), description }
                | AttributeKind::Type { test: Some(test), description } => {
                    (def.slot(slot).written_name(), test, description, &[word][..])
                }
                _ => return Ok(()),
            },
            (_, Some(group)) => {
                let TypeSpec::Satisfies { test, description } = group.ty else { return Ok(()) };
                let is_list = group.arity == Arity::Variadic;
                (
                    group.name,
                    test,
                    description,
                    if is_list { self.context.words(List::from_word(word)) } else { &[word] },
                )
            }
            _ => return Ok(()),
        };
        match words.iter().map(|&word| Term::from_word(word)).find(|&term| !self.passes(library, test, term)) {
            Some(wrong) => Err(self.fail(|machine| {
                format!("needs `{description}` for its `{name}`, not `{}`", machine.context.show(wrong))
            })),
            None => Ok(()),
        }
    }
}
