//! Evaluates an op's declared [`Meaning`].
//!
//! One evaluator serves every [`Domain`]: [`Exact`] numbers of any width, to fold constants or replay a counterexample,
//! and the prover's formulas. So what is proved is what is folded.

mod behaviour;
mod exact;

pub use behaviour::{Behaviour, KnownOp};
pub use exact::{Exact, Integer};

use crate::{Binary, BitCount, Meaning, MeaningStep};

/// Bit vectors, or whatever stands for them. A truth value has one bit. Operands have equal widths.
pub trait Domain {
    type Bits: Clone;
    const MAX_WIDTH: u32;

    /// The low bits of the number, extended with its sign.
    fn constant(&mut self, number: i64, width: u32) -> Self::Bits;
    /// A value that the op is free to pick.
    fn any(&mut self, width: u32) -> Self::Bits;
    fn width(&self, bits: &Self::Bits) -> u32;
    /// A truth value, if it is known.
    fn truth(&self, bits: &Self::Bits) -> Option<bool>;
    /// Never [`Binary::Reverse`].
    fn binary(&mut self, binary: Binary, a: &Self::Bits, b: &Self::Bits) -> Self::Bits;
    fn reverse(&mut self, bits: &Self::Bits, group: u32) -> Self::Bits;
    fn count(&mut self, count: BitCount, bits: &Self::Bits) -> Self::Bits;
    fn resize(&mut self, bits: &Self::Bits, width: u32, signed: bool) -> Self::Bits;
    fn select(&mut self, condition: &Self::Bits, then: &Self::Bits, otherwise: &Self::Bits) -> Self::Bits;
}

/// An operand or a result. The bits of poison mean nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lane<B> {
    pub bits: B,
    pub poison: B,
}

/// One op, on scalar integers.
pub struct Application<'a, B> {
    pub operands: &'a [Lane<B>],
    /// By slot, in 64 bits: an enum's number, the bits of flags, or 1 for a unit or `true`. Absent ones are zero.
    pub attributes: &'a [B],
    /// One for each of [`Meaning::results`].
    pub result_widths: &'a [u32],
}

pub struct Evaluated<B> {
    pub results: Vec<Lane<B>>,
    /// Whether running the op is undefined behaviour. If so, the results mean nothing.
    pub undefined: B,
}

/// Fails, with the reason, if the meaning does not add up at these widths.
pub fn evaluate<D: Domain>(
    domain: &mut D,
    meaning: &Meaning,
    application: &Application<D::Bits>,
) -> Result<Evaluated<D::Bits>, String> {
    if application.result_widths.len() != meaning.results.len() {
        return Err(format!("it gives {} values", meaning.results.len()));
    }
    let (no, yes) = (domain.constant(0, 1), domain.constant(1, 1));
    let known = vec![None; meaning.steps.len()];
    let mut evaluator = MeaningEvaluator { domain, steps: meaning.steps, application, known, no, yes };
    let (mut results, mut undefined) = (Vec::new(), evaluator.no.clone());
    for (&step, &width) in meaning.results.iter().zip(application.result_widths) {
        let result = evaluator.step(step)?;
        undefined = evaluator.or(&undefined, &result.undefined);
        results.push(Lane { bits: evaluator.bits(&result.value, width)?, poison: result.poison });
    }
    Ok(Evaluated { results, undefined })
}

impl Binary {
    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Equal | Self::LessUnsigned | Self::LessSigned)
    }
}

#[derive(Clone)]
enum StepValue<B> {
    Bits(B),
    Number(i64),
    /// The bits of poison, or of what is undefined.
    Nothing,
    /// Numbers that wait for a width, with the condition that picks the first.
    Either(B, std::rc::Rc<[StepValue<B>; 2]>),
}

#[derive(Clone)]
struct StepResult<B> {
    value: StepValue<B>,
    poison: B,
    undefined: B,
}

struct MeaningEvaluator<'a, D: Domain> {
    domain: &'a mut D,
    steps: &'a [MeaningStep],
    application: &'a Application<'a, D::Bits>,
    known: Vec<Option<StepResult<D::Bits>>>,
    no: D::Bits,
    yes: D::Bits,
}

