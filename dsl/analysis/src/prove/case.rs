//! One way in which a rule applies: the ops before and after, the formula for their disagreeing, and its replay.

use std::fmt::Write;

use super::build::IntegerType;
use super::explore::{Explored, Explorer, RunEnd, unsupported};
use super::formula::{FormulaGraph, FormulaId};
use super::search::{self, Model};
use super::shortcuts::{are_one_polynomial, facts_of_quotients};
use super::sketch::SketchOp;
use super::solver::is_product;
use patternc_schema::meaning::{Application, Domain, Exact, Integer, Lane, evaluate};
use patternc_schema::{AttributeKind, MeaningStep, OpDef};

/// The source's free picks are all tried if they have at most this many bits.
const FEW_PICKED_BITS: u32 = 4;

#[derive(Default)]
pub struct Case {
    /// In an order in which they can be computed.
    values: Vec<Slot>,
    ops: Vec<CaseOp>,
    /// Each old result with its replacement.
    pairs: Vec<(usize, usize)>,
    assumptions: Vec<FormulaId>,
    invalid: Option<&'static str>,
    index_width: Option<u32>,
    /// By a value of the sketch, its place in `values`.
    places: Vec<Option<usize>>,
}

/// A formula that is true for the inputs on which the rule is wrong.
#[derive(Clone, Copy)]
pub struct Goal {
    pub wrong: FormulaId,
    /// The rule applies, and the source is defined.
    pub premise: FormulaId,
    /// If not, the formula may also be true where the rule is right.
    pub is_exact: bool,
}

/// What goes wrong, and an account of it.
pub struct Counterexample {
    pub fault: String,
    pub text: String,
}

struct Slot {
    name: Option<String>,
    ty: IntegerType,
    width: u32,
    origin: SlotOrigin,
}

enum SlotOrigin {
    Input(Lane<FormulaId>),
    /// Its bits, and as it is written: an `index` may have fewer.
    Constant(FormulaId, FormulaId),
    Result,
}

struct CaseOp {
    def: &'static OpDef,
    operands: Vec<usize>,
    results: Vec<usize>,
    attributes: Vec<FormulaId>,
    is_built: bool,
    picks: Vec<FormulaId>,
}

/// The values by their places, and for each op whether it is undefined.
type CaseValues<B> = (Vec<Lane<B>>, Vec<B>);

impl Explorer<'_> {
    /// Sums up a run in which the rule applied.
    pub fn case(&mut self) -> Explored<Case> {
        let sketch = &self.run.sketch;
        let replacements = sketch.replacements.clone().ok_or(RunEnd::Declined)?;
        let (ops, invalid) = (sketch.ops.clone(), sketch.invalid.map(|op| sketch.ops[op].def.name));
        let mut case = Case { invalid, places: vec![None; sketch.values.len()], ..Case::default() };
        // A solver is slow to multiply or divide by an unknown, and quick with each of a few numbers.
        for &operand in ops.iter().filter(|op| !op.is_built && multiplies(op.def)).flat_map(|op| &op.operands) {
            let constant = self.run.sketch.values[self.run.sketch.actual(operand)].constant;
            constant.map_or(Ok(()), |constant| self.settle_if_few(constant))?;
        }
        for is_built in [false, true] {
            for &result in ops.iter().filter(|op| op.is_built == is_built).flat_map(|op| &op.results) {
                self.place(&mut case, result)?;
            }
        }
        for (&old, new) in ops[0].results.iter().zip(replacements) {
            if let Some(new) = new {
                let pair = (self.place(&mut case, old)?, self.place(&mut case, new)?);
                if case.values[pair.0].width != case.values[pair.1].width {
                    return unsupported("it changes the width of a value");
                }
                case.pairs.push(pair);
            }
        }
        (case.assumptions, case.index_width) = (self.run.assumptions.clone(), self.run.index_width);
        Ok(case)
    }

    fn place(&mut self, case: &mut Case, value: usize) -> Explored<usize> {
        let value = self.run.sketch.actual(value);
        if let Some(place) = case.places[value] {
            return Ok(place);
        }
        let known = self.run.sketch.values[value].clone();
        let width = self.width(known.ty)?;
        let origin = match (known.converts, known.constant, known.definer) {
            (Some(source), ..) => {
                let place = self.place(case, source)?;
                return if case.values[place].width == width {
                    Ok(place)
                } else {
                    unsupported("it changes the width of a value")
                };
            }
            (_, Some(bits), _) => {
                let bits = self.resolved(bits);
                SlotOrigin::Constant(self.formulas.resize(&bits, width, true), bits)
            }
            (_, _, Some((op, i))) => return Ok(self.place_op(case, op)?[i]),
            _ => SlotOrigin::Input(Lane {
                bits: self.fresh(("input", &known.name), width),
                poison: self.fresh(("poison", &known.name), 1),
            }),
        };
        self.add_slot(case, value, origin)
    }

    fn add_slot(&mut self, case: &mut Case, value: usize, origin: SlotOrigin) -> Explored<usize> {
        let (name, ty) = (self.run.sketch.values[value].name.clone(), self.run.sketch.values[value].ty);
        case.values.push(Slot { name, ty: self.scalar(ty)?, width: self.width(ty)?, origin });
        Ok(*case.places[value].insert(case.values.len() - 1))
    }

    fn place_op(&mut self, case: &mut Case, op: usize) -> Explored<Vec<usize>> {
        let SketchOp { def, operands, results, is_built, .. } = self.run.sketch.ops[op].clone();
        let operands: Vec<usize> =
            operands.into_iter().map(|operand| self.place(case, operand)).collect::<Explored<_>>()?;
        let mut attributes = Vec::new();
        for (slot, attribute) in def.attributes.iter().enumerate() {
            let steps = def.meaning.map_or(&[][..], |meaning| meaning.steps);
            let is_case =
                steps.iter().any(|step| matches!(*step, MeaningStep::Case(read, _) if usize::from(read) == slot));
            let flags = steps.iter().filter_map(|step| match *step {
                MeaningStep::Flag(read, position) if usize::from(read) == slot => Some(u32::from(position) + 1),
                _ => None,
            });
            attributes.push(match (self.run.sketch.ops[op].attributes[slot], flags.max()) {
                // Flags that the rule has not looked at may be anything.
                (None, Some(count)) => {
                    let flags = self.fresh((def.name, slot), count);
                    self.formulas.resize(&flags, 64, false)
                }
                (None, None) if !is_case => self.formulas.literal(0, 64),
                _ => {
                    let word = self.attribute(op, slot)?;
                    self.formulas.constant(self.stored(attribute, word)?, 64)
                }
            });
        }
        let results: Vec<usize> = results
            .into_iter()
            .map(|result| self.add_slot(case, result, SlotOrigin::Result))
            .collect::<Explored<_>>()?;
        case.ops.push(CaseOp { def, operands, results: results.clone(), attributes, is_built, picks: Vec::new() });
        Ok(results)
    }
}

