//! Draws an e-graph: a box for each class, with its nodes. Those that were picked are bold.

use patternc_rewrite::graphviz::quoted;
use rustc_hash::FxHashMap;

use crate::extract::{Pick, Selection};
use crate::graph::Graph;
use crate::ids::{ClassId, OperatorId, numbered};
use crate::piece::{Piece, Role};
use crate::view::View;

/// The statements of a `digraph`. `names` is by the piece's value.
pub fn draw(
    graph: &Graph,
    view: &View,
    piece: &Piece,
    selection: Option<&Selection>,
    labels: &FxHashMap<OperatorId, String>,
    names: &[String],
) -> String {
    let mut titles = vec![Vec::new(); view.classes.len()];
    for (entry, name) in
        piece.values.iter().zip(names).filter(|pair| matches!(pair.0.role, Role::Member | Role::Context))
    {
        titles[view.class_of(graph, entry.id)].push(name.as_str());
    }
    let picks = selection.into_iter().flat_map(|selection| selection.order.iter().map(|&class| selection.picks[class]));
    let picks: Vec<Pick> = picks.collect();
    let mut lines = vec!["  compound=true;".to_owned()];
    for (class, title) in numbered::<ClassId, _>(titles) {
        lines.push(format!("  subgraph cluster{} {{ style=dotted; label={};", class.0, quoted(&title.join(" "))));
        for (position, node) in view.nodes_of(class) {
            let style = if picks.contains(&Pick::Node(position)) { ", style=bold" } else { "" };
            lines.push(format!("    n{} [label={}{style}];", position.0, quoted(&labels[&node.operator])));
        }
        lines.push("  }".to_owned());
    }
    for (position, node) in view.nodes.iter().enumerate() {
        for (i, &operand) in node.operands().iter().enumerate() {
            let first = view.classes[operand].nodes.start;
            lines.push(format!("  n{position} -> n{first} [lhead=cluster{}, taillabel={i}];", operand.0));
        }
    }
    lines.join("\n")
}
