//! Turns an op's integer meaning into straight code, for given widths and attributes.
//!
//! The meaning is evaluated on a domain of expression trees, in which what is known folds away. So `arith.addi` without
//! flags is left as one addition. Every instruction passes on the poison of what it reads, and most ops need no more.

use patternc_schema::meaning::{Application, Domain, Lane, evaluate};
use patternc_schema::{Binary, BitCount, Meaning};

use crate::code::MAX_WIDTH;
use crate::integers;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Node {
    Known(u128),
    Operand(usize),
    IsPoison(usize),
    Binary(Binary, usize, usize),
    Count(BitCount, usize),
    Resize(usize, bool),
    Select(usize, usize, usize),
    TooWide,
}

pub struct Formula {
    /// Each with its width, and after those that it reads.
    pub nodes: Vec<(Node, u32)>,
    /// The nodes for the bits of each result, and for whether it is poison.
    pub results: Vec<Lane<usize>>,
    pub undefined: usize,
    /// If so, `poison` only says when the op makes poison of good operands.
    pub passes_poison_on: bool,
}

impl Formula {
    /// `None` if it needs more than [`MAX_WIDTH`] bits. An error says why the meaning does not add up.
    pub fn new(meaning: &Meaning, attributes: &[u64], widths: &[u32], results: &[u32]) -> Result<Option<Self>, String> {
        let mut trees = Trees::default();
        let (no, yes) = (trees.constant(0, 1), trees.constant(1, 1));
        let attributes: Vec<usize> = attributes.iter().map(|&word| trees.constant(word as i64, 64)).collect();
        let run = |trees: &mut Trees, poison: &dyn Fn(usize) -> Node| {
            let operand =
                |(i, &width)| Lane { bits: trees.add(Node::Operand(i), width), poison: trees.add(poison(i), 1) };
            let operands: Vec<_> = widths.iter().enumerate().map(operand).collect();
            evaluate(
                trees,
                meaning,
                &Application { operands: &operands, attributes: &attributes, result_widths: results },
            )
        };
        let (mut plain, mut passes_poison_on) = (run(&mut trees, &|_| Node::Known(0))?, true);
        for i in 0..widths.len() {
            let poisoned = run(&mut trees, &|other| Node::Known((other == i).into()))?;
            let mut pairs = poisoned.results.iter().zip(&plain.results);
            passes_poison_on &= pairs.all(|(bad, good)| bad.poison == yes && trees.always_reads(good.bits, i));
            let fails = if poisoned.undefined == yes { trees.add(Node::IsPoison(i), 1) } else { no };
            plain.undefined = trees.binary(Binary::Or, &plain.undefined, &fails);
        }
        let chosen = if passes_poison_on { plain } else { run(&mut trees, &Node::IsPoison)? };
        let formula = Self { nodes: trees.0, results: chosen.results, undefined: chosen.undefined, passes_poison_on };
        let mut roots =
            formula.results.iter().flat_map(|result| [result.bits, result.poison]).chain([formula.undefined]);
        let is_too_wide = roots.any(|root| formula.nodes[root].0 == Node::TooWide);
        Ok((!is_too_wide).then_some(formula))
    }

    pub fn divides(&self) -> bool {
        use Binary::{DivideSigned, DivideUnsigned, RemainderSigned, RemainderUnsigned};
        self.nodes.iter().any(|(node, _)| {
            matches!(node, Node::Binary(DivideSigned | DivideUnsigned | RemainderSigned | RemainderUnsigned, ..))
        })
    }
}

#[derive(Default)]
struct Trees(Vec<(Node, u32)>);

impl Trees {
    fn add(&mut self, node: Node, width: u32) -> usize {
        let is_wide = |part: usize| self.0[part].0 == Node::TooWide;
        let has_wide_part = match node {
            Node::Binary(_, a, b) => is_wide(a) || is_wide(b),
            Node::Count(_, a) | Node::Resize(a, _) => is_wide(a),
            Node::Select(a, b, c) => is_wide(a) || is_wide(b) || is_wide(c),
            _ => false,
        };
        let entry = (if has_wide_part || width > MAX_WIDTH { Node::TooWide } else { node }, width);
        self.0.iter().position(|known| *known == entry).unwrap_or_else(|| {
            self.0.push(entry);
            self.0.len() - 1
        })
    }

    fn known(&self, node: usize) -> Option<u128> {
        if let Node::Known(bits) = self.0[node].0 { Some(bits) } else { None }
    }

    /// Whether the state of an operand reaches a node, whichever way its choices go.
    fn always_reads(&self, root: usize, operand: usize) -> bool {
        let mut reads: Vec<bool> = Vec::new();
        for (node, _) in &self.0[..=root] {
            reads.push(match *node {
                Node::Operand(i) => i == operand,
                Node::Binary(_, a, b) => reads[a] || reads[b],
                Node::Count(_, a) | Node::Resize(a, _) => reads[a],
                Node::Select(condition, a, b) => reads[condition] || (reads[a] && reads[b]),
                Node::Known(_) | Node::IsPoison(_) | Node::TooWide => false,
            });
        }
        reads[root]
    }
}

impl Domain for Trees {
    type Bits = usize;
    const MAX_WIDTH: u32 = 1 << 16;

    fn constant(&mut self, number: i64, width: u32) -> usize {
        self.add(Node::Known(i128::from(number) as u128 & integers::mask(width.min(MAX_WIDTH))), width)
    }

    fn any(&mut self, width: u32) -> usize {
        self.constant(0, width)
    }

    fn width(&self, &bits: &usize) -> u32 {
        self.0[bits].1
    }

    fn truth(&self, &bits: &usize) -> Option<bool> {
        self.known(bits).map(|bits| bits != 0)
    }

    fn binary(&mut self, binary: Binary, &a: &usize, &b: &usize) -> usize {
        let width = self.width(&a);
        if let (Binary::And | Binary::Or, 1) = (binary, width) {
            for (side, other) in [(a, b), (b, a)] {
                if let Some(truth) = self.truth(&side) {
                    return if truth == (binary == Binary::Or) { side } else { other };
                }
            }
        }
        let known = self.known(a).zip(self.known(b)).map(|(a, b)| integers::binary(binary, width, a, b));
        self.add(known.map_or(Node::Binary(binary, a, b), Node::Known), if binary.is_comparison() { 1 } else { width })
    }

    fn reverse(&mut self, bits: &usize, group: u32) -> usize {
        let group = self.add(Node::Known(group.into()), self.width(bits));
        self.binary(Binary::Reverse, bits, &group)
    }

    fn count(&mut self, count: BitCount, &bits: &usize) -> usize {
        self.add(Node::Count(count, bits), self.width(&bits))
    }

    fn resize(&mut self, &bits: &usize, width: u32, signed: bool) -> usize {
        let from = self.width(&bits);
        match self.known(bits) {
            _ if from == width => bits,
            Some(known) if width <= MAX_WIDTH => {
                self.add(Node::Known(integers::resize(known, from, width, signed)), width)
            }
            _ => self.add(Node::Resize(bits, signed), width),
        }
    }

    fn select(&mut self, condition: &usize, &then: &usize, &otherwise: &usize) -> usize {
        match (self.truth(condition), self.width(&then), self.known(then), self.known(otherwise)) {
            (Some(false), ..) => otherwise,
            (None, 1, Some(1), Some(0)) => *condition,
            (None, width, ..) if then != otherwise => self.add(Node::Select(*condition, then, otherwise), width),
            _ => then,
        }
    }
}