impl Case {
    /// The widest integer that the source has.
    pub fn width(&self) -> u32 {
        self.widths().max().unwrap_or(1)
    }

    /// The widths of the source's values.
    pub fn widths(&self) -> impl Iterator<Item = u32> {
        let source = self.ops.iter().filter(|op| !op.is_built).flat_map(|op| op.operands.iter().chain(&op.results));
        source.chain(self.pairs.iter().map(|pair| &pair.0)).map(|&place| self.values[place].width)
    }

    /// The result refines the source if, wherever the source is defined, it is too, and gives the same bits for each
    /// result that was not poison.
    pub fn goal(&mut self, formulas: &mut FormulaGraph) -> Result<Goal, String> {
        formulas.picks.clear();
        let mut starts = Vec::new();
        let (values, undefined) = self.compute(formulas, |id| id, |formulas, _| starts.push(formulas.picks.len()))?;
        starts.push(formulas.picks.len());
        for (op, range) in self.ops.iter_mut().zip(starts.windows(2)) {
            op.picks = formulas.picks[range[0]..range[1]].to_vec();
        }
        let no = formulas.literal(0, 1);
        let [before, mut differs] = [false, true].map(|is_built| {
            let side = self.ops.iter().zip(&undefined).filter(|(op, _)| op.is_built == is_built);
            side.fold(no, |any, (_, &undefined)| formulas.or(any, undefined))
        });
        let is_defined = formulas.not(before);
        differs = formulas.and(is_defined, differs);
        for &(old, new) in &self.pairs {
            let (old, new) = (values[old], values[new]);
            let is_same = match old.bits == new.bits || are_one_polynomial(formulas, old.bits, new.bits) {
                true => formulas.not(no),
                false => formulas.equal(old.bits, new.bits),
            };
            let counts = formulas.not(old.poison);
            for fault in [formulas.not(is_same), new.poison] {
                let fault = formulas.and(counts, fault);
                let fault = formulas.and(is_defined, fault);
                differs = formulas.or(differs, fault);
            }
        }
        let yes = formulas.not(no);
        let applies = self.assumptions.iter().fold(yes, |all, &assumption| formulas.and(all, assumption));
        let wrong = formulas.and(applies, if self.invalid.is_some() { yes } else { differs });
        let facts = facts_of_quotients(formulas, wrong);
        let goal =
            Goal { wrong: formulas.and(wrong, facts), premise: formulas.and(applies, is_defined), is_exact: true };
        Ok(self.for_every_pick(formulas, goal, &values))
    }

