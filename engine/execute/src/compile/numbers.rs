//! Arithmetic, lane by lane. An operand of one lane serves for all.

use std::rc::Rc;

use patternc_ir::{FloatFormat, Op, Value};
use patternc_schema::{Meaning, OpDef};

use super::{Compiled, Compiler, Lanes};
use crate::code::{Instruction, Reg, WideFormula};
use crate::floats::{Function, Rounding};
use crate::formula::{Formula, Node};
use crate::layout::Scalar;

pub fn format_of(scalar: Scalar) -> Compiled<&'static FloatFormat> {
    match scalar.float {
        Some(format) if format.width <= 64 => Ok(format),
        Some(format) => Err(format!("`{}` can be moved, but not computed with", format.name)),
        None => Err("it needs floats".to_owned()),
    }
}

/// The registers of one lane of each operand.
fn column(operands: &[Lanes], lane: usize) -> Compiled<Vec<Reg>> {
    let register = |lanes: &Lanes| lanes.get(if lanes.len() == 1 { 0 } else { lane }).copied();
    operands.iter().map(register).collect::<Option<_>>().ok_or_else(|| "its operands differ in shape".to_owned())
}

type MakeLane<'a> = &'a dyn Fn(Scalar, Scalar, &[Reg], Reg) -> Compiled<Instruction>;

impl Compiler<'_, '_> {
    /// An op with an integer `meaning`.
    pub(super) fn integer_op(&mut self, op: Op, def: &'static OpDef) -> Compiled {
        let meaning = def.meaning.ok_or("it has no meaning")?;
        let (operands, results): (_, Vec<Value>) = (self.operands(op)?, self.body().results(op).collect());
        let inputs = self.body().operands(op).to_vec();
        let inputs = inputs.iter().map(|&value| self.scalars_of(&[value])).collect::<Compiled<Vec<_>>>()?;
        let outputs = self.scalars_of(&results)?;
        let attributes: Vec<u64> =
            (0..def.attributes.len()).map(|slot| self.body().slots(op).get(slot).unwrap_or(0)).collect();
        let (count, mut lanes) = (outputs.len() / meaning.results.len(), vec![0; outputs.len()]);
        for lane in 0..count {
            let registers = column(&operands, lane)?;
            let widths: Vec<u32> = inputs.iter().map(|scalars| scalars[lane % scalars.len()].width).collect();
            let result_widths: Vec<u32> = outputs.iter().skip(lane).step_by(count).map(|it| it.width).collect();
            let formula = self.formula(op, &meaning, &attributes, &widths, &result_widths)?;
            let computed = match formula {
                Some(formula) => self.apply(&formula, def.name, &registers, &widths),
                None => {
                    let results = self.out.fresh_lanes(result_widths.len());
                    let (operands, listed) = (self.out.list(&registers), self.out.list(&results));
                    let (formula, attributes) = (self.program.formulas.len() as u32, attributes.clone());
                    let wide =
                        WideFormula { name: def.name, meaning, attributes, operand_widths: widths, result_widths };
                    self.program.formulas.push(wide);
                    self.out.push(Instruction::Formula { formula, operands, results: listed });
                    results
                }
            };
            lanes.iter_mut().skip(lane).step_by(count).zip(computed).for_each(|(place, register)| *place = register);
        }
        self.bind(&results, &lanes)
    }

    fn formula(
        &mut self,
        op: Op,
        meaning: &Meaning,
        attributes: &[u64],
        widths: &[u32],
        results: &[u32],
    ) -> Compiled<Option<Rc<Formula>>> {
        let words = attributes.iter().copied().chain(widths.iter().chain(results).map(|&width| width.into()));
        let key = (self.body().kind(op), words.collect());
        if let Some(known) = self.formulas.get(&key) {
            return Ok(known.clone());
        }
        let formula =
            Formula::new(meaning, attributes, widths, results).map_err(|why| format!("in its meaning, {why}"))?;
        Ok(self.formulas.entry(key).or_insert(formula.map(Rc::new)).clone())
    }

    fn apply(&mut self, formula: &Formula, name: &str, operands: &[Reg], widths: &[u32]) -> Vec<Reg> {
        let mut done = vec![None; formula.nodes.len()];
        let mut node = |compiler: &mut Self, node| compiler.node(formula, operands, &mut done, node);
        let when = node(self, formula.undefined);
        if self.out.known(when) != Some(0) {
            let text = format!("`{name}` of {}", vec!["{}"; operands.len()].join(" and "));
            let (message, values) = (self.message_with(&text, widths), self.out.list(operands));
            self.out.push(Instruction::Undefined { when, divides: formula.divides(), message, values });
        }
        let keeps_state = formula.passes_poison_on;
        let result = |result: &patternc_schema::meaning::Lane<usize>| {
            let (from, when) = (node(self, result.bits), node(self, result.poison));
            match self.out.known(when) {
                Some(0) if keeps_state => from,
                _ => self.out.compute(|to| Instruction::Taint { to, from, when, keeps_state }),
            }
        };
        formula.results.iter().map(result).collect()
    }

