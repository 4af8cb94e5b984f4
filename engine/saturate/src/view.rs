//! The e-graph at one moment, in plain arrays and in an order that depends only on the input.

use std::ops::Range;

use egg::{Id, Language};
use patternc_ir::fault::Fault;
use patternc_ir::{Attr, Context, Loc};
use patternc_schema::meaning::Behaviour;

use crate::graph::Graph;
use crate::ids::{ClassId, NodeId, OperatorId, RecordId, numbered};
use crate::operators::Operators;
use crate::tree::{MAX_OPERANDS, kind_bit};

/// What the decision tree calls a node that no rule may see.
const HIDDEN: u32 = u32::MAX;

#[derive(Default)]
pub struct View {
    pub classes: Vec<Class>,
    /// Those of one class are together, and sorted by kind.
    pub nodes: Vec<ViewNode>,
    /// By egg's canonical id.
    positions: Vec<Option<ClassId>>,
    /// By record: its class, and the next record of that class.
    links: Vec<(ClassId, Option<RecordId>)>,
}

pub struct Class {
    /// Its constant, or else its oldest node.
    pub record: RecordId,
    last: RecordId,
    pub nodes: Range<u32>,
    /// If there is one, it is the class's only node here.
    pub constant: Option<OperatorId>,
    pub numbers: [Option<i64>; 2],
    /// The [`kind_bit`]s of its nodes.
    pub kinds: u64,
    pub is_shared: bool,
}

#[derive(Clone, Copy)]
pub struct ViewNode {
    pub operator: OperatorId,
    /// What the decision tree calls it. No rule sees a node that is not total.
    pub index: u32,
    pub class: ClassId,
    record: RecordId,
    pub distance: u32,
    pub behaviour: Behaviour,
    /// It was not so in the last view, so it may be in matches that have not been tried.
    pub is_fresh: bool,
    count: u8,
    /// Zero past the last.
    pub operands: [ClassId; MAX_OPERANDS],
    /// The operands, in one order if they commute.
    sorted: [ClassId; MAX_OPERANDS],
}

impl ViewNode {
    #[inline]
    pub fn operands(&self) -> &[ClassId] {
        &self.operands[..self.count.into()]
    }
}

impl View {
    /// Looks at the graph anew. Fails if the rules have made two constants equal.
    pub fn update(&mut self, context: &Context, graph: &mut Graph) -> Result<(), Box<Fault>> {
        self.find_classes(graph)?;
        self.nodes.clear();
        for class in (0..self.classes.len()).map(ClassId::from) {
            let (start, mut next) = (self.nodes.len(), Some(self.classes[class].record));
            while let Some(record) = next {
                if !graph.records[record].is_retired {
                    self.add_node(context, graph, class, record);
                }
                next = self.links[record].1.filter(|_| self.classes[class].constant.is_none());
            }
            self.drop_repeats(graph, start);
            let kinds = self.nodes[start..].iter().fold(0, |kinds, node| kinds | kind_bit(node.index));
            (self.classes[class].nodes, self.classes[class].kinds) = (start as u32..self.nodes.len() as u32, kinds);
        }
        Ok(())
    }

    fn find_classes(&mut self, graph: &Graph) -> Result<(), Box<Fault>> {
        self.classes.clear();
        self.links.clear();
        self.positions.clear();
        self.positions.resize(graph.egraph.nodes().len(), None);
        for (id, record) in numbered(&graph.records) {
            let position = *self.positions[usize::from(graph.egraph.find(record.id))].get_or_insert_with(|| {
                let (nodes, constant, numbers, kinds, is_shared) = Default::default();
                self.classes.push(Class { record: id, last: id, nodes, constant, numbers, kinds, is_shared });
                (self.classes.len() - 1).into()
            });
            let class = &mut self.classes[position];
            self.links.push((position, None));
            if class.last != id {
                self.links[std::mem::replace(&mut class.last, id)].1 = Some(id);
            }
            class.is_shared |= record.is_shared;
            let Some((_, numbers)) = graph.operators[record.node.operator].constant else { continue };
            if class.constant.is_none() {
                (class.record, class.constant, class.numbers) = (id, Some(record.node.operator), numbers);
            } else if let Some((a, b)) = class.numbers[0].zip(numbers[0]).filter(|(a, b)| a != b) {
                let message = format!("from the ops that start here, the rules conclude that {a} equals {b}");
                let help = "one of them is unsound: `patternc check --prove` shows which";
                return Err(Fault::new(Loc(0), message).help(help));
            }
        }
        Ok(())
    }