    /// Where the source is free to pick a value, the rule is only wrong if it is for every pick. Trying just some makes
    /// the goal true more often, so showing that it is false is still a proof.
    fn for_every_pick(&self, formulas: &mut FormulaGraph, goal: Goal, values: &[Lane<FormulaId>]) -> Goal {
        let mut picks: Vec<FormulaId> =
            self.ops.iter().filter(|op| !op.is_built).flat_map(|op| op.picks.clone()).collect();
        if !picks.is_empty() {
            let used = formulas.variables(&[goal.wrong]);
            picks.retain(|pick| used.contains(pick));
        }
        let total: u32 = picks.iter().map(|pick| formulas.width(pick)).sum();
        let is_exact = total <= FEW_PICKED_BITS;
        let mut attempts: Vec<Vec<(FormulaId, FormulaId)>> = Vec::new();
        for mut rest in if is_exact { Vec::from_iter(0..1 << total) } else { vec![0, u128::MAX] } {
            let next = |&pick: &FormulaId| {
                let value = formulas.literal(rest, formulas.width(&pick));
                rest = rest.rotate_right(formulas.width(&pick));
                (pick, value)
            };
            attempts.push(picks.iter().map(next).collect());
        }
        for value in values.iter().filter(|_| !is_exact) {
            let like = formulas.substitute(value.bits, &attempts[0]);
            attempts
                .push(picks.iter().map(|&pick| (pick, formulas.resize(&like, formulas.width(&pick), false))).collect());
        }
        let wrong = attempts.iter().fold(formulas.literal(1, 1), |all, bindings| {
            let wrong = formulas.substitute(goal.wrong, bindings);
            formulas.and(all, wrong)
        });
        Goal { wrong, is_exact, ..goal }
    }

    /// Runs both sides on the model, with none of the formulas' simplifications. `None` if they agree after all.
    pub fn replay(&self, formulas: &FormulaGraph, model: &Model) -> Option<Counterexample> {
        let known = |id| Integer::new(search::value(formulas, id, model), formulas.width(&id));
        let pick = |exact: &mut Exact, op: &CaseOp| exact.picks = op.picks.iter().rev().map(|&id| known(id)).collect();
        let (values, undefined) = self.compute(&mut Exact::default(), known, pick).ok()?;
        let first_undefined =
            |is_built| self.ops.iter().zip(&undefined).find(|(op, is)| op.is_built == is_built && !is.is_zero());
        let changed = self.pairs.iter().find(|&&(old, new)| values[old].poison.is_zero() && values[old] != values[new]);
        let fault = match (self.invalid, changed) {
            _ if self.assumptions.iter().any(|&assumption| known(assumption).is_zero()) => return None,
            (Some(name), _) => format!("it builds `{name}` in a way that its verifier refuses"),
            _ if first_undefined(false).is_some() => return None,
            _ if first_undefined(true).is_some() => "it adds undefined behaviour".to_owned(),
            (_, Some(&(_, new))) if !values[new].poison.is_zero() => "it turns a value into poison".to_owned(),
            (_, Some(_)) => "it changes the result".to_owned(),
            _ => return None,
        };
        let mut text = format!("at {}", self.heading());
        let inputs = (0..values.len()).filter(|&place| matches!(self.values[place].origin, SlotOrigin::Input(_)));
        let inputs: Vec<String> =
            inputs.map(|place| format!("{} = {}", self.name(place, &values), shown(&values[place]))).collect();
        if !inputs.is_empty() {
            _ = write!(text, ", with {}", inputs.join(", "));
        }
        for slot in &self.values {
            if let SlotOrigin::Constant(bits, written) = slot.origin
                && let [bits, written] = [bits, written].map(|id| known(id).signed())
                && bits != written
            {
                _ = write!(text, "\nthe `index` constant {written} is {bits} in {} bits", slot.width);
            }
        }
        for (heading, is_built) in [("before", false), ("after", true)] {
            let results = self.pairs.iter().map(|pair| shown(&values[if is_built { pair.1 } else { pair.0 }]));
            let outcome = match first_undefined(is_built) {
                _ if is_built && self.invalid.is_some() => "not valid".to_owned(),
                Some(_) => "undefined behaviour".to_owned(),
                None => results.collect::<Vec<_>>().join(", "),
            };
            _ = write!(text, "\n{heading}: {outcome}");
            for (op, undefined) in self.ops.iter().zip(&undefined).filter(|(op, _)| op.is_built == is_built) {
                let results: Vec<String> = op.results.iter().map(|&result| shown(&values[result])).collect();
                let outcome = match undefined.is_zero() {
                    _ if is_built && self.invalid.is_some() => String::new(),
                    true => format!("  gives {}", results.join(", ")),
                    false => "  is undefined behaviour".to_owned(),
                };
                _ = write!(text, "\n  {}{outcome}", self.line(op, &values, known));
            }
        }
        Some(Counterexample { fault, text })
    }