    fn node(&mut self, formula: &Formula, operands: &[Reg], done: &mut [Option<Reg>], index: usize) -> Reg {
        if let Some(register) = done[index] {
            return register;
        }
        let (width, mut part) =
            (|node: usize| formula.nodes[node].1, |it: &mut Self, node| it.node(formula, operands, done, node));
        let register = match formula.nodes[index].0 {
            Node::Known(bits) => self.out.number(bits),
            Node::Operand(i) => operands[i],
            Node::IsPoison(i) if self.out.known(operands[i]).is_some() => self.out.number(0),
            Node::IsPoison(i) => self.out.compute(|to| Instruction::IsPoison { to, from: operands[i] }),
            Node::Binary(binary, a, b) => {
                let (x, y) = (part(self, a), part(self, b));
                self.out.binary(binary, width(a), x, y)
            }
            Node::Count(count, a) => {
                let from = part(self, a);
                self.out.compute(|to| Instruction::Count { count, width: width(a) as u8, to, from })
            }
            Node::Resize(a, is_signed) => {
                let from = part(self, a);
                self.out.resize(from, width(a), width(index), is_signed)
            }
            Node::Select(condition, a, b) => {
                let condition = part(self, condition);
                match self.out.known(condition) {
                    Some(truth) => part(self, if truth != 0 { a } else { b }),
                    None => {
                        let (then, otherwise) = (part(self, a), part(self, b));
                        self.out.select(condition, then, otherwise)
                    }
                }
            }
            Node::TooWide => self.poison(),
        };
        *done[index].insert(register)
    }

    /// Emits an instruction for each lane of the result, given the first operand's scalar, the result's, the operands'
    /// registers and the one to write.
    fn each_lane(&mut self, op: Op, make: MakeLane) -> Compiled {
        let (operands, first) = (self.operands(op)?, *self.body().operands(op).first().ok_or("it has no operand")?);
        let (inputs, outputs) = (self.scalars_of(&[first])?, self.scalars(self.result_type(op))?);
        let lanes = self.out.fresh_lanes(outputs.len());
        for (lane, (&input, &output)) in inputs.iter().cycle().zip(&outputs).enumerate() {
            self.out.push(make(input, output, &column(&operands, lane)?, lanes[lane])?);
        }
        self.define(op, lanes)
    }

    pub(super) fn float(&mut self, op: Op) -> Compiled {
        let (name, count) = (self.text(op, "function"), self.body().operands(op).len());
        let function = Function::named(&name).filter(|function| function.arity() == count);
        let function = function.ok_or_else(|| format!("there is no function `{name}` of {count} floats"))?;
        self.each_lane(op, &|_, output, registers, to| {
            let operands = [0, 1, 2].map(|i| registers[i % count]);
            Ok(Instruction::Float { function, format: format_of(output)?, to, operands })
        })
    }

    pub(super) fn compare(&mut self, op: Op) -> Compiled {
        let listed = self.text(op, "relations");
        let relations = "<=>?".chars().rfold(0, |bits, relation| bits << 1 | u8::from(listed.contains(relation)));
        self.each_lane(op, &|input, _, registers, to| {
            Ok(Instruction::Compare { relations, format: format_of(input)?, to, a: registers[0], b: registers[1] })
        })
    }

    pub(super) fn convert(&mut self, op: Op) -> Compiled {
        let is_signed = self.flag(op, "is_signed");
        let rounding = Rounding::named(&self.text(op, "rounding")).ok_or("there is no such way to round")?;
        self.each_lane(op, &|input, output, registers, to| {
            let (from, from_width, width) = (registers[0], input.width as u8, output.width as u8);
            Ok(match (input.float.is_some(), output.float.is_some()) {
                (false, false) => Instruction::Resize { from_width, width, is_signed, to, from },
                (false, true) => Instruction::ToFloat { from_width, is_signed, format: format_of(output)?, to, from },
                (true, false) => Instruction::ToInteger { width, is_signed, format: format_of(input)?, to, from },
                (true, true) => {
                    Instruction::Reformat { rounding, formats: [format_of(input)?, format_of(output)?], to, from }
                }
            })
        })
    }

    pub(super) fn inexact(&mut self, op: Op) -> Compiled {
        let scalars = self.scalars(self.stated_type(op))?;
        let widths = scalars.iter().filter(|scalar| scalar.float.is_some()).map(|scalar| scalar.width);
        let (reassociates, precision) = (self.flag(op, "in_any_order"), &mut self.program.precision);
        precision.inexact_width = widths.chain(precision.inexact_width).min();
        precision.reassociates |= reassociates;
        Ok(())
    }
}
