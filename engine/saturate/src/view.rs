//! The e-graph at one moment, in plain arrays and in an order that depends only on the input.

use std::ops::Range;

use egg::{Id, Language};
use patternc_ir::fault::Fault;
use patternc_ir::{Attr, Loc, Type};
use patternc_rewrite::machine::Machine;
use patternc_schema::meaning::Behaviour;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Work;
use super::graph::{self, Graph, MAX_OPERANDS, Node};

type EClass = egg::EClass<Node, graph::Class>;

/// Classes go by their position here, oldest first.
pub struct View {
    pub classes: Vec<Class>,
    pub nodes: Vec<ViewNode>,
    /// By egg's canonical id.
    positions: Vec<u32>,
}

pub struct Class {
    pub id: Id,
    pub ty: Type,
    pub nodes: Range<u32>,
    /// An operator. If there is one, it is the class's only node here.
    pub constant: Option<u32>,
    pub numbers: [Option<i64>; 2],
    /// The [`kind_bit`]s of its nodes.
    pub kinds: u64,
}

#[derive(Clone, Copy)]
pub struct ViewNode {
    pub operator: u32,
    /// What the decision tree calls it. No rule sees a node that is not total.
    pub index: u32,
    pub class: u32,
    pub behaviour: Behaviour,
    /// It was not so in any earlier view, so it may be in matches that have not been tried.
    pub is_fresh: bool,
    count: u8,
    /// Zero past the last.
    pub operands: [u32; MAX_OPERANDS],
}

/// The nodes of earlier views, by their operators and the marks of their operands: their class's mark, and the node.
#[derive(Default)]
pub struct Seen(FxHashMap<(u32, [u32; MAX_OPERANDS]), (u32, Node)>);

impl ViewNode {
    #[inline]
    pub fn operands(&self) -> &[u32] {
        &self.operands[..self.count.into()]
    }
}

impl View {
    /// Fails if the rules have made two constants equal.
    pub fn new(machine: &Machine, work: &mut Work, graph: &mut Graph, seen: &mut Seen) -> Result<Self, Box<Fault>> {
        graph.egraph.rebuild();
        require_consistency(graph)?;
        let mut classes: Vec<&EClass> = graph.egraph.classes().collect();
        classes.sort_unstable_by_key(|class| class.data.age);
        let mut positions = vec![0; graph.egraph.nodes().len()];
        (0..).zip(&classes).for_each(|(position, class)| positions[usize::from(class.id)] = position);
        let mut view = Self { classes: Vec::with_capacity(classes.len()), nodes: Vec::new(), positions };
        for position in 0..classes.len() as u32 {
            view.add_class(machine, work, graph, &classes, position);
        }
        for (a, b) in view.mark_fresh_nodes(graph, &classes, seen) {
            if graph.egraph.lookup(a) != graph.egraph.lookup(b) {
                let (a, b) = (graph.egraph.add_uncanonical(a), graph.egraph.add_uncanonical(b));
                graph.equate(a, b, "commutativity");
            }
        }
        Ok(view)
    }

