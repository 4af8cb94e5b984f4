//! The e-graph of one piece: egg's, and a record of each node that was added to it.
//!
//! egg finds equal nodes, merges classes and explains why. Its ids depend on whether explanations are kept, so the order
//! of the work comes from the records instead.

use egg::{EGraph, Id, Language};
use patternc_schema::meaning::Behaviour;

use crate::ids::OperatorId;
use crate::operators::Operators;
use crate::setup::Setup;
use crate::tree::MAX_OPERANDS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node {
    pub operator: OperatorId,
    count: u32,
    operands: [Id; MAX_OPERANDS],
}

pub struct Graph<'s> {
    pub setup: &'s Setup,
    /// These last from one piece to the next.
    pub operators: Operators,
    pub egraph: EGraph<Node, ()>,
    /// Some of these may since have turned out to be one node.
    pub records: Vec<Record>,
    /// Whether any classes of this piece have been merged.
    pub has_merged: bool,
    /// Classes that have been found equal, and why. They are merged when the iteration ends, so that all of its rules
    /// see one graph.
    pending: Vec<(Id, Id, &'static str)>,
}

pub struct Record {
    pub node: Node,
    pub id: Id,
    /// How far it is from the piece as it was written: see [`crate::search`].
    pub distance: u32,
    /// It stands for a value that is still computed if one of its users goes.
    pub is_shared: bool,
    /// No view will have it again.
    pub is_retired: bool,
    /// Given which of its operands are constants.
    pub behaviour: Behaviour,
    /// What the last view that had it said of its operands and its class. Zero if there was none.
    pub marks: [u32; MAX_OPERANDS + 1],
}

impl Node {
    pub fn new(operator: OperatorId, operands: impl IntoIterator<Item = Id>) -> Self {
        let mut node = Self { operator, count: 0, operands: Default::default() };
        for operand in operands {
            node.operands[node.count as usize] = operand;
            node.count += 1;
        }
        node
    }

    pub fn swapped(mut self) -> Self {
        self.operands.swap(0, 1);
        self
    }
}

impl Language for Node {
    type Discriminant = ();

    /// egg's own search, which would go by this, is not used.
    fn discriminant(&self) {}

    /// Nor is this. As all nodes match, egg has the least to do to keep its index for that search.
    fn matches(&self, _: &Self) -> bool {
        true
    }

    fn children(&self) -> &[Id] {
        &self.operands[..self.count as usize]
    }

    fn children_mut(&mut self) -> &mut [Id] {
        &mut self.operands[..self.count as usize]
    }
}

impl<'s> Graph<'s> {
    pub fn new(setup: &'s Setup) -> Self {
        let (operators, egraph, records, has_merged, pending) = Default::default();
        Self { setup, operators, egraph, records, has_merged, pending }
    }

    /// Empties it for the next piece.
    pub fn reset(&mut self, explains: bool) {
        self.egraph = if explains { EGraph::default().with_explanations_enabled() } else { EGraph::default() };
        self.records.clear();
        self.pending.clear();
        self.has_merged = false;
    }

    /// A commutative node is added in one order only.
    pub fn add(&mut self, node: Node) -> Id {
        let operator = &self.operators[node.operator];
        if operator.commutes && self.egraph.lookup(node.swapped()).is_some() && self.egraph.lookup(node).is_none() {
            return self.egraph.add_uncanonical(node.swapped());
        }
        let classes = self.egraph.number_of_classes();
        let (id, behaviour) = (self.egraph.add_uncanonical(node), operator.behaviour);
        if self.egraph.number_of_classes() == classes {
            return id;
        }
        let (distance, marks) = Default::default();
        self.records.push(Record { node, id, distance, is_shared: false, is_retired: false, behaviour, marks });
        id
    }

    pub fn equate(&mut self, a: Id, b: Id, reason: &'static str) {
        self.pending.push((a, b, reason));
    }

    /// Returns whether any classes were merged.
    pub fn merge_pending(&mut self) -> bool {
        let (explains, mut has_merged) = (self.egraph.are_explanations_enabled(), false);
        for (a, b, reason) in self.pending.drain(..) {
            has_merged |= if explains { self.egraph.union_trusted(a, b, reason) } else { self.egraph.union(a, b) };
        }
        if has_merged {
            self.egraph.rebuild();
            self.has_merged = true;
        }
        has_merged
    }
}
