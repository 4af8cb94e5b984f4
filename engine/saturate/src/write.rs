//! Puts a selection into the IR. The old ops are only left unused.

use patternc_ir::{Op, Value};
use patternc_rewrite::machine::Machine;

use crate::extract::{Pick, Selection};
use crate::graph::Graph;
use crate::ids::{ClassId, NodeId};
use crate::operators::Form;
use crate::piece::{Member, Piece};
use crate::poison::{Bounds, Sources};
use crate::tree::MAX_OPERANDS;
use crate::view::View;

pub fn write(machine: &mut Machine, graph: &Graph, view: &View, piece: &Piece, bounds: &Bounds, selection: &Selection) {
    let tolerated = tolerated(view, piece, bounds, selection);
    let mut writer =
        Writer { graph, view, piece, bounds, selection, tolerated, values: vec![Value::NONE; view.classes.len()] };
    let mut is_needed = vec![false; view.classes.len()];
    selection.order.iter().for_each(|&class| is_needed[class] = true);
    // A class is computed where its first old op was, so an op that can trap stays where it is.
    for member in &piece.ops {
        let (class, old) = (bounds.values[member.entry].class, piece.values[member.entry].value);
        if is_needed[class] {
            let new = writer.value(machine, class, member.op);
            if member.outside_uses > 0 && new != old {
                machine.ir.redirect(old, new);
            }
        }
    }
}

/// By class: the sources of poison that all who use it had before. An op keeps its flags if they are among those.
fn tolerated(view: &View, piece: &Piece, bounds: &Bounds, selection: &Selection) -> Vec<Sources> {
    let mut tolerated = vec![Sources::ALL; view.classes.len()];
    for root in piece.ops.iter().filter(|member| member.outside_uses > 0).map(|member| &bounds.values[member.entry]) {
        tolerated[root.class] = tolerated[root.class] & root.sources;
    }
    for &class in selection.order.iter().rev() {
        let Pick::Node(node) = selection.picks[class] else { continue };
        for &operand in view.nodes[node].operands() {
            let user = if bounds.barrier(node).is_some() { bounds.allowed[operand] } else { tolerated[class] };
            tolerated[operand] = tolerated[operand] & user;
        }
    }
    tolerated
}

struct Writer<'a> {
    graph: &'a Graph<'a>,
    view: &'a View,
    piece: &'a Piece,
    bounds: &'a Bounds,
    selection: &'a Selection,
    tolerated: Vec<Sources>,
    /// By class.
    values: Vec<Value>,
}

impl Writer<'_> {
    fn value(&mut self, machine: &mut Machine, class: ClassId, before: Op) -> Value {
        if self.values[class].is_none() {
            self.values[class] = match self.selection.picks[class] {
                Pick::Node(node) => self.build(machine, node, before),
                Pick::Value(position) => self.piece.values[position].value,
                Pick::None => unreachable!("each class that is needed has a pick"),
            };
        }
        self.values[class]
    }

    fn build(&mut self, machine: &mut Machine, position: NodeId, before: Op) -> Value {
        let (node, values) = (&self.view.nodes[position], &self.bounds.values);
        let old = self.piece.ops.iter().find(|member: &&Member| values[member.entry].node == Some(position));
        // The old op has its operands in the order in which they were written.
        let written = old.map(|member| &self.piece.values[member.entry].operands);
        let mut operands = [Value::NONE; MAX_OPERANDS];
        let operands = &mut operands[..node.operands().len()];
        for (i, operand) in operands.iter_mut().enumerate() {
            let class = written.map_or(node.operands()[i], |written| values[written[i]].class);
            *operand = self.value(machine, class, before);
        }
        if node.operands().len() == 2 && old.is_none() && self.graph.operators[node.operator].commutes {
            // A constant goes on the right.
            operands.sort_by_key(|&operand| machine.constant_attribute(operand).is_some());
        }
        let keeps_flags = |member: &&Member| values[member.entry].flags.is_within(self.tolerated[node.class]);
        let flagged = old.filter(keeps_flags).and_then(|member| Form::of(&machine.ir.body, member.op));
        let form = flagged.as_ref().unwrap_or(&self.graph.operators[node.operator].form);
        let op = form.create(&mut machine.ir.body, operands, old.map_or(before, |member| member.op));
        machine.ir.body.insert_op(machine.ir.body.block_of(before), before, op);
        machine.ir.body.results(op).next().unwrap_or_default()
    }
}