    /// Adds the class at this position with its nodes, each once whatever the order of operands that commute.
    fn add_class(&mut self, machine: &Machine, work: &mut Work, graph: &Graph, classes: &[&EClass], position: u32) {
        let constant_of = |class: &EClass| graph.operator(class.data.constant?.0).constant;
        let class = classes[position as usize];
        let (constant, mut nodes) = (class.data.constant.map(|constant| constant.0), SmallVec::<[ViewNode; 8]>::new());
        for node in class.nodes.iter().filter(|node| constant.is_none_or(|constant| node.operator == constant)) {
            let (operator, mut operands) = (graph.operator(node.operator), [0; MAX_OPERANDS]);
            operands.iter_mut().zip(node.children()).for_each(|(to, &id)| *to = self.positions[usize::from(id)]);
            // Such as `x + 0` in the class of `x`. It is of no use, and would match without end.
            if operands[..node.len()].contains(&position) {
                continue;
            }
            let mut behaviour = operator.behaviour;
            if !behaviour.is_total && operator.has_meaning {
                let attribute = |i: usize| Some(constant_of(classes[*operands[..node.len()].get(i)? as usize])?.0);
                let constants = std::array::from_fn(|i| attribute(i).unwrap_or(Attr::NONE));
                behaviour = work.behaviours.of(machine.context, graph.setup, &operator.form, constants);
            }
            let index = if behaviour.is_total { operator.index } else { u32::MAX };
            let (operator, count) = (node.operator, node.len() as u8);
            nodes.push(ViewNode { operator, index, class: position, behaviour, is_fresh: false, count, operands });
        }
        let key = |node: &ViewNode| (node.index, node.operator, in_order(graph, node.operator, node.operands));
        nodes.sort_unstable_by_key(|node| (key(node), node.operands));
        nodes.dedup_by_key(|node| key(node));
        self.classes.push(Class {
            id: class.data.constant.map_or(class.id, |constant| constant.1),
            ty: class.data.ty,
            nodes: self.nodes.len() as u32..(self.nodes.len() + nodes.len()) as u32,
            constant,
            numbers: constant_of(class).map_or([None; 2], |constant| constant.1),
            kinds: nodes.iter().fold(0, |kinds, node| kinds | kind_bit(node.index)),
        });
        self.nodes.extend_from_slice(&nodes);
    }

    /// Gives the pairs of an earlier node and a fresh one that may differ only in the order of their operands.
    fn mark_fresh_nodes(&mut self, graph: &Graph, classes: &[&EClass], seen: &mut Seen) -> Vec<(Node, Node)> {
        // A mark changes when a class joins an older one, or becomes a constant.
        let marks: Vec<u32> =
            classes.iter().map(|class| 2 * class.data.age + u32::from(class.data.constant.is_some())).collect();
        let mut commuted = Vec::new();
        for node in &mut self.nodes {
            let own = Node::new(node.operator, node.operands().iter().map(|&operand| classes[operand as usize].id));
            let operands = in_order(graph, node.operator, node.operands.map(|operand| marks[operand as usize]));
            let before = seen.0.insert((node.operator, operands), (marks[node.class as usize], own));
            node.is_fresh = before.is_none_or(|before| before.0 != marks[node.class as usize]);
            commuted.extend(before.filter(|_| node.is_fresh).map(|before| (before.1, own)));
        }
        commuted
    }

    /// The class of a node that was in the graph by then.
    pub fn class_of(&self, graph: &Graph, id: Id) -> u32 {
        self.positions[usize::from(graph.egraph.find(id))]
    }

    #[inline]
    pub fn nodes_of(&self, class: u32) -> impl Iterator<Item = (u32, &ViewNode)> {
        let range = self.classes[class as usize].nodes.clone();
        range.clone().zip(&self.nodes[range.start as usize..range.end as usize])
    }

    /// The node of a class that has this operator and these operands.
    pub fn find(&self, graph: &Graph, class: u32, operator: u32, operands: [u32; MAX_OPERANDS]) -> Option<u32> {
        let wanted = in_order(graph, operator, operands);
        let is_it = |node: &ViewNode| node.operator == operator && in_order(graph, operator, node.operands) == wanted;
        self.nodes_of(class).find(|entry| is_it(entry.1)).map(|entry| entry.0)
    }
}

fn require_consistency(graph: &Graph) -> Result<(), Box<Fault>> {
    let Some((a, b)) = graph.egraph.analysis.contradiction else { return Ok(()) };
    let [a, b] = [a, b].map(|operator| graph.operator(operator).constant.and_then(|it| it.1[0]).unwrap_or(0));
    let fault = Fault::new(Loc(0), format!("from the ops that start here, the rules conclude that {a} equals {b}"));
    Err(fault.help("one of them is unsound: `patternc check --prove` shows which"))
}

/// Lets a search pass over a class that has no node of the kinds that it wants.
#[inline]
pub fn kind_bit(index: u32) -> u64 {
    1 << (index % 64)
}

#[inline]
fn in_order(graph: &Graph, operator: u32, mut operands: [u32; MAX_OPERANDS]) -> [u32; MAX_OPERANDS] {
    if operands[0] > operands[1] && graph.operator(operator).commutes {
        operands.swap(0, 1);
    }
    operands
}