impl<D: Domain> MeaningEvaluator<'_, D> {
    fn step(&mut self, position: u16) -> Result<StepResult<D::Bits>, String> {
        if let Some(known) = &self.known[usize::from(position)] {
            return Ok(known.clone());
        }
        let outcome = self.compute(self.steps[usize::from(position)])?;
        self.known[usize::from(position)] = Some(outcome.clone());
        Ok(outcome)
    }

    fn compute(&mut self, step: MeaningStep) -> Result<StepResult<D::Bits>, String> {
        let value = match step {
            MeaningStep::If(condition, then, otherwise) => return self.choice(condition, then, otherwise),
            MeaningStep::Binary(binary, a, b) => {
                let (a, b) = (self.step(a)?, self.step(b)?);
                let (poison, undefined) = (self.or(&a.poison, &b.poison), self.or(&a.undefined, &b.undefined));
                return Ok(StepResult { value: self.binary(binary, &a.value, &b.value)?, poison, undefined });
            }
            MeaningStep::Count(count, a) => {
                let a = self.step(a)?;
                let StepValue::Bits(bits) = &a.value else { return Ok(a) };
                return Ok(StepResult { value: StepValue::Bits(self.domain.count(count, bits)), ..a });
            }
            MeaningStep::Resize(a, width, signed) => {
                let (a, width) = (self.step(a)?, self.step(width)?);
                let width = match width.value {
                    StepValue::Number(width) if (1..=D::MAX_WIDTH.into()).contains(&width) => width as u32,
                    _ => return Err(format!("it needs a width that is not between 1 and {}", D::MAX_WIDTH)),
                };
                let bits = match &a.value {
                    StepValue::Bits(bits) => self.domain.resize(bits, width, signed),
                    other => self.bits(other, width)?,
                };
                return Ok(StepResult { value: StepValue::Bits(bits), ..a });
            }
            MeaningStep::IsPoison(a) => {
                let a = self.step(a)?;
                return Ok(StepResult {
                    value: StepValue::Bits(a.poison),
                    poison: self.no.clone(),
                    undefined: a.undefined,
                });
            }
            MeaningStep::Operand(i) => {
                let Lane { bits, poison } =
                    self.application.operands.get(usize::from(i)).ok_or("an operand is missing")?.clone();
                return Ok(StepResult { poison, ..self.plain(StepValue::Bits(bits)) });
            }
            MeaningStep::Poison => {
                return Ok(StepResult { poison: self.yes.clone(), ..self.plain(StepValue::Nothing) });
            }
            MeaningStep::Undefined => {
                return Ok(StepResult { undefined: self.yes.clone(), ..self.plain(StepValue::Nothing) });
            }
            MeaningStep::Number(number) => StepValue::Number(number.into()),
            MeaningStep::Truth(truth) => StepValue::Bits(self.domain.constant(truth.into(), 1)),
            MeaningStep::ResultWidth(i) => StepValue::Number(self.application.result_widths[usize::from(i)].into()),
            MeaningStep::Width(a) => StepValue::Number(self.width(a)?.into()),
            MeaningStep::Any(a) => {
                let width = self.width(a)?;
                StepValue::Bits(self.domain.any(width))
            }
            MeaningStep::Flag(slot, position) => {
                let (word, position) = (self.attribute(slot)?, self.domain.constant(position.into(), 64));
                let shifted = self.domain.binary(Binary::ShiftRightUnsigned, &word, &position);
                StepValue::Bits(self.domain.resize(&shifted, 1, false))
            }
            MeaningStep::Case(slot, number) => {
                let (word, number) = (self.attribute(slot)?, self.domain.constant(number.into(), 64));
                StepValue::Bits(self.domain.binary(Binary::Equal, &word, &number))
            }
        };
        Ok(self.plain(value))
    }

    fn plain(&self, value: StepValue<D::Bits>) -> StepResult<D::Bits> {
        StepResult { value, poison: self.no.clone(), undefined: self.no.clone() }
    }

    fn attribute(&self, slot: u8) -> Result<D::Bits, String> {
        Ok(self.application.attributes.get(usize::from(slot)).ok_or("an attribute is missing")?.clone())
    }

    fn or(&mut self, a: &D::Bits, b: &D::Bits) -> D::Bits {
        self.domain.binary(Binary::Or, a, b)
    }

    /// A width does not depend on values, so it is also known where the value turns out to be poison.
    fn width(&mut self, position: u16) -> Result<u32, String> {
        let value = self.step(position)?.value;
        match (value, self.steps[usize::from(position)]) {
            (StepValue::Bits(bits), _) => Ok(self.domain.width(&bits)),
            (StepValue::Nothing, MeaningStep::Binary(binary, ..)) if binary.is_comparison() => Ok(1),
            (StepValue::Nothing, MeaningStep::If(_, a, b) | MeaningStep::Binary(_, a, b)) => {
                self.width(a).or_else(|_| self.width(b))
            }
            (_, MeaningStep::Count(_, a)) => self.width(a),
            _ => Err("it takes the width of something that has none".to_owned()),
        }
    }

    fn bits(&mut self, value: &StepValue<D::Bits>, width: u32) -> Result<D::Bits, String> {
        match value {
            StepValue::Bits(bits) if self.domain.width(bits) == width => Ok(bits.clone()),
            StepValue::Bits(bits) => Err(format!("it has {} bits where it needs {width}", self.domain.width(bits))),
            StepValue::Number(number) => Ok(self.domain.constant(*number, width)),
            StepValue::Nothing => Ok(self.domain.constant(0, width)),
            StepValue::Either(condition, sides) => {
                let (a, b) = (self.bits(&sides[0], width)?, self.bits(&sides[1], width)?);
                Ok(self.domain.select(condition, &a, &b))
            }
        }
    }

    fn binary(
        &mut self,
        binary: Binary,
        a: &StepValue<D::Bits>,
        b: &StepValue<D::Bits>,
    ) -> Result<StepValue<D::Bits>, String> {
        let width = match (a, b) {
            (&StepValue::Number(a), &StepValue::Number(b)) => {
                let number = on_numbers(binary, a, b).ok_or("it computes a number that is out of range")?;
                return Ok(match binary.is_comparison() {
                    true => StepValue::Bits(self.domain.constant(number, 1)),
                    false => StepValue::Number(number),
                });
            }
            (StepValue::Bits(bits), &StepValue::Number(group)) if binary == Binary::Reverse => {
                if group < 1 || i64::from(self.domain.width(bits)) % group != 0 {
                    return Err(format!("it reverses groups of {group} bits, which do not fill the width"));
                }
                return Ok(StepValue::Bits(self.domain.reverse(bits, group as u32)));
            }
            (StepValue::Bits(bits), _) | (_, StepValue::Bits(bits)) => self.domain.width(bits),
            _ => return Ok(StepValue::Nothing),
        };
        let (a, b) = (self.bits(a, width)?, self.bits(b, width)?);
        Ok(StepValue::Bits(self.domain.binary(binary, &a, &b)))
    }

    /// A condition that is poison chooses neither side.
    fn choice(&mut self, condition: u16, then: u16, otherwise: u16) -> Result<StepResult<D::Bits>, String> {
        let condition = self.step(condition)?;
        let test = self.bits(&condition.value, 1)?;
        let chosen = match self.domain.truth(&test) {
            Some(truth) => {
                let (taken, other) = if truth { (then, otherwise) } else { (otherwise, then) };
                let mut chosen = self.step(taken)?;
                // A number takes its width from the other side, whichever is chosen.
                if let StepValue::Number(_) | StepValue::Either(..) = chosen.value
                    && let Ok(width) = self.width(other)
                {
                    chosen.value = StepValue::Bits(self.bits(&chosen.value, width)?);
                }
                chosen
            }
            None => {
                let (a, b) = (self.step(then)?, self.step(otherwise)?);
                let value = match (&a.value, &b.value) {
                    (StepValue::Nothing, value) | (value, StepValue::Nothing) => value.clone(),
                    (StepValue::Bits(bits), _) | (_, StepValue::Bits(bits)) => {
                        let width = self.domain.width(bits);
                        let (a, b) = (self.bits(&a.value, width)?, self.bits(&b.value, width)?);
                        StepValue::Bits(self.domain.select(&test, &a, &b))
                    }
                    _ => StepValue::Either(test.clone(), [a.value, b.value].into()),
                };
                let poison = self.domain.select(&test, &a.poison, &b.poison);
                StepResult { value, poison, undefined: self.domain.select(&test, &a.undefined, &b.undefined) }
            }
        };
        let reached = self.domain.select(&condition.poison, &self.no, &chosen.undefined);
        let (poison, undefined) = (self.or(&condition.poison, &chosen.poison), self.or(&condition.undefined, &reached));
        Ok(StepResult { value: chosen.value, poison, undefined })
    }
}

