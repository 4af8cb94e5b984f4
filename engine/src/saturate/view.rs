//! The e-graph at one moment, in plain arrays and in an order that depends only on the input.

use std::ops::Range;

use egg::{Id, Language};
use patternc_dsl::meaning::Behaviour;
use rustc_hash::FxHashMap;

use super::Work;
use super::graph::{Graph, MAX_OPERANDS, Node};
use crate::fault::Fault;
use crate::ir::{Attr, Loc, Type};
use crate::machine::Machine;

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
        if let Some((a, b)) = graph.egraph.analysis.contradiction {
            let [a, b] = [a, b]
                .map(|operator| graph.operator(operator).constant.and_then(|constant| constant.1[0]).unwrap_or(0));
            let fault =
                Fault::new(Loc(0), format!("from the ops that start here, the rules conclude that {a} equals {b}"));
            return Err(fault.help("one of them is unsound: `patternc check --prove` shows which"));
        }
        let mut classes: Vec<_> = graph.egraph.classes().collect();
        classes.sort_unstable_by_key(|class| class.data.age);
        let mut positions = vec![0; graph.egraph.nodes().len()];
        (0..).zip(&classes).for_each(|(position, class)| positions[usize::from(class.id)] = position);
        // A mark changes when a class joins an older one, or becomes a constant.
        let marks: Vec<u32> =
            classes.iter().map(|class| 2 * class.data.age + u32::from(class.data.constant.is_some())).collect();
        let attribute = |class: u32| {
            let constant =
                classes[class as usize].data.constant.and_then(|constant| graph.operator(constant.0).constant);
            constant.map_or(Attr::NONE, |constant| constant.0)
        };
        let mut view = Self { classes: Vec::with_capacity(classes.len()), nodes: Vec::new(), positions };
        let mut commuted = Vec::new();
        for (position, class) in (0..).zip(&classes) {
            let (start, constant) = (view.nodes.len(), class.data.constant.map(|constant| constant.0));
            for node in class.nodes.iter().filter(|node| constant.is_none_or(|constant| node.operator == constant)) {
                let (operator, mut operands) = (graph.operator(node.operator), [0; MAX_OPERANDS]);
                operands.iter_mut().zip(node.children()).for_each(|(to, &id)| *to = view.positions[usize::from(id)]);
                // Such as `x + 0` in the class of `x`. It is of no use, and would match without end.
                if operands[..node.len()].contains(&position) {
                    continue;
                }
                let mut behaviour = operator.behaviour;
                if !behaviour.is_total && operator.has_meaning {
                    let constants =
                        std::array::from_fn(|i| if i < node.len() { attribute(operands[i]) } else { Attr::NONE });
                    behaviour = work.behaviours.of(machine.context, graph.setup, &operator.form, constants);
                }
                let index = if behaviour.is_total { operator.index } else { u32::MAX };
                let (operator, count) = (node.operator, node.len() as u8);
                view.nodes.push(ViewNode {
                    operator,
                    index,
                    class: position,
                    behaviour,
                    is_fresh: false,
                    count,
                    operands,
                });
            }
            let key = |node: &ViewNode| (node.index, node.operator, in_order(graph, node.operator, node.operands));
            view.nodes[start..].sort_unstable_by_key(|node| (key(node), node.operands));
            let mut end = start;
            for i in start..view.nodes.len() {
                let mut node = view.nodes[i];
                if end > start && key(&view.nodes[end - 1]) == key(&node) {
                    continue;
                }
                let own = Node::new(node.operator, node.operands().iter().map(|&operand| classes[operand as usize].id));
                let operands = in_order(graph, node.operator, node.operands.map(|operand| marks[operand as usize]));
                let before = seen.0.insert((node.operator, operands), (marks[position as usize], own));
                node.is_fresh = before.is_none_or(|before| before.0 != marks[position as usize]);
                commuted.extend(before.filter(|_| node.is_fresh).map(|before| (before.1, own)));
                view.nodes[end] = node;
                end += 1;
            }
            view.nodes.truncate(end);
            let numbers = constant
                .and_then(|constant| graph.operator(constant).constant)
                .map_or([None; 2], |constant| constant.1);
            let id = class.data.constant.map_or(class.id, |constant| constant.1);
            let kinds = view.nodes[start..].iter().fold(0, |kinds, node| kinds | kind_bit(node.index));
            view.classes.push(Class {
                id,
                kinds,
                ty: class.data.ty,
                nodes: start as u32..end as u32,
                constant,
                numbers,
            });
        }
        for (a, b) in commuted {
            if graph.egraph.lookup(a) != graph.egraph.lookup(b) {
                let (a, b) = (graph.egraph.add_uncanonical(a), graph.egraph.add_uncanonical(b));
                graph.equate(a, b, "commutativity");
            }
        }
        Ok(view)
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
