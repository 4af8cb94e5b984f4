//! Equality saturation, on egg.
//!
//! A block is cut into pieces. `piece` reads one into a `graph`, `search` finds the rules that fit a `view` of it, and
//! `apply` follows the `recipe` of each. `extract` then picks a node for each class, and `write` puts those into the IR
//! if they cost less.
//!
//! Rules are only proved to refine: `(x + y) - y` may become `x`, but not the reverse, for `y` may be poison. An e-graph
//! has no direction, so its classes claim less: that their values are equal if poison is read as some ordinary value.
//! Rules hold there as equalities, provided that they see no op that makes poison or traps by itself. `poison` then
//! keeps extraction to forms that are no more poisonous than the old ones.
//!
//! This crate has no stable interface: depend on `patternc` instead.

mod apply;
mod draw;
mod explain;
mod extract;
mod graph;
mod ids;
mod operators;
mod piece;
mod poison;
mod recipe;
mod search;
mod setup;
mod tree;
mod view;
mod write;

use patternc_ir::Op;
use patternc_ir::fault::Fault;
use patternc_rewrite::driver::{Driver, Observer, StagePass, tidy};
use patternc_rewrite::machine::library::Rulebook;
use patternc_rewrite::machine::{Machine, Setting};
use patternc_schema::{OptionDef, PassKind};

use apply::Applier;
use graph::Graph;
use piece::{Piece, Reader};
use search::Matches;
use setup::Setup;
use view::View;

/// The share of the limit on nodes that each iteration adds to the room for identities. Where they want more, the forms
/// multiply faster than a search can follow, and it ends. A graph that grows slowly is followed further.
const GROWTH_PERCENT: usize = 13;
/// After an iteration that adds fewer nodes, the next reaches two steps further, and not one.
const FEW_NODES: usize = 8;
/// When identities have had to stop, the rules that simplify go on for one iteration. A piece of up to so many ops is
/// cheap to search, and there they go on to the end.
const SHORT_PIECE: usize = 12;

/// The driver for a pass, if that is a saturation.
pub fn driver(rulebook: &Rulebook, pass: StagePass, setting: &Setting) -> Result<Option<Box<dyn Driver>>, String> {
    let PassKind::Saturation(def) = pass.def.kind else { return Ok(None) };
    let options = rulebook.libraries[pass.library.index()].library.schema.options;
    let [nodes, iterations] = [def.nodes, def.iterations].map(|option| {
        let OptionDef { flag, default, .. } = options[option as usize];
        let given = setting.options.get(flag).map_or(default, String::as_str);
        let limit = given.parse::<u32>().ok().filter(|&limit| limit <= 1 << 30);
        limit.ok_or_else(|| format!("the option `{flag}` of `{}` is between 0 and {}", pass.name(), 1 << 30))
    });
    Ok(Some(Box::new(Setup::new(rulebook, pass.library, def, nodes?, iterations?))))
}

/// Why the search of a piece ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Saturated,
    Nodes,
    Matches,
    Iterations,
}

impl Driver for Setup {
    fn run(&self, machine: &mut Machine, observer: Option<&mut Observer>) -> Result<(), Box<Fault>> {
        let ops: Vec<Op> = tidy::steps(machine).into_iter().filter_map(tidy::Waypoint::runnable_op).collect();
        let explains = observer.as_ref().is_some_and(|observer| observer.explains);
        let (view, matches, applier) = Default::default();
        let mut work = Work { observer, graph: Graph::new(self), view, matches, applier };
        let (mut reader, mut rest, mut has_changed) = (Reader::new(machine), &ops[..], false);
        while !rest.is_empty() {
            work.graph.reset(explains);
            let piece = reader.read(machine, &mut work.graph, &mut rest);
            has_changed |= !piece.ops.is_empty() && work.simplify(machine, &piece)?;
        }
        if has_changed {
            tidy::gather_constants(machine);
            tidy::deduplicate(machine);
        }
        Ok(())
    }
}

/// What is reused from one piece of a body to the next.
struct Work<'a> {
    observer: Option<&'a mut Observer>,
    graph: Graph<'a>,
    view: View,
    matches: Matches,
    applier: Applier,
}

impl Work<'_> {
    /// Returns whether the piece was replaced.
    fn simplify(&mut self, machine: &mut Machine, piece: &Piece) -> Result<bool, Box<Fault>> {
        let at = machine.ir.body.loc(piece.ops[0].op);
        let ending = self.saturate(machine, piece).map_err(|mut fault| {
            fault.at = at;
            fault
        })?;
        let Self { observer, graph, view, .. } = self;
        // If each value is still a class of its own, with one node, there is nothing to choose from.
        let has_choices = graph.has_merged || graph.records.len() < piece.values.len();
        if !has_choices && observer.is_none() {
            return Ok(false);
        }
        let bounds = poison::Bounds::new(graph, view, piece);
        let selection = has_choices.then(|| extract::cheaper(graph, view, piece, &bounds)).flatten();
        if let Some(observer) = observer {
            let reason = match ending {
                Ending::Saturated => "saturated",
                Ending::Nodes => "reached the limit on nodes",
                Ending::Matches => "reached the limit on matches",
                Ending::Iterations => "reached the limit on iterations",
            };
            explain::record(machine, observer, graph, view, piece, selection.as_ref(), reason);
        }
        selection.iter().for_each(|selection| write::write(machine, graph, view, piece, &bounds, selection));
        Ok(selection.is_some())
    }

    /// Leaves the view up to date.
    fn saturate(&mut self, machine: &mut Machine, piece: &Piece) -> Result<Ending, Box<Fault>> {
        let Self { observer, graph, view, matches, applier } = self;
        let (&Setup { max_nodes, max_iterations, .. }, start) = (graph.setup, graph.records.len());
        let growth = (max_nodes.saturating_mul(GROWTH_PERCENT) / 100).max(FEW_NODES);
        let (mut limit, mut before, mut far, mut room) = (None, [0; 2], 2u32, 0);
        view.update(machine.context, graph)?;
        for _ in 0..max_iterations {
            let grows = limit.is_none();
            room = if grows { max_nodes.min(room + growth) } else { room };
            // The rules that simplify have more room and reach than identities, so as to finish what those began.
            let limits = [(start + room + room / 2).min(max_nodes), (start + room).min(max_nodes / 4 * 3)];
            let (reach, size) = ([far.saturating_add(1), if grows { far } else { 0 }], graph.records.len());
            if size >= limits[0] {
                return Ok(limit.unwrap_or(Ending::Nodes));
            }
            if !matches.find(graph, view, before, reach) {
                limit = limit.or(Some(Ending::Matches));
            }
            if !applier.apply(machine, observer.as_deref_mut(), (graph, view), matches, limits)? {
                limit = limit.or(Some(Ending::Nodes));
            }
            let has_merged = graph.merge_pending();
            view.update(machine.context, graph)?;
            (before, far) = (reach, far.saturating_add(if graph.records.len() - size < FEW_NODES { 2 } else { 1 }));
            match matches.beyond {
                _ if !grows && piece.ops.len() > SHORT_PIECE => break,
                _ if has_merged => {}
                Some(beyond) if limit.is_none() => far = far.max(beyond + 1),
                _ => return Ok(limit.unwrap_or(Ending::Saturated)),
            }
        }
        Ok(limit.unwrap_or(Ending::Iterations))
    }
}
