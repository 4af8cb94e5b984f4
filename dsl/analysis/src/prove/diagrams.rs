//! Settles a formula with binary decision diagrams. Sums, comparisons, shifts and bitwise logic have small ones at any
//! width, and are done here in a fraction of the time that it takes to ask a solver.

use rustc_hash::{FxHashMap, FxHashSet};

use super::formula::{FormulaGraph, FormulaId, FormulaNode};
use super::solver::is_product;
use patternc_schema::Binary;
use patternc_schema::meaning::Domain;

/// The most steps for one formula.
const MAX_STEPS: usize = 1_000_000;
/// So many bits hold any amount that a shift is defined for.
const AMOUNT_BITS: u32 = 7;

/// Whether a truth value is false for every input, whatever its products and quotients come to. `None` if the diagrams
/// grow too large to tell.
pub fn is_false_by_diagrams(formulas: &FormulaGraph, goal: FormulaId) -> Option<bool> {
    let parts = formulas.parts(&[goal]);
    let amounts = parts.iter().filter_map(|&id| match formulas.node(id) {
        FormulaNode::Binary(Binary::ShiftLeft | Binary::ShiftRightSigned | Binary::ShiftRightUnsigned, _, amount) => {
            Some(amount)
        }
        _ => None,
    });
    let in_amounts = FxHashSet::from_iter(formulas.parts(&Vec::from_iter(amounts)));
    let (mut diagrams, mut known) = (Diagrams::new(), FxHashMap::<FormulaId, Bits>::default());
    for (rank, &id) in (0..).zip(&parts) {
        let width = formulas.width(&id);
        let bits = match formulas.node(id) {
            FormulaNode::Constant(bits) => (0..width).map(|i| Diagram((bits >> i & 1) as u32)).collect(),
            FormulaNode::Resize(a, is_signed) => {
                let mut bits = known[&a].clone();
                bits.resize(width as usize, if is_signed { bits[bits.len() - 1] } else { NO });
                bits
            }
            FormulaNode::Select(condition, a, b) => diagrams.select(known[&condition][0], &known[&a], &known[&b])?,
            FormulaNode::Binary(binary, a, b) if !is_product(binary) => {
                diagrams.binary(binary, &known[&a], &known[&b])?
            }
            FormulaNode::Variable(_) | FormulaNode::Binary(..) => {
                // What steers comes first: flags and amounts. Then come the bits of all inputs together, highest first.
                let steers = width <= 2 || in_amounts.contains(&id);
                let level = |i| u64::from(!steers) << 48 | u64::from(FormulaGraph::MAX_WIDTH - i) << 32 | rank;
                (0..width).map(|i| diagrams.branch(level(i), YES, NO)).collect()
            }
        };
        known.insert(id, bits);
    }
    Some(known[&goal][0] == NO)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Diagram(u32);

const NO: Diagram = Diagram(0);
const YES: Diagram = Diagram(1);

/// The lowest bit first.
type Bits = Vec<Diagram>;

/// The level of an input bit, and what follows if it is set and if it is not.
type Branch = (u64, Diagram, Diagram);

/// Equal functions are one diagram.
struct Diagrams {
    branches: Vec<Branch>,
    ids: FxHashMap<Branch, Diagram>,
    choices: FxHashMap<[Diagram; 3], Diagram>,
}

impl Diagrams {
    fn new() -> Self {
        let branches = vec![(u64::MAX, NO, NO), (u64::MAX, YES, YES)];
        Self { branches, ids: FxHashMap::default(), choices: FxHashMap::default() }
    }

    fn branch(&mut self, level: u64, set: Diagram, clear: Diagram) -> Diagram {
        if set == clear {
            return set;
        }
        *self.ids.entry((level, set, clear)).or_insert_with(|| {
            self.branches.push((level, set, clear));
            Diagram(self.branches.len() as u32 - 1)
        })
    }

    fn choose(&mut self, condition: Diagram, then: Diagram, otherwise: Diagram) -> Option<Diagram> {
        let key = [condition, then, otherwise];
        match key {
            [NO, ..] => return Some(otherwise),
            [YES, ..] => return Some(then),
            [_, YES, NO] => return Some(condition),
            _ if then == otherwise => return Some(then),
            _ if self.choices.len() > MAX_STEPS => return None,
            _ => {}
        }
        if let Some(&known) = self.choices.get(&key) {
            return Some(known);
        }
        let branches = key.map(|diagram| self.branches[diagram.0 as usize]);
        let level = branches[0].0.min(branches[1].0).min(branches[2].0);
        let [a, b, c] =
            [0, 1, 2].map(|i| if branches[i].0 == level { (branches[i].1, branches[i].2) } else { (key[i], key[i]) });
        let (set, clear) = (self.choose(a.0, b.0, c.0)?, self.choose(a.1, b.1, c.1)?);
        let chosen = self.branch(level, set, clear);
        self.choices.insert(key, chosen);
        Some(chosen)
    }

    fn xor(&mut self, a: Diagram, b: Diagram) -> Option<Diagram> {
        if a == b {
            return Some(NO);
        }
        let opposite = self.choose(b, NO, YES)?;
        self.choose(a, opposite, b)
    }

    fn select(&mut self, condition: Diagram, a: &[Diagram], b: &[Diagram]) -> Option<Bits> {
        a.iter().zip(b).map(|(&a, &b)| self.choose(condition, a, b)).collect()
    }

    fn binary(&mut self, binary: Binary, a: &[Diagram], b: &[Diagram]) -> Option<Bits> {
        let (mut pairs, top) = (a.iter().copied().zip(b.iter().copied()), a.len() - 1);
        match binary {
            Binary::And => pairs.map(|(a, b)| self.choose(a, b, NO)).collect(),
            Binary::Or => pairs.map(|(a, b)| self.choose(a, YES, b)).collect(),
            Binary::Xor => pairs.map(|(a, b)| self.xor(a, b)).collect(),
            Binary::Add | Binary::Subtract => {
                let mut carry = NO;
                let digit = |(a, b)| {
                    let differ = self.xor(a, b)?;
                    let digit = self.xor(differ, carry)?;
                    carry = if binary == Binary::Add {
                        self.choose(differ, carry, b)
                    } else {
                        self.choose(differ, b, carry)
                    }?;
                    Some(digit)
                };
                pairs.map(digit).collect()
            }
            Binary::Equal => {
                let step = |so_far, (a, b)| self.xor(a, b).and_then(|differ| self.choose(differ, NO, so_far));
                Some(vec![pairs.try_fold(YES, step)?])
            }
            // The highest bit that differs decides.
            Binary::LessUnsigned | Binary::LessSigned => {
                let step = |so_far, (i, (a, b))| {
                    let differ = self.xor(a, b)?;
                    self.choose(differ, if i == top && binary == Binary::LessSigned { a } else { b }, so_far)
                };
                Some(vec![pairs.enumerate().try_fold(NO, step)?])
            }
            Binary::ShiftLeft => {
                self.shift(a.iter().rev().copied().collect(), b, NO).map(|bits| bits.into_iter().rev().collect())
            }
            Binary::ShiftRightUnsigned => self.shift(a.to_vec(), b, NO),
            Binary::ShiftRightSigned => self.shift(a.to_vec(), b, a[top]),
            _ => None,
        }
    }

    /// To the right.
    fn shift(&mut self, mut bits: Bits, amount: &[Diagram], fill: Diagram) -> Option<Bits> {
        let (low, high) = amount.split_at(amount.len().min(AMOUNT_BITS as usize));
        let is_far = high.iter().try_fold(NO, |any, &bit| self.choose(bit, YES, any))?;
        for (position, &bit) in low.iter().chain([&is_far]).enumerate() {
            let moved =
                Bits::from_iter((0..bits.len()).map(|i| bits.get(i + (1 << position)).map_or(fill, |&bit| bit)));
            bits = self.select(bit, &moved, &bits)?;
        }
        Some(bits)
    }
}
