//! Holds the three ways of computing to each other: exact integers, simplified formulas, and z3.

use num_bigint::BigInt;

use super::bits::mask;
use super::diagrams::is_false_by_diagrams;
use super::formula::{FormulaGraph, FormulaId};
use super::search::{Model, Random, Searched, search, value};
use super::shortcuts::{are_one_polynomial, facts_of_quotients, is_false_by_logic};
use patternc_schema::meaning::{Application, Domain, Exact, Integer, Lane, evaluate};
use patternc_schema::source::SourceFile;
use patternc_schema::{AttributeKind, Binary, BitCount, OpDef, Part, TypeSpec};

const WIDTHS: [u32; 8] = [1, 2, 3, 8, 16, 33, 63, 64];

/// The built-in ops that have a meaning.
fn built_in_ops() -> &'static [OpDef] {
    static OPS: std::sync::LazyLock<Vec<OpDef>> = std::sync::LazyLock::new(|| {
        let text = r#"include "math.pdl" include "index.pdl" include "llvm.pdl" include "ub.pdl""#.into();
        let file = SourceFile { name: "test.pdl".to_owned(), path: None, text, is_builtin: false };
        let resolver = patternc_check::Resolver::new(&[], patternc_patterns::files());
        let program = patternc_check::compile(vec![file], resolver).program.unwrap();
        program.schema.ops.iter().filter(|op| op.meaning.is_some()).copied().collect()
    });
    &OPS
}

#[test]
fn simplified_formulas_have_the_exact_values() {
    for seed in 0..5000 {
        let mut trial = Trial::new(seed);
        trial.random_formula();
        trial.check_by_evaluating(&format!("seed {seed}"));
    }
}

#[test]
fn the_formulas_of_every_meaning_have_the_exact_values() {
    for (seed, op) in (0..).zip(built_in_ops().iter().cycle().take(30 * built_in_ops().len())) {
        let mut trial = Trial::new(seed);
        trial.apply(op);
        trial.check_by_evaluating(op.name);
    }
}

#[test]
fn the_shortcuts_claim_only_what_trying_every_input_bears_out() {
    use Binary::*;
    let mut claims = [0, 0];
    for seed in 0..1500 {
        let (mut trial, is_logic) = (Trial::new(seed), seed % 2 == 0);
        let (width, variables, operators) = match is_logic {
            true => (1, 9, &[And, And, Or, Xor, LessUnsigned]),
            false => (3, 2, &[Add, Subtract, Multiply, Xor, ShiftLeft]),
        };
        let mut steps = Vec::from_iter((0..variables).map(|key| trial.formulas.variable(key, width)));
        steps.extend([-1, 2].map(|number| trial.formulas.constant(number, width)));
        for _ in 0..40 {
            let (binary, a, b) = (trial.pick(operators), trial.pick(&steps), trial.pick(&steps));
            steps.push(trial.formulas.binary(binary, &a, &b));
        }
        let formulas = &mut trial.formulas;
        for pair in steps.windows(2).filter(|pair| pair[0] != pair[1]) {
            let is_same = formulas.equal(pair[0], pair[1]);
            let goal = if is_logic { formulas.and(pair[0], pair[1]) } else { formulas.not(is_same) };
            let is_claimed = if is_logic {
                is_false_by_logic(formulas, goal)
            } else {
                are_one_polynomial(formulas, pair[0], pair[1])
            };
            if is_claimed && formulas.known(goal) != Some(0) {
                claims[usize::from(is_logic)] += 1;
                assert!(matches!(search(formulas, goal, goal, 512), Searched::Exhausted), "seed {seed}");
            }
        }
    }
    assert!(claims.iter().all(|&count| count > 20), "{claims:?}");
}

#[test]
fn diagrams_agree_with_trying_every_input() {
    use Binary::*;
    let operators =
        [Add, Subtract, And, Or, Xor, ShiftLeft, ShiftRightSigned, ShiftRightUnsigned, LessSigned, LessUnsigned, Equal];
    let mut verdicts = [0, 0];
    for seed in 0..600 {
        let mut trial = Trial::new(seed);
        // The wider variable has bits beyond those of a shift's amount.
        let widths = trial.pick(&[[3, 3], [1, 5], [9, 1], [4, 2]]);
        let mut steps = Vec::from_iter((0..).zip(widths).map(|(key, width)| trial.formulas.variable(key, width)));
        steps.extend([-1, 2].map(|number| trial.formulas.constant(number, widths[0])));
        for _ in 0..10 {
            let (width, binary) = (trial.pick(&widths), trial.pick(&operators));
            let [a, b, condition] = [width, width, 1].map(|width| {
                let (step, is_signed) = (trial.pick(&steps), trial.pick(&[true, false]));
                trial.formulas.resize(&step, width, is_signed)
            });
            let is_select = trial.random.below(8) == 0;
            steps.push(if is_select {
                trial.formulas.select(&condition, &a, &b)
            } else {
                trial.formulas.binary(binary, &a, &b)
            });
            let (last, number) = (steps[steps.len() - 1], trial.random.below(8) as i64 - 3);
            let goal = trial.formulas.with(Equal, last, number);
            let is_false = matches!(search(&trial.formulas, goal, goal, 1024), Searched::Exhausted);
            assert_eq!(is_false_by_diagrams(&trial.formulas, goal), Some(is_false), "seed {seed}");
            verdicts[usize::from(is_false)] += usize::from(trial.formulas.known(goal).is_none());
        }
    }
    assert!(verdicts.iter().all(|&count| count > 100), "{verdicts:?}");
}

