//! The e-graph of one piece: egg's, with typed classes that carry their constants.

use egg::{Analysis, DidMerge, EGraph, Id, Language};
use patternc_ir::{Op, Type, Value};
use patternc_rewrite::machine::Machine;
use rustc_hash::FxHashMap;

use super::Setup;
use super::operators::{Behaviours, Form, Operator};

/// An op with more operands stays outside.
pub const MAX_OPERANDS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node {
    /// An index into [`Graph::operators`].
    pub operator: u32,
    count: u8,
    operands: [Id; MAX_OPERANDS],
}

pub struct Graph<'s> {
    pub setup: &'s Setup,
    pub egraph: EGraph<Node, Facts>,
    /// Classes that have been found equal, and why. They are merged when the iteration ends, so that all of its rules
    /// see one graph.
    pending: Vec<(Id, Id, &'static str)>,
    forms: FxHashMap<Form, u32>,
}

#[derive(Default)]
pub struct Facts {
    operators: Vec<Operator>,
    /// How many nodes have been added.
    count: u32,
    /// The operators of two different constants that have been made equal.
    pub contradiction: Option<(u32, u32)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Class {
    /// When its oldest node was added. Unlike egg's ids, this does not depend on whether explanations are kept.
    pub age: u32,
    pub ty: Type,
    /// The operator and the node of its oldest constant.
    pub constant: Option<(u32, Id)>,
}

impl Node {
    pub fn new(operator: u32, operands: impl IntoIterator<Item = Id>) -> Self {
        let mut node = Self { operator, count: 0, operands: Default::default() };
        for operand in operands {
            node.operands[usize::from(node.count)] = operand;
            node.count += 1;
        }
        node
    }
}

impl Language for Node {
    type Discriminant = ();

    /// egg's own search, which would go by this, is not used.
    fn discriminant(&self) {}

    fn matches(&self, other: &Self) -> bool {
        self.operator == other.operator
    }

    fn children(&self) -> &[Id] {
        &self.operands[..self.count.into()]
    }

    fn children_mut(&mut self) -> &mut [Id] {
        &mut self.operands[..self.count.into()]
    }
}

impl Analysis<Node> for Facts {
    type Data = Class;

    fn make(egraph: &mut EGraph<Node, Self>, node: &Node, id: Id) -> Class {
        let facts = &mut egraph.analysis;
        let operator = &facts.operators[node.operator as usize];
        facts.count += 1;
        Class { age: facts.count, ty: operator.form.result, constant: operator.constant.map(|_| (node.operator, id)) }
    }

    fn merge(&mut self, class: &mut Class, other: Class) -> DidMerge {
        if let Some((a, b)) = class.constant.zip(other.constant) {
            let numbers = |operator: u32| self.operators[operator as usize].constant.and_then(|constant| constant.1[0]);
            if numbers(a.0).zip(numbers(b.0)).is_some_and(|(a, b)| a != b) {
                self.contradiction.get_or_insert((a.0.min(b.0), a.0.max(b.0)));
            }
        }
        class.age = class.age.min(other.age);
        class.constant = class.constant.into_iter().chain(other.constant).min_by_key(|constant| constant.0);
        // No fact of a class follows from those of its operands: constants are folded by a rule.
        DidMerge(false, false)
    }
}

impl<'s> Graph<'s> {
    pub fn new(setup: &'s Setup, explains: bool) -> Self {
        let egraph = EGraph::new(Facts::default());
        let egraph = if explains { egraph.with_explanations_enabled() } else { egraph };
        Self { setup, egraph, pending: Vec::new(), forms: FxHashMap::default() }
    }

    #[inline]
    pub fn operator(&self, operator: u32) -> &Operator {
        &self.egraph.analysis.operators[operator as usize]
    }

    pub fn operator_count(&self) -> u32 {
        self.egraph.analysis.operators.len() as u32
    }

    /// How many nodes have been added, some of which may since have turned out to be one.
    pub fn size(&self) -> usize {
        self.egraph.analysis.count as usize
    }

    /// The operator of an op that has this form, once its flags are gone.
    pub fn operator_of(&mut self, machine: &Machine, behaviours: &mut Behaviours, form: Form, op: Op) -> u32 {
        if let Some(&operator) = self.forms.get(&form) {
            return operator;
        }
        let (plain, operators) =
            (behaviours.without_flags(machine.context, &form), &mut self.egraph.analysis.operators);
        let operator = *self.forms.entry(plain.clone()).or_insert_with(|| {
            operators.push(Operator::new(machine, self.setup, behaviours, plain, op));
            operators.len() as u32 - 1
        });
        self.forms.insert(form, operator);
        operator
    }

    pub fn add_leaf(&mut self, leaf: Value, result: Type) -> Id {
        let (operators, form) = (&mut self.egraph.analysis.operators, Form { result, ..Form::default() });
        operators.push(Operator { form, leaf, index: u32::MAX, ..Operator::default() });
        let node = Node::new(operators.len() as u32 - 1, []);
        self.egraph.add_uncanonical(node)
    }

    /// A commutative node is there in one order only.
    pub fn add(&mut self, mut node: Node) -> Id {
        if self.operator(node.operator).commutes {
            let mut swapped = node;
            swapped.operands.swap(0, 1);
            if self.egraph.lookup(swapped).is_some() && self.egraph.lookup(node).is_none() {
                node = swapped;
            }
        }
        self.egraph.add_uncanonical(node)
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
        has_merged
    }
}