    fn add_node(&mut self, context: &Context, graph: &mut Graph, class: ClassId, record: RecordId) {
        let (node, id) = (graph.records[record].node, graph.records[record].id);
        // A class's mark changes when it joins an older one, or becomes a constant.
        let mark = |class: ClassId| self.classes[class].record.0 + 1;
        let (mut operands, mut marks) = ([ClassId::default(); MAX_OPERANDS], [mark(class); MAX_OPERANDS + 1]);
        for (i, &child) in node.children().iter().enumerate() {
            operands[i] = self.class_of(graph, child);
            marks[i] = mark(operands[i]);
            // Such as `x + 0` in the class of `x`. It is of no use, and would match without end.
            if operands[i] == class {
                graph.records[record].is_retired = true;
                return;
            }
        }
        let is_fresh = std::mem::replace(&mut graph.records[record].marks, marks) != marks;
        let operator = &graph.operators[node.operator];
        let (index, commutes) = (operator.index, operator.commutes);
        if is_fresh && !operator.behaviour.is_total && operator.has_meaning {
            let attribute = |i: usize| {
                let constant = self.classes[*operands[..node.len()].get(i)?].constant?;
                Some(graph.operators[constant].constant?.0)
            };
            let constants = std::array::from_fn(|i| attribute(i).unwrap_or(Attr::NONE));
            graph.records[record].behaviour = graph.operators.behaviour(context, graph.setup, node.operator, constants);
        }
        // Merges may have made it the mirror image of another node, which egg takes for a different one.
        if is_fresh && commutes && graph.egraph.lookup(node.swapped()).is_some_and(|it| it != graph.egraph.find(id)) {
            let mirror = graph.egraph.add_uncanonical(node.swapped());
            graph.equate(id, mirror, "commutativity");
        }
        let (distance, behaviour) = (graph.records[record].distance, graph.records[record].behaviour);
        self.nodes.push(ViewNode {
            operator: node.operator,
            index: if behaviour.is_total { index } else { HIDDEN },
            class,
            record,
            distance,
            behaviour,
            is_fresh,
            count: node.len() as u8,
            operands,
            sorted: sorted(&graph.operators, node.operator, operands),
        });
    }

    /// Sorts the nodes from `start` on, and keeps the oldest of those that have become one.
    fn drop_repeats(&mut self, graph: &mut Graph, start: usize) {
        if self.nodes.len() - start < 2 {
            return;
        }
        let key = |node: &ViewNode| (node.index, node.sorted);
        self.nodes[start..].sort_by_key(key);
        let mut end = start;
        for position in start..self.nodes.len() {
            let node = self.nodes[position];
            let mut alike = self.nodes[start..end].iter().rev().take_while(|kept| key(kept) == key(&node));
            if alike.any(|kept| kept.operator == node.operator) {
                graph.records[node.record].is_retired = true;
            } else {
                self.nodes[end] = node;
                end += 1;
            }
        }
        self.nodes.truncate(end);
    }

    /// The class of a node that was in the graph by then.
    #[inline]
    pub fn class_of(&self, graph: &Graph, id: Id) -> ClassId {
        self.positions[usize::from(graph.egraph.find(id))].expect("each class has a record")
    }

    #[inline]
    pub fn nodes_of(&self, class: ClassId) -> impl Iterator<Item = (NodeId, &ViewNode)> {
        let range = self.classes[class].nodes.clone();
        range.clone().map(NodeId).zip(&self.nodes[range.start as usize..range.end as usize])
    }

    /// The node of a class that has this operator and these operands.
    pub fn find(
        &self,
        graph: &Graph,
        class: ClassId,
        operator: OperatorId,
        operands: [ClassId; MAX_OPERANDS],
    ) -> Option<NodeId> {
        let wanted = sorted(&graph.operators, operator, operands);
        self.nodes_of(class).find(|(_, node)| node.operator == operator && node.sorted == wanted).map(|entry| entry.0)
    }
}

#[inline]
fn sorted(
    operators: &Operators,
    operator: OperatorId,
    mut operands: [ClassId; MAX_OPERANDS],
) -> [ClassId; MAX_OPERANDS] {
    if operands[0] > operands[1] && operators[operator].commutes {
        operands.swap(0, 1);
    }
    operands
}
