//! The greedy driver: applies rules from a worklist until none applies, and removes the pure ops that they leave dead.
//!
//! For a canonicalization it also tidies the IR between sweeps, and within one as much as lets a chain of constant
//! branches fall in a single sweep.

use patternc_ir::fault::Fault;
use patternc_ir::{Block, Loc, Op, Value};
use patternc_schema::{CandidateDef, PassKind, Traits};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::lineage::{Lineage, Origin, erased_in_use_fault};
use super::observe::Observer;
use super::stage::Stage;
use super::tidy::{self, Constants, Waypoint};
use super::{all_ops, apply_first};
use crate::machine::Machine;
use crate::rewriter::Uses;

/// A chain of rewrites may pass every op of a function, as a constant that moves outward does, and this many more.
const SPARE_REWRITE_DEPTH: usize = 1000;

/// The rest wait for the next sweep, so that rewriting a branch takes constant time.
const MAX_REVISITED_BRANCHES: usize = 8;

type Done<T = ()> = Result<T, Box<Fault>>;

struct Greedy<'s> {
    stage: &'s Stage,
    observer: Option<&'s mut Observer>,
    worklist: Vec<Op>,
    /// By op.
    states: Vec<State>,
    /// By block: whether this sweep has found a way to it.
    is_reached: Vec<bool>,
    has_changed: bool,
    last_rewritten: Option<Loc>,
    /// How many this sweep has made in each function, if there is a limit to that.
    rewrites: FxHashMap<Op, usize>,
    /// Only a canonicalization has these.
    constants: Option<Constants>,
    candidates: Vec<u32>,
    lineage: Lineage,
    max_depth: usize,
    /// Values that have lost a use, or are new.
    suspects: Vec<Value>,
    nested: Vec<Op>,
}

#[derive(Clone, Copy, Default)]
struct State {
    origin: Origin,
    /// It is on the worklist, or the sweep has yet to come to it.
    is_waiting: bool,
}

pub(super) fn run(machine: &mut Machine, stage: &Stage, observer: Option<&mut Observer>) -> Done {
    let tidies = matches!(stage.kind, PassKind::Canonicalization(_));

    let mut greedy = Greedy {
        stage,
        observer,
        worklist: Vec::new(),
        states: Vec::new(),
        is_reached: Vec::new(),
        has_changed: false,
        last_rewritten: None,
        rewrites: FxHashMap::default(),
        constants: None,
        candidates: Vec::new(),
        lineage: Lineage::default(),
        max_depth: machine.ir.body.op_count() + SPARE_REWRITE_DEPTH,
        suspects: Vec::new(),
        nested: Vec::new(),
    };
    // An edit queues the ops next to it. A rule may look further than that, so sweep until one changes nothing.
    if !tidies {
        let mut ops = all_ops(machine);
        machine.ir.uses = Some(Uses::of(&machine.ir.body, ops.iter().copied()));
        loop {
            let has_rules = |&op: &Op| stage.op(machine.context, machine.ir.body.kind(op)).has_rules != 0;
            let steps: Vec<Waypoint> = ops.into_iter().filter(has_rules).map(Waypoint::Op).collect();
            if !greedy.sweep(machine, &steps)? || !stage.may_change(machine.context, &machine.ir.body) {
                return Ok(());
            }
            ops = all_ops(machine);
        }
    }
    tidy::tidy(machine, stage.tuning.simplifies_regions);
    let tuning = &stage.tuning;
    for sweep in 0..tuning.max_sweeps {
        let mut steps = tidy::steps(machine);
        machine.ir.uses = Some(Uses::of(&machine.ir.body, steps.iter().filter_map(|step| step.op())));
        // What can reach a block is only known on the way down.
        let is_upward = sweep == 0 && !tuning.is_top_down;
        if is_upward || !tuning.simplifies_regions {
            steps.retain(|step| !matches!(step, Waypoint::Block(_)));
        }
        if is_upward {
            steps.reverse();
        }
        greedy.constants = Some(Constants::default());
        greedy.rewrites.clear();
        greedy.last_rewritten = None;
        if !greedy.sweep(machine, &steps)? && !is_upward {
            return Ok(());
        }
        tidy::tidy(machine, stage.tuning.simplifies_regions);
    }
    match greedy.last_rewritten.filter(|_| tuning.must_converge) {
        Some(at) => Err(Fault::new(at, format!("`{}` did not converge: its last sweep changed this", stage.name()))),
        None => Ok(()),
    }
}

