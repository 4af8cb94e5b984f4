//! Cheap ways to settle a formula at any width. Between them they spare the solver most of algebra.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::bits::mask;
use super::formula::{FormulaGraph, FormulaId, FormulaNode};
use patternc_schema::Binary;
use patternc_schema::meaning::Domain;

const MAX_TERMS: usize = 200;
const MAX_DEGREE: usize = 16;
const MAX_ATOMS: usize = 20;

/// Whether two formulas multiply out to the same polynomial, in whatever is not a sum or a product.
pub fn are_one_polynomial(formulas: &FormulaGraph, a: FormulaId, b: FormulaId) -> bool {
    let (ones, mut known) = (mask(formulas.width(&a)), FxHashMap::<FormulaId, Polynomial>::default());
    for id in formulas.parts(&[a, b]).into_iter().filter(|id| mask(formulas.width(id)) == ones) {
        let number = |bits: u128| Polynomial::from([(Vec::new(), bits)]);
        let expanded = match formulas.node(id) {
            FormulaNode::Constant(bits) => Some(number(bits)),
            FormulaNode::Binary(Binary::Add, a, b) => Some(sum(&known[&a], &known[&b], 1)),
            FormulaNode::Binary(Binary::Subtract, a, b) => Some(sum(&known[&a], &known[&b], ones)),
            FormulaNode::Binary(Binary::Multiply, a, b) => Some(product(&known[&a], &known[&b])),
            FormulaNode::Binary(Binary::Xor, a, b) if formulas.known(b) == Some(ones) => {
                Some(sum(&number(ones), &known[&a], ones))
            }
            FormulaNode::Binary(Binary::ShiftLeft, a, b) => Some(match formulas.known(b) {
                Some(amount) => product(&known[&a], &number(if amount < 128 { 1 << amount } else { 0 })),
                None => product(&known[&a], &[(vec![Factor::TwoToThe(b)], 1)].into()),
            }),
            _ => None,
        };
        let is_small =
            |terms: &Polynomial| terms.len() <= MAX_TERMS && terms.keys().all(|term| term.len() <= MAX_DEGREE);
        let mut terms = expanded.filter(is_small).unwrap_or_else(|| [(vec![Factor::Whole(id)], 1)].into());
        terms.retain(|_, coefficient| {
            *coefficient &= ones;
            *coefficient != 0
        });
        known.insert(id, terms);
    }
    known[&a] == known[&b]
}

/// Whether a truth value is false whatever the comparisons in it come to. That is how poison mostly works out.
pub fn is_false_by_logic(formulas: &FormulaGraph, goal: FormulaId) -> bool {
    let (mut nodes, mut stack, mut atoms) = (BTreeMap::new(), vec![goal], 0);
    while let Some(id) = stack.pop() {
        nodes.entry(id).or_insert_with(|| {
            let node = formulas.node(id);
            match node {
                FormulaNode::Constant(_) => {}
                FormulaNode::Binary(Binary::And | Binary::Or | Binary::Xor, a, b) => stack.extend([a, b]),
                FormulaNode::Select(a, b, c) => stack.extend([a, b, c]),
                _ => {
                    atoms += 1;
                    return FormulaNode::Variable(atoms - 1);
                }
            }
            node
        });
    }
    if atoms > MAX_ATOMS as u64 {
        return false;
    }
    // A word holds 128 rows of the truth table, in which the first seven atoms take all their values.
    let (ids, nodes): (Vec<FormulaId>, Vec<FormulaNode>) = nodes.into_iter().unzip();
    let at = |id: FormulaId| FormulaId(ids.partition_point(|&other| other < id) as u32);
    let placed = |node| match node {
        FormulaNode::Binary(binary, a, b) => FormulaNode::Binary(binary, at(a), at(b)),
        FormulaNode::Select(a, b, c) => FormulaNode::Select(at(a), at(b), at(c)),
        leaf => leaf,
    };
    let (nodes, mut rows) = (Vec::from_iter(nodes.into_iter().map(placed)), vec![0u128; ids.len()]);
    (0..1u32 << atoms.saturating_sub(7)).all(|round| {
        for (i, &node) in nodes.iter().enumerate() {
            let of = |id: FormulaId| rows[id.0 as usize];
            rows[i] = match node {
                FormulaNode::Variable(atom @ ..7) => u128::MAX / ((1 << (1 << atom)) + 1),
                FormulaNode::Variable(atom) => u128::from(round >> (atom - 7) & 1).wrapping_neg(),
                FormulaNode::Constant(bit) => bit.wrapping_neg(),
                FormulaNode::Binary(Binary::And, a, b) => of(a) & of(b),
                FormulaNode::Binary(Binary::Or, a, b) => of(a) | of(b),
                FormulaNode::Binary(_, a, b) => of(a) ^ of(b),
                FormulaNode::Select(a, b, c) => of(a) & of(b) | !of(a) & of(c),
                FormulaNode::Resize(..) => unreachable!("it was made an atom"),
            };
        }
        rows.last() == Some(&0)
    })
}

/// Something true of the quotients in a formula, which a solver would not find in time: dividing a product that has not
/// overflowed by one factor gives the other.
pub fn facts_of_quotients(formulas: &mut FormulaGraph, root: FormulaId) -> FormulaId {
    let mut facts = formulas.literal(1, 1);
    for id in formulas.parts(&[root]) {
        let width = 2 * formulas.width(&id);
        if let FormulaNode::Binary(binary @ (Binary::DivideSigned | Binary::DivideUnsigned), product, divisor) =
            formulas.node(id)
            && let FormulaNode::Binary(Binary::Multiply, a, b) = formulas.node(product)
            && (divisor == a || divisor == b)
            && width <= FormulaGraph::MAX_WIDTH
        {
            let [wide_a, wide_b, wrapped] =
                [a, b, product].map(|id| formulas.resize(&id, width, binary == Binary::DivideSigned));
            let exact = formulas.binary(Binary::Multiply, &wide_a, &wide_b);
            let (fits, is_zero) = (formulas.equal(exact, wrapped), formulas.with(Binary::Equal, divisor, 0));
            let (overflows, is_other) = (formulas.not(fits), formulas.equal(id, if divisor == a { b } else { a }));
            let is_excused = formulas.or(overflows, is_zero);
            let fact = formulas.or(is_excused, is_other);
            facts = formulas.and(facts, fact);
        }
    }
    facts
}

/// For each sorted list of factors, its coefficient.
type Polynomial = BTreeMap<Vec<Factor>, u128>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Factor {
    Whole(FormulaId),
    TwoToThe(FormulaId),
}

/// `a + scale * b`.
fn sum(a: &Polynomial, b: &Polynomial, scale: u128) -> Polynomial {
    let mut terms = a.clone();
    b.iter().for_each(|(factors, coefficient)| add(&mut terms, factors.clone(), coefficient.wrapping_mul(scale)));
    terms
}

fn product(a: &Polynomial, b: &Polynomial) -> Polynomial {
    let mut terms = Polynomial::new();
    for (a, b) in a.iter().flat_map(|a| b.iter().map(move |b| (a, b))) {
        let mut factors = [&a.0[..], b.0].concat();
        factors.sort_unstable();
        add(&mut terms, factors, a.1.wrapping_mul(*b.1));
    }
    terms
}

fn add(terms: &mut Polynomial, factors: Vec<Factor>, coefficient: u128) {
    let total = terms.entry(factors).or_default();
    *total = total.wrapping_add(coefficient);
}
