//! Tells an observer why a search stopped, and by which rules each value came to its new form.

use std::rc::Rc;

use egg::{Id, Language, TreeTerm};
use patternc_rewrite::driver::{Explanation, Observer};
use patternc_rewrite::machine::Machine;
use patternc_text::encode_attribute;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::draw::draw;
use crate::extract::{Pick, Selection};
use crate::graph::{Graph, Node};
use crate::ids::{ClassId, OperatorId};
use crate::piece::Piece;
use crate::view::View;

/// Below this depth, a term is shown by its name or as an ellipsis. Written out, a shared one would double each time.
const SHOWN_DEPTH: usize = 5;

pub fn record(
    machine: &Machine,
    observer: &mut Observer,
    graph: &mut Graph,
    view: &View,
    piece: &Piece,
    selection: Option<&Selection>,
    stop: &'static str,
) {
    *observer.record.stops.entry(stop).or_default() += 1;
    observer.record.improved_pieces += u64::from(selection.is_some());
    if observer.explains || observer.draws {
        let names: Vec<String> = piece.values.iter().map(|entry| observer.value_name(machine, entry.value)).collect();
        let operators = graph.records.iter().map(|record| record.node.operator);
        let labels = operators.map(|operator| (operator, label(machine, graph, piece, &names, operator))).collect();
        if observer.draws {
            let at = machine.ir.body.loc(piece.ops[0].op);
            observer.record.drawings.push((at, draw(graph, view, piece, selection, &labels, &names)));
        }
        if let Some(selection) = selection.filter(|_| observer.explains) {
            let ids = new_terms(graph, view, piece, selection);
            let nodes = piece.values.iter().map(|entry| *graph.egraph.id_to_node(entry.id));
            let printer = Printer { labels: &labels, names: nodes.zip(&names).collect() };
            // A step that led to an earlier value is not told again.
            let mut told = FxHashSet::default();
            for member in piece.ops.iter().filter(|member| member.outside_uses > 0) {
                let old = piece.values[member.entry].id;
                let proof = graph.egraph.explain_id_equivalence(old, ids[&view.class_of(graph, old)]).explanation_trees;
                let mut steps = Vec::new();
                printer.steps(&proof, &mut FxHashSet::default(), &mut steps);
                steps.retain(|step| told.insert(step.clone()));
                if let (Some(first), Some(last), false) = (proof.first(), proof.last(), steps.is_empty()) {
                    let [old, new] = [first, last].map(|term| printer.term(term, SHOWN_DEPTH));
                    let (at, value) = (machine.ir.body.loc(member.op), names[member.entry].clone());
                    observer.record.explanations.push(Explanation { at, value, old, new, steps });
                }
            }
        }
    }
}

/// An operator as a rule would write it.
fn label(machine: &Machine, graph: &Graph, piece: &Piece, names: &[String], operator: OperatorId) -> String {
    let (known, context) = (&graph.operators[operator], machine.context);
    let Some(def) = context.op_def(known.form.kind) else {
        return piece
            .values
            .iter()
            .position(|entry| entry.value == known.leaf)
            .map_or(String::new(), |at| names[at].clone());
    };
    match known.constant {
        Some((_, [Some(number), _])) => return number.to_string(),
        Some((attribute, _)) => return context.show(attribute),
        None => {}
    }
    let attributes = def.attributes.iter().enumerate().filter_map(|(slot, attribute)| {
        let word = known.form.slots().get(slot)?;
        let case = match attribute.kind {
            patternc_schema::AttributeKind::Enum(cases) => cases.name_of(word as i64).map(str::to_owned),
            _ => None,
        };
        Some(format!(
            " {}={}",
            attribute.name,
            case.unwrap_or_else(|| context.show(encode_attribute(context, &attribute.kind, word)))
        ))
    });
    std::iter::once(def.name.to_owned()).chain(attributes).collect()
}

/// The selected term of each class that is needed.
fn new_terms(graph: &mut Graph, view: &View, piece: &Piece, selection: &Selection) -> FxHashMap<ClassId, Id> {
    let mut ids = FxHashMap::default();
    for &class in &selection.order {
        let id = match selection.picks[class] {
            Pick::Value(position) => piece.values[position].id,
            Pick::Node(node) => {
                let node = &view.nodes[node];
                graph
                    .egraph
                    .add_uncanonical(Node::new(node.operator, node.operands().iter().map(|operand| ids[operand])))
            }
            Pick::None => continue,
        };
        ids.insert(class, id);
    }
    ids
}

struct Printer<'a> {
    labels: &'a FxHashMap<OperatorId, String>,
    names: FxHashMap<Node, &'a String>,
}

impl Printer<'_> {
    /// Each step is a rule, and the part of the term that it changes, before and after.
    fn steps(
        &self,
        proof: &[Rc<TreeTerm<Node>>],
        seen: &mut FxHashSet<*const TreeTerm<Node>>,
        steps: &mut Vec<[String; 3]>,
    ) {
        for (before, after) in proof.iter().zip(&proof[1..]) {
            if !seen.insert(Rc::as_ptr(after)) {
                continue;
            }
            let rule = after.forward_rule.map(|rule| rule.to_string());
            match rule.or(after.backward_rule.map(|rule| format!("{rule}, backward"))) {
                Some(rule) => steps.push([rule, self.term(before, SHOWN_DEPTH), self.term(after, SHOWN_DEPTH)]),
                None => after.child_proofs.iter().for_each(|inner| self.steps(inner, seen, steps)),
            }
        }
    }

    /// The term as it is once its operands have been rewritten.
    fn term(&self, term: &TreeTerm<Node>, depth: usize) -> String {
        let label = &self.labels[&term.node.operator];
        if term.node.is_leaf() {
            return label.clone();
        } else if depth == 0 {
            return self.names.get(&term.node).map_or("...", |name| name).to_owned();
        }
        let operands = term.child_proofs.iter().filter_map(|proof| proof.last());
        format!("({label} {})", operands.map(|operand| self.term(operand, depth - 1)).collect::<Vec<_>>().join(", "))
    }
}
