//! What a meaning says about poison and undefined behaviour, when only some operands are known.

use super::{Application, Domain, Exact, Integer, Lane, evaluate};
use crate::{Binary, BitCount, Meaning};

/// An op with one result. Every claim is certain; one that could not be shown is left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Behaviour {
    /// Operands that are not poison always give a defined result that is not poison.
    pub is_total: bool,
    /// A bit for each operand that alone makes the result poison or undefined, by being poison.
    pub strict: u32,
    /// The other operands do so if they all are poison.
    pub is_jointly_strict: bool,
}

/// An op, as far as it is known.
pub struct KnownOp<'a> {
    pub meaning: &'a Meaning,
    /// The width of each, and its value if it is a constant.
    pub operands: &'a [(u32, Option<Integer>)],
    pub result_width: u32,
}

impl KnownOp<'_> {
    /// `attributes` are as in [`Application::attributes`].
    pub fn behaviour(&self, attributes: &[u64]) -> Behaviour {
        let terms = &mut Subformulas::default();
        let mut is_bad = |poisoned| self.run(terms, attributes, poisoned).and_then(|(_, bad)| terms.truth(&bad));
        let all = (1u32 << self.operands.len()) - 1;
        let strict = (0..self.operands.len()).map(|i| 1 << i).filter(|&bit| is_bad(bit) == Some(true)).sum::<u32>();
        Behaviour { is_total: is_bad(0) == Some(false), strict, is_jointly_strict: is_bad(all & !strict) == Some(true) }
    }

    /// Whether two sets of attributes differ at most in when the result is poison.
    pub fn has_same_value(&self, first: &[u64], second: &[u64]) -> bool {
        let terms = &mut Subformulas::default();
        let [first, second] = [first, second].map(|attributes| self.run(terms, attributes, 0).map(|result| result.0));
        first.is_some() && first == second
    }

    /// The result's bits, and whether it is poison or undefined. `poisoned` has a bit for each operand that is poison.
    fn run(&self, terms: &mut Subformulas, attributes: &[u64], poisoned: u32) -> Option<(usize, usize)> {
        let operands = self.operands.iter().enumerate().map(|(i, (width, value))| {
            let is_poison = poisoned >> i & 1 == 1;
            let term = value.clone().filter(|_| !is_poison).map_or(Subformula::Operand(i), Subformula::Known);
            Lane { bits: terms.add(term, *width), poison: terms.constant(is_poison.into(), 1) }
        });
        let operands: Vec<_> = operands.collect();
        let attributes: Vec<_> = attributes.iter().map(|&word| terms.constant(word as i64, 64)).collect();
        let application =
            Application { operands: &operands, attributes: &attributes, result_widths: &[self.result_width] };
        let evaluated = evaluate(terms, self.meaning, &application).ok()?;
        let result = evaluated.results[0];
        Some((result.bits, terms.binary(Binary::Or, &result.poison, &evaluated.undefined)))
    }
}

/// Formulas with their widths. Equal ones have one position, and known parts are computed.
#[derive(Default)]
struct Subformulas(Vec<(Subformula, u32)>);

#[derive(PartialEq)]
enum Subformula {
    Known(Integer),
    Operand(usize),
    /// With its own position, for no two are known to be equal.
    Any(usize),
    Binary(Binary, usize, usize),
    Reverse(usize, u32),
    Count(BitCount, usize),
    Resize(usize, bool),
    Select(usize, usize, usize),
}

impl Subformulas {
    fn add(&mut self, term: Subformula, width: u32) -> usize {
        self.0.iter().position(|known| known.1 == width && known.0 == term).unwrap_or_else(|| {
            self.0.push((term, width));
            self.0.len() - 1
        })
    }

    fn known(&self, term: usize) -> Option<&Integer> {
        if let Subformula::Known(value) = &self.0[term].0 { Some(value) } else { None }
    }

    fn add_known_or(&mut self, value: Option<Integer>, term: Subformula, width: u32) -> usize {
        self.add(value.map_or(term, Subformula::Known), width)
    }
}

impl Domain for Subformulas {
    type Bits = usize;
    const MAX_WIDTH: u32 = Exact::MAX_WIDTH;

    fn constant(&mut self, number: i64, width: u32) -> usize {
        self.add(Subformula::Known(Integer::new(number, width)), width)
    }

    fn any(&mut self, width: u32) -> usize {
        self.add(Subformula::Any(self.0.len()), width)
    }

    fn width(&self, &bits: &usize) -> u32 {
        self.0[bits].1
    }

    fn truth(&self, &bits: &usize) -> Option<bool> {
        self.known(bits).map(|value| !value.is_zero())
    }

    fn binary(&mut self, binary: Binary, &a: &usize, &b: &usize) -> usize {
        if let (Binary::And | Binary::Or, 1) = (binary, self.width(&a)) {
            for (side, other) in [(a, b), (b, a)] {
                if let Some(truth) = self.truth(&side) {
                    return if truth == (binary == Binary::Or) { side } else { other };
                }
            }
        }
        let value = self.known(a).zip(self.known(b)).map(|(a, b)| Exact::default().binary(binary, a, b));
        self.add_known_or(
            value,
            Subformula::Binary(binary, a, b),
            if binary.is_comparison() { 1 } else { self.width(&a) },
        )
    }

    fn reverse(&mut self, &bits: &usize, group: u32) -> usize {
        let value = self.known(bits).map(|value| Exact::default().reverse(value, group));
        self.add_known_or(value, Subformula::Reverse(bits, group), self.width(&bits))
    }

    fn count(&mut self, count: BitCount, &bits: &usize) -> usize {
        let value = self.known(bits).map(|value| Exact::default().count(count, value));
        self.add_known_or(value, Subformula::Count(count, bits), self.width(&bits))
    }

    fn resize(&mut self, &bits: &usize, width: u32, signed: bool) -> usize {
        let value = self.known(bits).map(|value| Exact::default().resize(value, width, signed));
        self.add_known_or(value, Subformula::Resize(bits, signed), width)
    }

    fn select(&mut self, condition: &usize, &then: &usize, &otherwise: &usize) -> usize {
        match self.truth(condition) {
            Some(false) => otherwise,
            None if then != otherwise => self.add(Subformula::Select(*condition, then, otherwise), self.width(&then)),
            _ => then,
        }
    }
}