fn on_numbers(binary: Binary, a: i64, b: i64) -> Option<i64> {
    let is_natural = a >= 0 && b >= 0;
    match binary {
        Binary::Add => a.checked_add(b),
        Binary::Subtract => a.checked_sub(b),
        Binary::Multiply => a.checked_mul(b),
        Binary::Power => a.checked_pow(b.try_into().ok()?),
        Binary::DivideUnsigned | Binary::RemainderUnsigned | Binary::ShiftRightUnsigned | Binary::LessUnsigned
            if !is_natural =>
        {
            None
        }
        Binary::DivideSigned | Binary::DivideUnsigned => a.checked_div(b),
        Binary::RemainderSigned | Binary::RemainderUnsigned => a.checked_rem(b),
        Binary::And => Some(a & b),
        Binary::Or => Some(a | b),
        Binary::Xor => Some(a ^ b),
        Binary::ShiftLeft => a.checked_mul(2i64.checked_pow(b.try_into().ok()?)?),
        Binary::ShiftRightSigned | Binary::ShiftRightUnsigned => (b >= 0).then(|| a >> b.min(63)),
        Binary::Equal => Some((a == b).into()),
        Binary::LessSigned | Binary::LessUnsigned => Some((a < b).into()),
        Binary::Reverse => None,
    }
}