#[test]
fn the_facts_of_quotients_hold_for_every_input() {
    for (width, divide) in (2..=6).flat_map(|width| [(width, Binary::DivideSigned), (width, Binary::DivideUnsigned)]) {
        let formulas = &mut FormulaGraph::default();
        let [a, b] = [0, 1].map(|key| formulas.variable(key, width));
        let product = formulas.binary(Binary::Multiply, &a, &b);
        let [by_a, by_b] = [a, b].map(|divisor| formulas.binary(divide, &product, &divisor));
        let both = formulas.equal(by_a, by_b);
        let facts = facts_of_quotients(formulas, both);
        let fails = formulas.not(facts);
        assert!(formulas.known(facts).is_none() && matches!(search(formulas, fails, fails, 4096), Searched::Exhausted));
    }
}

#[test]
#[cfg(feature = "z3")]
fn z3_reads_formulas_as_they_are_meant() {
    use super::solver::{Answer, Solver, find_z3};
    let z3 = find_z3().expect("z3 is on PATH");
    let (mut solver, mut unanswered) = (Solver::new(&z3), 0);
    let ops = built_in_ops().iter().map(Some);
    for (seed, op) in (0..).zip(ops.chain([None; 150])) {
        let mut trial = Trial::new(seed);
        match op {
            Some(op) => trial.apply(op),
            None => trial.random_formula(),
        }
        // With the inputs fixed, z3 must find that the outputs have the exact values.
        let Trial { formulas, model, expected, .. } = &mut trial;
        let mut all = formulas.literal(1, 1);
        for &(id, bits) in model.iter().chain(&*expected) {
            let bits = formulas.literal(bits, formulas.width(&id));
            let is_same = formulas.equal(id, bits);
            all = formulas.and(all, is_same);
        }
        match solver.ask(formulas, all, false).unwrap() {
            Answer::When(found) => assert_eq!(value(formulas, all, &found), 1),
            Answer::Never => panic!("seed {seed}: z3 disagrees about {:?}", op.map(|op| op.name)),
            Answer::OutOfResources => unanswered += 1,
        }
    }
    assert!(unanswered <= 5, "z3 left {unanswered} of them open");
}

struct Trial {
    formulas: FormulaGraph,
    random: Random,
    model: Model,
    expected: Vec<(FormulaId, u128)>,
}

type Pair = (FormulaId, Integer);

impl Trial {
    fn new(seed: u64) -> Self {
        Self { formulas: FormulaGraph::default(), random: Random(seed), model: Vec::new(), expected: Vec::new() }
    }

    fn check_by_evaluating(&self, what: &str) {
        for &(id, bits) in &self.expected {
            assert_eq!(value(&self.formulas, id, &self.model), bits, "{what}: {:?}", self.model);
        }
    }

    fn expect(&mut self, id: FormulaId, exact: &Integer) {
        assert_eq!(self.formulas.width(&id), exact.width());
        self.expected.push((id, exact.unsigned().try_into().unwrap()));
    }

    fn pick<T: Clone>(&mut self, all: &[T]) -> T {
        all[self.random.below(all.len())].clone()
    }

    fn bits(&mut self, width: u32) -> u128 {
        let (any, power, small) =
            (self.random.bits(), 1 << self.random.below(width as usize), self.random.below(9) as u128);
        self.pick(&[0, u128::MAX, 1 << (width - 1), mask(width) >> 1, any, any, power, small, small.wrapping_neg()])
            & mask(width)
    }

    /// A variable with that value, or now and then a constant.
    fn leaf(&mut self, bits: u128, width: u32) -> Pair {
        let exact = Integer::new(BigInt::from(bits), width);
        if self.random.below(3) == 0 {
            return (self.formulas.literal(bits, width), exact);
        }
        self.model.push((self.formulas.variable(self.model.len() as u64, width), bits));
        (self.model[self.model.len() - 1].0, exact)
    }

