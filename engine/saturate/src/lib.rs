//! Equality saturation, on egg.
//!
//! A block is cut into pieces. `piece` reads one into a `graph`, `search` finds the rules that fit a `view` of it, and
//! `apply` runs them. `extract` then picks a node for each class, and `write` puts those into the IR if they cost less.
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
mod operators;
mod piece;
mod poison;
mod search;
mod view;
mod write;

use patternc_ir::fault::Fault;
use patternc_ir::registry::LibraryId;
use patternc_ir::{Body, Op, OpKind};
use patternc_rewrite::driver::{Driver, Observer, StagePass, tidy};
use patternc_rewrite::library::Rulebook;
use patternc_rewrite::machine::{Machine, Setting};
use patternc_schema::{CandidateDef, OptionDef, PassKind, SaturationDef};
use rustc_hash::{FxHashMap, FxHashSet};

use graph::Graph;
use piece::Piece;
use view::View;

/// In one iteration, for each node that the graph may have: the nodes that a search may look at, and its matches.
const STEPS_PER_NODE: usize = 200;
const MATCHES_PER_NODE: usize = 4;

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

/// The rules, costs and limits of one pass.
struct Setup {
    library: LibraryId,
    tree: search::Tree,
    /// The pass's own candidates, from this one on, make the graph grow. The others simplify.
    first_identity: u32,
    fold: Option<u32>,
    /// The ops that identities name. These take part even if they have no meaning.
    named: FxHashSet<OpKind>,
    costs: FxHashMap<OpKind, u32>,
    max_nodes: usize,
    max_iterations: usize,
}

impl Setup {
    fn new(rulebook: &Rulebook, library: LibraryId, def: SaturationDef, max_nodes: u32, max_iterations: u32) -> Self {
        let linked = &rulebook.libraries[library.index()];
        let schema = linked.library.schema;
        let candidates: Vec<(u32, Vec<patternc_schema::plan::Test>)> = patternc_schema::packed::decode(def.tests);
        let identities = candidates.iter().filter(|candidate| candidate.0 >= def.first_own);
        let tests = identities.flat_map(|candidate| &candidate.1);
        let ops = tests.filter(|test| matches!(test.question, patternc_schema::plan::Question::Op(_)));
        let named = ops.map(|test| linked.op_kinds[test.answer as usize]).collect();
        let costs = rulebook.libraries.iter().flat_map(|linked| {
            linked.library.schema.costs.iter().map(|cost| (linked.op_kinds[cost.op as usize], cost.cost))
        });
        let fold = def.passes.iter().find_map(|&pass| match schema.passes[pass as usize].kind {
            PassKind::Canonicalization(fold) => fold,
            _ => None,
        });
        Self {
            library,
            tree: search::Tree::new(&patternc_schema::plan::plan(candidates), def.first_own),
            first_identity: def.first_own,
            fold,
            named,
            costs: costs.collect(),
            max_nodes: max_nodes as usize,
            max_iterations: max_iterations as usize,
        }
    }

    fn rule(&self, machine: &Machine, candidate: u32) -> &'static CandidateDef {
        machine.candidate(self.library, candidate)
    }
}

/// Why the search of a piece ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stop {
    Saturated,
    Nodes,
    Matches,
    Iterations,
}

impl Driver for Setup {
    fn run(&self, machine: &mut Machine, observer: Option<&mut Observer>) -> Result<(), Box<Fault>> {
        let ops: Vec<Op> = tidy::steps(machine).into_iter().filter_map(tidy::Waypoint::runnable_op).collect();
        let mut work = Work::new(machine, observer);
        let mut rest = &ops[..];
        while !rest.is_empty() {
            let mut graph = Graph::new(self, work.observer.as_ref().is_some_and(|observer| observer.explains));
            let piece = Piece::read(machine, &mut work, &mut graph, &mut rest);
            if !piece.ops.is_empty() {
                simplify(machine, &mut work, graph, &piece)?;
            }
        }
        if work.has_changed {
            tidy::gather_constants(machine);
            tidy::deduplicate(machine);
        }
        Ok(())
    }
}

/// What lasts from one piece of a body to the next.
struct Work<'o> {
    observer: Option<&'o mut Observer>,
    /// By value, as they were at the start. Pieces are done in order, so those of a piece yet to be done still hold.
    use_counts: Vec<u32>,
    /// By op: whether it comes before the piece at hand.
    is_passed: Vec<bool>,
    behaviours: operators::Behaviours,
    scratch: Body,
    has_changed: bool,
}

impl<'o> Work<'o> {
    fn new(machine: &Machine, observer: Option<&'o mut Observer>) -> Self {
        let (body, mut use_counts) = (&machine.ir.body, vec![0; machine.ir.body.value_count()]);
        let ops = patternc_rewrite::driver::all_ops(machine);
        ops.iter().flat_map(|&op| body.operands(op)).for_each(|value| use_counts[value.index()] += 1);
        Self {
            observer,
            use_counts,
            is_passed: vec![false; body.op_count()],
            behaviours: operators::Behaviours::default(),
            scratch: Body::default(),
            has_changed: false,
        }
    }
}

fn simplify(machine: &mut Machine, work: &mut Work, mut graph: Graph, piece: &Piece) -> Result<(), Box<Fault>> {
    let at = machine.ir.body.loc(piece.ops[0].op);
    let (view, stop) = saturate(machine, work, &mut graph).map_err(|mut fault| {
        fault.at = at;
        fault
    })?;
    let bounds = poison::Bounds::new(&graph, &view, piece);
    let selection = extract::cheaper(&graph, &view, piece, &bounds);
    if let Some(observer) = &mut work.observer {
        let reason = match stop {
            Stop::Saturated => "saturated",
            Stop::Nodes => "reached the limit on nodes",
            Stop::Matches => "reached the limit on matches",
            Stop::Iterations => "reached the limit on iterations",
        };
        explain::record(machine, observer, &mut graph, &view, piece, selection.as_ref(), reason);
    }
    if let Some(selection) = selection {
        write::write(machine, &graph, &view, piece, &bounds, &selection);
        work.has_changed = true;
    }
    Ok(())
}

/// Identities stop at three quarters of the nodes, which leaves the other rules room to simplify what they made.
fn saturate(machine: &mut Machine, work: &mut Work, graph: &mut Graph) -> Result<(View, Stop), Box<Fault>> {
    let (setup, mut limit) = (graph.setup, None);
    let (mut seen, mut matches) = (view::Seen::default(), search::Matches::default());
    for iteration in 0.. {
        let view = View::new(machine, work, graph, &mut seen)?;
        if iteration == setup.max_iterations {
            return Ok((view, limit.unwrap_or(Stop::Iterations)));
        }
        if graph.size() >= setup.max_nodes {
            return Ok((view, limit.unwrap_or(Stop::Nodes)));
        }
        let [steps, most] = [STEPS_PER_NODE, MATCHES_PER_NODE].map(|each| setup.max_nodes.saturating_mul(each));
        if !matches.find(graph, &view, limit.is_none(), steps, most) {
            limit = limit.or(Some(Stop::Matches));
        }
        if !apply::apply(machine, work, graph, &view, &matches)? {
            limit = limit.or(Some(Stop::Nodes));
        }
        if !graph.merge_pending() {
            return Ok((view, limit.unwrap_or(Stop::Saturated)));
        }
    }
    unreachable!("the loop ends at the limit on iterations")
}
