//! Which forms of a class may take the place of its old ops.
//!
//! A *source* is something that may be poison: a leaf, an op's flags, or an op that the rules cannot see through. An old
//! value is poison whenever certain sources are. A new form that depends on no other source is never poison where the old
//! one was not. Each of its sources was also an ancestor of the old op, so it is in scope there, and has already run.

use std::ops::{BitAnd, BitOr};

use smallvec::SmallVec;

use crate::graph::Graph;
use crate::ids::{ClassId, NodeId};
use crate::piece::{MAX_SOURCES, Piece, Role};
use crate::tree::MAX_OPERANDS;
use crate::view::View;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Sources(u128);

const _: () = assert!(MAX_SOURCES == u128::BITS as usize);

pub struct Bounds {
    /// By the piece's value.
    pub values: Vec<Bound>,
    /// By class: the sources that make all of its old ops poison.
    pub allowed: Vec<Sources>,
    /// By node: the source that it is, if it is an old op that is one. Its operands are held to their classes' bounds.
    barriers: Vec<Sources>,
}

#[derive(Clone, Copy, Default)]
pub struct Bound {
    pub class: ClassId,
    /// Its node in the view, unless that was left out.
    pub node: Option<NodeId>,
    /// It is poison if one of these is. For a value from outside the piece, the converse holds too.
    pub sources: Sources,
    /// The source that is its flags.
    pub flags: Sources,
}

impl Sources {
    pub const ALL: Self = Self(u128::MAX);

    /// Empty for one past [`MAX_SOURCES`].
    pub fn only(source: usize) -> Self {
        Self(if source < MAX_SOURCES { 1 << source } else { 0 })
    }

    #[inline]
    pub fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }
}

impl BitOr for Sources {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Sources {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Bounds {
    pub fn new(graph: &Graph, view: &View, piece: &Piece) -> Self {
        let mut bounds = Self {
            values: Vec::with_capacity(piece.values.len()),
            allowed: vec![Sources::ALL; view.classes.len()],
            barriers: vec![Sources::default(); view.nodes.len()],
        };
        let mut count = 0;
        let mut new_source = || {
            assert!(count < MAX_SOURCES, "a piece ends before it has more");
            count += 1;
            Sources::only(count - 1)
        };
        for entry in &piece.values {
            let operands: SmallVec<[Bound; MAX_OPERANDS]> =
                entry.operands.iter().map(|&operand| bounds.values[operand]).collect();
            let class = view.class_of(graph, entry.id);
            let classes = std::array::from_fn(|i| operands.get(i).map(|operand| operand.class).unwrap_or_default());
            let node = view.find(graph, class, entry.operator, classes);
            let behaviour = node.map_or(graph.operators[entry.operator].behaviour, |node| view.nodes[node].behaviour);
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
                        bounds.barriers[node] = bounds.barrier(node).unwrap_or_else(&mut new_source);
                        bounds.barriers[node]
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

    fn restrict(&mut self, class: ClassId, sources: Sources) {
        self.allowed[class] = self.allowed[class] & sources;
    }

    /// The source that a node is, if it is one.
    #[inline]
    pub fn barrier(&self, node: NodeId) -> Option<Sources> {
        Some(self.barriers[node]).filter(|&source| source != Sources::default())
    }
}
