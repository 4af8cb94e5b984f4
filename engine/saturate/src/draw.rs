//! Draws an e-graph: a box for each class, with its nodes. Those that were picked are bold.

use patternc_rewrite::graphviz::quoted;

use super::extract::{Pick, Selection};
use super::graph::Graph;
use super::piece::{Piece, Role};
use super::view::View;

/// The statements of a `digraph`. `labels` is by operator, and `names` by the piece's value.
pub fn draw(
    graph: &Graph,
    view: &View,
    piece: &Piece,
    selection: Option<&Selection>,
    labels: &[String],
    names: &[String],
) -> String {
    let mut titles = vec![Vec::new(); view.classes.len()];
    for (entry, name) in
        piece.values.iter().zip(names).filter(|pair| matches!(pair.0.role, Role::Member | Role::Context))
    {
        titles[view.class_of(graph, entry.id) as usize].push(name.as_str());
    }
    let picks = selection
        .into_iter()
        .flat_map(|selection| selection.order.iter().map(|&class| selection.picks[class as usize]));
    let picks: Vec<Pick> = picks.collect();
    let mut lines = vec!["  compound=true;".to_owned()];
    for (class, title) in (0..).zip(titles) {
        lines.push(format!("  subgraph cluster{class} {{ style=dotted; label={};", quoted(&title.join(" "))));
        for (position, node) in view.nodes_of(class) {
            let style = if picks.contains(&Pick::Node(position)) { ", style=bold" } else { "" };
            lines.push(format!("    n{position} [label={}{style}];", quoted(&labels[node.operator as usize])));
        }
        lines.push("  }".to_owned());
    }
    for (position, node) in view.nodes.iter().enumerate() {
        for (i, &operand) in node.operands().iter().enumerate() {
            let first = view.classes[operand as usize].nodes.start;
            lines.push(format!("  n{position} -> n{first} [lhead=cluster{operand}, taillabel={i}];"));
        }
    }
    lines.join("\n")
}