    /// `leaf` gives the value of an input, a constant or an attribute, and `prepare` is called before each op.
    fn compute<D: Domain>(
        &self,
        domain: &mut D,
        leaf: impl Fn(FormulaId) -> D::Bits,
        mut prepare: impl FnMut(&mut D, &CaseOp),
    ) -> Result<CaseValues<D::Bits>, String> {
        let no = domain.constant(0, 1);
        let start = |slot: &Slot| match slot.origin {
            SlotOrigin::Input(Lane { bits, poison }) => Lane { bits: leaf(bits), poison: leaf(poison) },
            SlotOrigin::Constant(bits, _) => Lane { bits: leaf(bits), poison: no.clone() },
            SlotOrigin::Result => Lane { bits: domain.constant(0, slot.width), poison: no.clone() },
        };
        let (mut values, mut undefined): CaseValues<D::Bits> = (self.values.iter().map(start).collect(), Vec::new());
        for op in &self.ops {
            prepare(domain, op);
            let Some(meaning) = op.def.meaning.filter(|_| !(op.is_built && self.invalid.is_some())) else {
                undefined.push(no.clone());
                continue;
            };
            let application = Application {
                operands: &op.operands.iter().map(|&operand| values[operand].clone()).collect::<Vec<_>>(),
                attributes: &op.attributes.iter().map(|&attribute| leaf(attribute)).collect::<Vec<_>>(),
                result_widths: &op.results.iter().map(|&result| self.values[result].width).collect::<Vec<_>>(),
            };
            let evaluated = evaluate(domain, &meaning, &application)
                .map_err(|problem| format!("the meaning of `{}` cannot be used: {problem}", op.def.name))?;
            op.results.iter().zip(evaluated.results).for_each(|(&place, result)| values[place] = result);
            undefined.push(evaluated.undefined);
        }
        Ok((values, undefined))
    }

    /// "width 8", or with the width of `index` if that is in play.
    fn heading(&self) -> String {
        match self.index_width {
            Some(width) if self.width() == width => format!("an `index` of {width} bits"),
            Some(width) => format!("width {} and an `index` of {width} bits", self.width()),
            None => format!("width {}", self.width()),
        }
    }

    fn name(&self, place: usize, values: &[Lane<Integer>]) -> String {
        let is_numbered = |slot: &&Slot| slot.name.is_none() && !matches!(slot.origin, SlotOrigin::Constant(..));
        match &self.values[place] {
            Slot { origin: SlotOrigin::Constant(..), .. } => shown(&values[place]),
            Slot { name: Some(name), .. } => format!("${name}"),
            _ => format!("%{}", self.values[..place].iter().filter(is_numbered).count()),
        }
    }

    /// The op, much as MLIR would write it.
    fn line(&self, op: &CaseOp, values: &[Lane<Integer>], known: impl Fn(FormulaId) -> Integer) -> String {
        let names =
            |places: &[usize]| places.iter().map(|&place| self.name(place, values)).collect::<Vec<_>>().join(", ");
        let mut words = vec![names(&op.results), "=".to_owned(), op.def.name.to_owned()];
        for (attribute, &number) in op.def.attributes.iter().zip(&op.attributes) {
            let number = i64::try_from(known(number).signed()).unwrap_or(0);
            match attribute.kind {
                AttributeKind::Enum(def) if def.flags => words.extend(def.flags_in(number).map(str::to_owned)),
                AttributeKind::Enum(def) if !attribute.optional => words.extend(def.name_of(number).map(str::to_owned)),
                AttributeKind::Unit | AttributeKind::Bool if number != 0 => words.push(attribute.name.to_owned()),
                _ => {}
            }
        }
        let ty = |&place: &usize| match self.values[place].ty {
            IntegerType::Signless(width) => format!("i{width}"),
            IntegerType::Index => "index".to_owned(),
        };
        let mut types: Vec<String> = op.operands.last().into_iter().chain(op.results.first()).map(ty).collect();
        types.dedup();
        words.extend((!op.operands.is_empty()).then(|| names(&op.operands)));
        format!("{} : {}", words.join(" "), types.join(" to "))
    }
}

fn multiplies(op: &OpDef) -> bool {
    let steps = op.meaning.map_or(&[][..], |meaning| meaning.steps);
    steps.iter().any(|step| matches!(step, MeaningStep::Binary(binary, ..) if is_product(*binary)))
}

/// With its sign, except for a single bit.
fn shown(value: &Lane<Integer>) -> String {
    match value.poison.is_zero() {
        true if value.bits.width() == 1 => value.bits.unsigned().to_string(),
        true => value.bits.signed().to_string(),
        false => "poison".to_owned(),
    }
}
