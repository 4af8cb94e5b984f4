//! Which forms of a class may take the place of its old ops.
//!
//! A *source* is something that may be poison: a leaf, an op's flags, or an op that the rules cannot see through. An old
//! value is poison whenever certain sources are. A new form that depends on no other source is never poison where the old
//! one was not. Each of its sources was also an ancestor of the old op, so it is in scope there, and has already run.

use std::ops::{BitAnd, BitOr};

use egg::Language;
use rustc_hash::FxHashMap;

use super::graph::{Graph, MAX_OPERANDS};
use super::piece::{Piece, Role};
use super::view::View;

const WORDS: usize = 7;
pub const MAX_SOURCES: usize = 64 * WORDS;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Sources([u64; WORDS]);

pub struct Bounds {
    /// By the piece's value.
    pub values: Vec<Bound>,
    /// By class: the sources that make all of its old ops poison.
    pub allowed: Vec<Sources>,
    /// The nodes of old ops that are sources themselves. Their operands are held to their own classes' bounds.
    barriers: FxHashMap<u32, Sources>,
}

#[derive(Clone, Copy, Default)]
pub struct Bound {
    pub class: u32,
    /// Its node in the view, unless that was left out.
    pub node: Option<u32>,
    /// It is poison if one of these is. For a value from outside the piece, the converse holds too.
    pub sources: Sources,
    /// The source that is its flags.
    pub flags: Sources,
}

impl Sources {
    pub const ALL: Self = Self([u64::MAX; WORDS]);

    /// Empty for one past [`MAX_SOURCES`].
    pub fn only(source: usize) -> Self {
        Self(std::array::from_fn(|i| u64::from(i == source / 64) << (source % 64)))
    }

    #[inline]
    pub fn is_within(self, other: Self) -> bool {
        self.0.iter().zip(other.0).fold(0, |outside, (ours, theirs)| outside | ours & !theirs) == 0
    }
}

impl BitOr for Sources {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] | other.0[i]))
    }
}

impl BitAnd for Sources {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] & other.0[i]))
    }
}

impl Bounds {
    pub fn new(graph: &Graph, view: &View, piece: &Piece) -> Self {
        let mut bounds = Self {
            values: Vec::new(),
            allowed: vec![Sources::ALL; view.classes.len()],
            barriers: FxHashMap::default(),
        };
        let mut count = 0;
        let mut new_source = || {
            count += 1;
            Sources::only(count - 1)
        };
        for entry in &piece.values {
            let operands: Vec<Bound> =
                entry.node.children().iter().map(|&position| bounds.values[usize::from(position)]).collect();
            let (class, operator) = (view.class_of(graph, entry.id), entry.node.operator);
            let classes: [u32; MAX_OPERANDS] =
                std::array::from_fn(|i| operands.get(i).map_or(0, |operand| operand.class));
            let node = view.find(graph, class, operator, classes);
            let behaviour = node.map_or(graph.operator(operator).behaviour, |node| view.nodes[node as usize].behaviour);
            let (mut sources, mut joint) = (Sources::default(), Sources::ALL);
            for (i, operand) in operands.iter().enumerate() {
                if behaviour.strict >> i & 1 == 1 {
                    sources = sources | operand.sources
                } else {
                    joint = joint & operand.sources
                }
            }
            let is_strict = behaviour.strict.count_ones() as usize == operands.len();
            if !is_strict && behaviour.is_jointly_strict {
                sources = sources | joint;
            }
            // An op that traps on poison gives none itself, but nothing that comes after it counts then.
            if entry.role == Role::Leaf || !is_strict || !behaviour.is_total {
                let own = match node.filter(|_| entry.role == Role::Member) {
                    Some(node) => {
                        operands.iter().for_each(|operand| bounds.restrict(operand.class, operand.sources));
                        *bounds.barriers.entry(node).or_insert_with(&mut new_source)
                    }
                    None => new_source(),
                };
                sources = sources | own;
            }
            let flags = if entry.has_flags { new_source() } else { Sources::default() };
            bounds.values.push(Bound { class, node, sources: sources | flags, flags });
            if entry.role == Role::Member {
                bounds.restrict(class, sources | flags);
            }
        }
        bounds
    }

    fn restrict(&mut self, class: u32, sources: Sources) {
        self.allowed[class as usize] = self.allowed[class as usize] & sources;
    }

    /// The source that a node is, if it is one.
    #[inline]
    pub fn barrier(&self, view: &View, node: u32) -> Option<Sources> {
        let node_data = &view.nodes[node as usize];
        let is_plain = node_data.behaviour.is_total
            && node_data.behaviour.strict.count_ones() as usize == node_data.operands().len();
        if is_plain { None } else { self.barriers.get(&node).copied() }
    }
}
