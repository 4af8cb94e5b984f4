//! Looks for inputs that make a formula true by trying them: all if they are few, and else edge values.

use super::bits::{self, mask, signed};
use super::formula::{FormulaGraph, FormulaId, FormulaNode};
use patternc_schema::meaning::Domain;

/// A value for each of some variables. The others are zero.
pub type Model = Vec<(FormulaId, u128)>;

pub enum Searched {
    Found(Model),
    /// Every input was tried.
    Exhausted,
    /// So many of the inputs that were tried met the premise.
    Sampled(u64),
}

/// Tries at most about `effort` inputs.
pub fn search(formulas: &FormulaGraph, goal: FormulaId, premise: FormulaId, effort: u64) -> Searched {
    let mut circuit = Circuit::new(formulas, &[goal, premise]);
    let widths: Vec<u32> = circuit.variables.iter().map(|variable| formulas.width(variable)).collect();
    let total: u32 = widths.iter().sum();
    let is_exhaustive = total <= effort.ilog2();
    let pools: Vec<Vec<u128>> = match is_exhaustive {
        true => Vec::new(),
        false => widths.iter().map(|&width| circuit.edge_values(width)).collect(),
    };
    let (mut inputs, mut random, mut relevant) = (vec![0u128; widths.len()], Random(total.into()), 0);
    for attempt in 0..if is_exhaustive { 1 << total } else { effort } {
        let mut rest = u128::from(attempt);
        for (i, &width) in widths.iter().enumerate() {
            let bits = match if is_exhaustive { 16 } else { random.below(16) } {
                16 => rest,
                // Most single bits are flags and poison, which mostly hide a fault if they are set.
                _ if width <= 2 && attempt % 2 == 0 => u128::from(random.below(8) == 0) * random.bits(),
                0..7 => pools[i][random.below(pools[i].len().min(EXTREMES))],
                7..12 => pools[i][random.below(pools[i].len())],
                12 => inputs[random.below(widths.len())].wrapping_add(random.below(3) as u128).wrapping_sub(1),
                13 => random.bits() >> (128 - 1 - random.below(width as usize)),
                _ => random.bits(),
            };
            (inputs[i], rest) = (bits & mask(width), rest.checked_shr(width).unwrap_or(0));
        }
        circuit.run(&inputs);
        if circuit.output(0) == 1 {
            return Searched::Found(circuit.variables.iter().copied().zip(inputs).collect());
        }
        relevant += circuit.output(1) as u64;
    }
    if is_exhaustive { Searched::Exhausted } else { Searched::Sampled(relevant) }
}

/// The formula's value under the model.
pub fn value(formulas: &FormulaGraph, id: FormulaId, model: &Model) -> u128 {
    let mut circuit = Circuit::new(formulas, &[id]);
    let inputs = circuit.inputs(model);
    circuit.run(&inputs);
    circuit.output(0)
}

/// Makes a model of the goal plainer, one variable at a time: without poison or flags, and with small numbers.
pub fn shrink(formulas: &FormulaGraph, goal: FormulaId, model: &Model) -> Model {
    let mut circuit = Circuit::new(formulas, &[goal]);
    let mut inputs = circuit.inputs(model);
    let mut order: Vec<usize> = (0..inputs.len()).collect();
    order.sort_by_key(|&i| formulas.width(&circuit.variables[i]));
    for i in order {
        let (found, ones) = (inputs[i], mask(formulas.width(&circuit.variables[i])));
        for plainer in [0, 1, ones, 2, 3, found] {
            inputs[i] = plainer & ones;
            circuit.run(&inputs);
            if circuit.output(0) == 1 {
                break;
            }
        }
    }
    circuit.variables.iter().copied().zip(inputs).collect()
}

/// The first so many edge values are the ends of the ranges.
const EXTREMES: usize = 7;