impl Greedy<'_> {
    fn sweep(&mut self, machine: &mut Machine, steps: &[Waypoint]) -> Done<bool> {
        self.states.resize(machine.ir.body.op_count(), State::default());
        self.is_reached.clear();
        steps.iter().filter_map(|step| step.op()).for_each(|op| self.states[op.index()].is_waiting = true);
        for &step in steps {
            match step {
                Waypoint::Op(op) => self.visit(machine, op)?,
                Waypoint::Block(block) => {
                    self.with_uses(machine, |greedy, machine, uses| greedy.enter(machine, uses, block))
                }
                Waypoint::Unreachable(_) => {}
            }
            while let Some(op) = self.worklist.pop() {
                self.visit(machine, op)?;
            }
        }
        Ok(std::mem::take(&mut self.has_changed))
    }

    #[inline]
    fn queue(&mut self, op: Op) {
        if !std::mem::replace(&mut self.states[op.index()].is_waiting, true) {
            self.worklist.push(op);
        }
    }

    #[inline]
    fn visit(&mut self, machine: &mut Machine, op: Op) -> Done {
        self.states[op.index()].is_waiting = false;
        if !machine.ir.uses.as_ref().is_some_and(|uses| uses.knows(op)) {
            return Ok(());
        }
        if self.stage.op(machine.context, machine.ir.body.kind(op)).has_rules != 0 && self.rewrite(machine, op)? {
            return Ok(());
        }
        let Some(constants) = self.constants.as_mut().filter(|_| Constants::includes(machine, op)) else {
            return Ok(());
        };
        let (block, equal) = (machine.ir.body.block_of(op), constants.place(machine, op));
        // A rule for the op around it may apply now. Without another sweep, that would depend on the unit's other functions.
        self.has_changed |= block != machine.ir.body.block_of(equal.map_or(op, |it| machine.ir.body.defining_op(it)));
        if let Some(equal) = equal {
            self.with_uses(machine, |greedy, machine, uses| {
                machine.ir.body.results(op).for_each(|old| greedy.replace(machine, uses, old, equal));
                machine.ir.body.unlink_op(op);
                uses.remove(&machine.ir.body, op);
            });
        }
        Ok(())
    }

    fn rewrite(&mut self, machine: &mut Machine, op: Op) -> Done<bool> {
        let (pass, origin) = (self.stage.passes[0], self.states[op.index()].origin);
        if self.lineage.depth(origin) > self.max_depth {
            return Err(self.lineage.loop_fault(machine, op, origin).into());
        }
        let limit = self.stage.tuning.max_rewrites;
        let count = (limit != usize::MAX).then(|| self.rewrites.entry(nearest_isolated(machine, op)).or_default());
        if count.as_deref() == Some(&limit) {
            return Ok(false);
        }
        machine.enter_table_of(op);
        let Some(rule) =
            apply_first(machine, self.observer.as_deref_mut(), pass, &self.stage.tuning, op, &mut self.candidates)?
        else {
            return Ok(false);
        };
        count.into_iter().for_each(|count| *count += 1);
        self.last_rewritten = Some(machine.ir.body.loc(op));
        let origin = self.lineage.add(origin, rule);
        // If the rule kept its op, the next sweep comes to that again.
        self.states[op.index()].origin = origin;
        self.has_changed = true;
        self.with_uses(machine, |greedy, machine, uses| greedy.follow_edits(machine, uses, rule, origin)).map(|()| true)
    }

    /// Drops a block that nothing leads to any more, or passes on the arguments that only one value reaches.
    fn enter(&mut self, machine: &mut Machine, uses: &mut Uses, block: Block) {
        let body = &machine.ir.body;
        self.is_reached.resize(body.block_count(), false);
        if body.region_of(block).is_none() || body.entry(body.region_of(block)) == block {
            self.is_reached[block.index()] = true;
        } else if uses.branches_to(block).next().is_none() {
            body.ops(block).for_each(|op| self.forget(machine, uses, op));
            machine.ir.body.unlink_block(block);
            self.has_changed = true;
        } else if uses.branches_to(block).any(|branch| self.is_reached[body.block_of(branch).index()]) {
            self.is_reached[block.index()] = true;
            for (argument, value) in tidy::forwarded_arguments(machine, uses, block) {
                self.replace(machine, uses, argument, value);
                self.has_changed = true;
            }
        }
        self.follow_suspects(machine, uses);
    }

    /// Brings the uses and the worklist up to date with what a rule did.
    fn follow_edits(&mut self, machine: &mut Machine, uses: &mut Uses, rule: &CandidateDef, origin: Origin) -> Done {
        self.states.resize(machine.ir.body.op_count(), State::default());
        machine.ir.edits.built.iter().for_each(|&op| uses.add(&machine.ir.body, op));
        for &op in &machine.ir.edits.erased {
            self.forget(machine, uses, op);
        }
        for i in 0..machine.ir.edits.replaced.len() {
            let (old, new) = (machine.ir.edits.replaced[i], machine.ir.latest(machine.ir.edits.replaced[i]));
            self.replace(machine, uses, old, new);
        }
        let is_used = |op: &&Op| machine.ir.body.results(**op).any(|result| uses.count(result) > 0);
        if let Some(&used) = machine.ir.edits.erased.iter().find(is_used) {
            return Err(erased_in_use_fault(machine, machine.ir.edits.root, rule, used).into());
        }
        self.follow_suspects(machine, uses);
        self.revisit_branches(machine, uses);
        // Last, so that they are looked at first, and in the order in which they were built.
        for i in (0..machine.ir.edits.built.len()).rev() {
            let op = machine.ir.edits.built[i];
            self.worklist.push(op);
            self.states[op.index()] = State { origin, is_waiting: true };
            self.remove_if_dead(machine, uses, op);
        }
        self.follow_suspects(machine, uses);
        Ok(())
    }

    /// Where a block is now only a new branch, those into it may have a shorter way. A sweep goes forward, so it would
    /// otherwise take one for each link of a chain.
    fn revisit_branches(&mut self, machine: &Machine, uses: &Uses) {
        let body = &machine.ir.body;
        let is_alone = |&&op: &&Op| !body.successors(op).is_empty() && body.first_op(body.block_of(op)) == op;
        for &op in machine.ir.edits.built.iter().filter(is_alone) {
            let branches = uses.branches_to(body.block_of(op)).take(MAX_REVISITED_BRANCHES);
            let is_reached = |&branch: &Op| self.is_reached.get(body.block_of(branch).index()) == Some(&true);
            for branch in branches.filter(is_reached).collect::<SmallVec<[Op; 4]>>() {
                self.queue(branch);
            }
        }
    }

    fn replace(&mut self, machine: &mut Machine, uses: &mut Uses, old: Value, new: Value) {
        uses.replace(&mut machine.ir.body, old, new, |user| self.queue(user));
    }

    /// Takes an erased op, and those inside it, out of the counts.
    fn forget(&mut self, machine: &Machine, uses: &mut Uses, op: Op) {
        machine.ir.body.collect_nested(op, &mut self.nested);
        for op in self.nested.drain(..) {
            uses.remove(&machine.ir.body, op);
            self.suspects.extend_from_slice(machine.ir.body.operands(op));
        }
    }

    /// Rules may ask whether a value has one use, or none.
    fn follow_suspects(&mut self, machine: &mut Machine, uses: &mut Uses) {
        while let Some(value) = self.suspects.pop() {
            match (uses.count(value), machine.ir.body.defining_op(value)) {
                (0, op) if uses.knows(op) && !self.remove_if_dead(machine, uses, op) => self.queue(op),
                (1, op) if op.is_some() => self.queue(uses.sole_user(value)),
                _ => {}
            }
        }
    }

    fn remove_if_dead(&mut self, machine: &mut Machine, uses: &mut Uses, op: Op) -> bool {
        let traits = machine.context.traits(machine.ir.body.kind(op));
        let is_dead = traits.has(Traits::PURE)
            && !traits.has(Traits::TERMINATOR)
            && !traits.has(Traits::SYMBOL)
            && uses.knows(op)
            && machine.ir.body.results(op).all(|result| uses.count(result) == 0);
        // A constant stays until the sweep ends, for it may well be needed again.
        if is_dead && !(self.constants.is_some() && Constants::includes(machine, op)) {
            machine.ir.body.unlink_op(op);
            self.forget(machine, uses, op);
        }
        is_dead
    }

    /// Rules read the uses through the machine, and edits need both.
    fn with_uses<T>(&mut self, machine: &mut Machine, work: impl FnOnce(&mut Self, &mut Machine, &mut Uses) -> T) -> T {
        let mut uses = machine.ir.uses.take().unwrap_or_default();
        let result = work(self, machine, &mut uses);
        machine.ir.uses = Some(uses);
        result
    }
}

/// It may be the op itself. It is the same however the file was cut into units.
fn nearest_isolated(machine: &Machine, op: Op) -> Op {
    let mut around = std::iter::successors(Some(op), |&op| machine.ir.body.parent(op).some());
    around.find(|&op| machine.context.traits(machine.ir.body.kind(op)).has(Traits::ISOLATED)).unwrap_or_default()
}