    fn random_leaf(&mut self, width: u32) -> Pair {
        let bits = self.bits(width);
        self.leaf(bits, width)
    }

    fn resized(&mut self, (id, exact): Pair, width: u32) -> Pair {
        let is_signed = self.random.below(3) > 0;
        (self.formulas.resize(&id, width, is_signed), Exact::default().resize(&exact, width, is_signed))
    }

    /// Each step works on earlier ones, so that the simplifications meet each other.
    fn random_formula(&mut self) {
        use Binary::*;
        let widths = [1, self.pick(&WIDTHS), self.pick(&[2, 4, 64, 65, 128])];
        let (mut steps, exact) = (Vec::from(widths.map(|width| self.random_leaf(width))), &mut Exact::default());
        for _ in 0..8 {
            let (width, a, b) = (self.pick(&widths), self.pick(&steps), self.pick(&steps));
            let a = self.resized(a, width);
            let b = if self.random.below(2) == 0 { self.random_leaf(width) } else { self.resized(b, width) };
            let step = match self.random.below(12) {
                0 => {
                    let condition = self.pick(&steps);
                    let condition = self.resized(condition, 1);
                    (self.formulas.select(&condition.0, &a.0, &b.0), exact.select(&condition.1, &a.1, &b.1))
                }
                1 if width <= 16 => {
                    let count = self.pick(&[BitCount::Ones, BitCount::LeadingZeros, BitCount::TrailingZeros]);
                    (self.formulas.count(count, &a.0), exact.count(count, &a.1))
                }
                _ => {
                    let binary = self.pick(&[
                        Add,
                        Subtract,
                        Multiply,
                        DivideUnsigned,
                        DivideSigned,
                        RemainderUnsigned,
                        RemainderSigned,
                        And,
                        Or,
                        Xor,
                        ShiftLeft,
                        ShiftRightUnsigned,
                        ShiftRightSigned,
                        Equal,
                        LessUnsigned,
                        LessSigned,
                    ]);
                    (self.formulas.binary(binary, &a.0, &b.0), exact.binary(binary, &a.1, &b.1))
                }
            };
            self.expect(step.0, &step.1);
            steps.push(step);
        }
    }

    /// The op on random operands and attributes, at widths where its meaning adds up.
    fn apply(&mut self, op: &OpDef) {
        let meaning = op.meaning.unwrap();
        for _ in 0..1000 {
            let main = self.pick(&WIDTHS);
            let other = self.pick(&WIDTHS);
            let operand_widths = op.operands.iter().map(|group| if group.name == "condition" { 1 } else { main });
            let operands: Vec<[Pair; 2]> = Vec::from_iter(operand_widths)
                .into_iter()
                .map(|width| {
                    let is_poison = self.random.below(8) == 0;
                    [self.random_leaf(width), self.leaf(is_poison.into(), 1)]
                })
                .collect();
            let attribute = |attribute: &patternc_schema::AttributeDef| {
                let number = match attribute.kind {
                    AttributeKind::Enum(def) if !def.flags => self.pick(def.cases).1 as u128,
                    _ => self.random.below(4) as u128,
                };
                self.leaf(number, 64)
            };
            let attributes: Vec<Pair> = op.attributes.iter().map(attribute).collect();
            let result_width = |i: usize| match op.results.get(i).map(|group| group.ty) {
                Some(TypeSpec::SameAs(Part::OperandType(_))) => main,
                _ => self.pick(&[1, main, other]),
            };
            let result_widths = &Vec::from_iter((0..meaning.results.len()).map(result_width));
            let exact = Application {
                operands: &Vec::from_iter(
                    operands.iter().map(|[bits, poison]| Lane { bits: bits.1.clone(), poison: poison.1.clone() }),
                ),
                attributes: &Vec::from_iter(attributes.iter().map(|pair| pair.1.clone())),
                result_widths,
            };
            let formulas = Application {
                operands: &Vec::from_iter(
                    operands.iter().map(|[bits, poison]| Lane { bits: bits.0, poison: poison.0 }),
                ),
                attributes: &Vec::from_iter(attributes.iter().map(|pair| pair.0)),
                result_widths,
            };
            let (Ok(exact), Ok(found)) =
                (evaluate(&mut Exact::default(), &meaning, &exact), evaluate(&mut self.formulas, &meaning, &formulas))
            else {
                continue;
            };
            self.expect(found.undefined, &exact.undefined);
            for (found, result) in found.results.iter().zip(&exact.results).filter(|_| exact.undefined.is_zero()) {
                self.expect(found.poison, &result.poison);
                if result.poison.is_zero() {
                    self.expect(found.bits, &result.bits);
                }
            }
            return;
        }
        panic!("the meaning of `{}` adds up at no widths", op.name);
    }
}