/// Formulas laid out to be evaluated many times.
pub struct Circuit {
    /// Their parts are positions in this list. Each has its own width, and that of its first part.
    nodes: Vec<(FormulaNode, u32, u32)>,
    variables: Vec<FormulaId>,
    outputs: Vec<FormulaId>,
    values: Vec<u128>,
}

impl Circuit {
    pub fn new(formulas: &FormulaGraph, roots: &[FormulaId]) -> Self {
        let (parts, mut variables) = (formulas.parts(roots), Vec::new());
        let at = |id: FormulaId| FormulaId(parts.partition_point(|&other| other < id) as u32);
        let place = |&id: &FormulaId| {
            let (node, first) = match formulas.node(id) {
                FormulaNode::Variable(_) => {
                    variables.push(id);
                    (FormulaNode::Variable(variables.len() as u64 - 1), id)
                }
                FormulaNode::Binary(binary, a, b) => (FormulaNode::Binary(binary, at(a), at(b)), a),
                FormulaNode::Resize(a, is_signed) => (FormulaNode::Resize(at(a), is_signed), a),
                FormulaNode::Select(a, b, c) => (FormulaNode::Select(at(a), at(b), at(c)), a),
                constant => (constant, id),
            };
            (node, formulas.width(&id), formulas.width(&first))
        };
        let nodes = parts.iter().map(place).collect();
        Self { nodes, variables, outputs: roots.iter().map(|&id| at(id)).collect(), values: vec![0; parts.len()] }
    }

    /// Takes a value for each variable, in the order of their ids.
    pub fn run(&mut self, inputs: &[u128]) {
        for (i, &(node, width, from)) in self.nodes.iter().enumerate() {
            let values = &self.values[..];
            self.values[i] = match node {
                FormulaNode::Constant(bits) => bits,
                FormulaNode::Variable(position) => inputs[position as usize],
                FormulaNode::Binary(binary, a, b) => {
                    bits::binary(binary, values[a.0 as usize], values[b.0 as usize], from)
                }
                FormulaNode::Resize(a, true) => signed(values[a.0 as usize], from).cast_unsigned() & mask(width),
                FormulaNode::Resize(a, false) => values[a.0 as usize] & mask(width),
                FormulaNode::Select(a, b, c) => values[if values[a.0 as usize] == 1 { b } else { c }.0 as usize],
            };
        }
    }

    pub fn output(&self, root: usize) -> u128 {
        self.values[self.outputs[root].0 as usize]
    }

    /// The ends of the ranges, small numbers, and the neighbours of the powers of two and of the formulas' constants.
    pub fn edge_values(&self, width: u32) -> Vec<u128> {
        let smallest = 1u128 << (width - 1);
        let constants = self.nodes.iter().filter_map(|&(node, width, _)| match node {
            FormulaNode::Constant(bits) => Some(signed(bits, width).cast_unsigned()),
            _ => None,
        });
        let centres =
            [width.into(), 5, 10].into_iter().chain(constants).chain((0..width).map(|position| 1 << position));
        let near = centres.flat_map(|bits: u128| [bits, bits.wrapping_sub(1), bits.wrapping_add(1)]);
        let extremes: [u128; EXTREMES] = [0, 1, u128::MAX, smallest, smallest - 1, smallest + 1, 2];
        let mut seen = rustc_hash::FxHashSet::default();
        let all = extremes.into_iter().chain(near.flat_map(|bits| [bits, bits.wrapping_neg()]));
        all.map(|bits| bits & mask(width)).filter(|&bits| seen.insert(bits)).collect()
    }

    fn inputs(&self, model: &Model) -> Vec<u128> {
        let given = |variable: &FormulaId| model.iter().find(|entry| entry.0 == *variable).map_or(0, |entry| entry.1);
        self.variables.iter().map(given).collect()
    }
}

/// SplitMix64, so that every run tries the same inputs.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        (self.next() % limit as u64) as usize
    }

    pub fn bits(&mut self) -> u128 {
        u128::from(self.next()) << 64 | u128::from(self.next())
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }
}
