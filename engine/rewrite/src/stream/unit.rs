//! One unit's way through all the stages, in an arena that the next unit has again.

use std::mem::take;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use patternc_ir::fault::Fault;
use patternc_ir::symbols::{Symbols, symbol_name};
use patternc_ir::{Attr, Block, Body, Loc, Module, Op, Region, Str, Term};
use patternc_text::{LocatedBody, PrintedTerms, UnitPlace, UnitPrinter};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::driver::{Stage, rewrite_body};
use crate::machine::Machine;
use crate::machine::library::Rulebook;
use crate::rewriter::Additions;
use crate::verify::{Valid, verify_body};

/// What all threads share.
pub(super) struct Course<'c> {
    pub rulebook: &'c Rulebook,
    pub skeleton: &'c Module,
    pub symbols: &'c Symbols,
    pub stages: &'c [&'c Stage],
    /// A unit without one is kept.
    pub places: &'c [Option<UnitPlace>],
    pub is_generic: bool,
    /// A unit could not be finished. Others are likely to fare the same, so from then on all are kept.
    pub has_ended: AtomicBool,
}

pub(super) struct Passed {
    /// The unit as it was read and verified, unless it is finished.
    pub kept: Option<Body>,
    pub done: Finished,
    pub locations: FxHashMap<Loc, Attr>,
}

/// What the module must still know of a unit that has been printed.
#[derive(Default)]
pub(super) struct Finished {
    /// For each stage that changed or added a symbol: the unit's headers after it, with what it added.
    changes: Vec<(usize, Body, Additions)>,
    /// What each stage asked of the symbols. The verifier of the output counts as the last.
    questions: Vec<(usize, Block, Str)>,
    /// Copies of the ops whose verifiers need the final symbols, and the arena that they are in.
    pub postponed: (Body, Vec<Op>),
    /// Those that it prints, and that no earlier unit on its thread did.
    pub terms: Vec<Term>,
}

impl Finished {
    pub fn questions(&self, stage: usize) -> impl Iterator<Item = (Block, Str)> {
        self.questions.iter().filter(move |asked| asked.0 == stage).map(|&(_, table, name)| (table, name))
    }

    pub fn take_change(&mut self, stage: usize) -> Option<(Body, Additions)> {
        let (_, headers, additions) = self.changes.remove(self.changes.iter().position(|change| change.0 == stage)?);
        Some((headers, additions))
    }
}

/// One a thread.
pub(super) struct Passage<'c> {
    course: &'c Course<'c>,
    /// What a machine remembers holds for one stage, so there is one for each, and then one that verifies the output.
    machines: Vec<Option<Machine<'c>>>,
    verifier: Machine<'c>,
    valid: Valid,
    arena: Body,
    /// The symbols that the stages so far have added for this unit.
    added: FxHashSet<Str>,
    terms: PrintedTerms,
    printer: UnitPrinter,
}

impl<'c> Passage<'c> {
    pub fn new(course: &'c Course<'c>) -> Self {
        let (valid, arena, added, terms, printer) = Default::default();
        let machines = (0..=course.stages.len()).map(|_| None).collect();
        let verifier = Machine::new(&course.skeleton.context, course.rulebook);
        Self { course, machines, verifier, valid, arena, added, terms, printer }
    }

    /// Also gives the unit's text, unless it is kept.
    pub fn pass(&mut self, unit: usize, (mut body, locations): LocatedBody) -> Result<(Passed, Vec<u8>), Box<Fault>> {
        let Course { skeleton, symbols, stages, places, is_generic, ref has_ended, .. } = *self.course;
        self.verifier.work_on(&mut body, symbols, Some(unit), |machine| verify_body(machine, &mut self.valid)).0?;
        let mut passed = Passed { kept: None, done: Finished::default(), locations: locations.into_iter().collect() };
        let Some(place) = places[unit].filter(|_| !has_ended.load(Relaxed)) else {
            return Ok((Passed { kept: Some(body), ..passed }, Vec::new()));
        };
        if !stages.is_empty() && self.rewrite(unit, &body, &mut passed).is_none() {
            has_ended.store(true, Relaxed);
            return Ok((Passed { kept: Some(body), ..passed }, Vec::new()));
        }
        let result = if stages.is_empty() { &body } else { &self.arena };
        Ok((passed, self.printer.print(&skeleton.context, result, place, is_generic)))
    }

    fn rewrite(&mut self, unit: usize, body: &Body, passed: &mut Passed) -> Option<()> {
        let (Course { skeleton, stages, .. }, context) = (self.course, &self.course.skeleton.context);
        self.arena.copy_from(body);
        self.added.clear();
        for (position, stage) in stages.iter().enumerate() {
            if !stage.may_change(context, &self.arena) {
                continue;
            }
            let members: Vec<Op> = self.arena.ops(Body::TOP).collect();
            let mut additions =
                self.run(unit, position, passed, |machine| rewrite_body(machine, stage, None).is_empty())?;
            additions.changes_symbols = !self.arena.ops(Body::TOP).eq(members);
            let before = passed.done.changes.last().map_or(&skeleton.units[unit], |change| &change.1);
            if additions.changes_symbols || !additions.blocks.is_empty() || !self.arena.has_same_headers(before) {
                let headers = self.headers(&mut additions)?;
                passed.done.changes.push((position, headers, additions));
            }
        }
        let mut valid = take(&mut self.valid);
        valid.postponed = Some(Vec::new());
        let verdict = self.run(unit, stages.len(), passed, |machine| verify_body(machine, &mut valid).is_ok());
        let postponed = valid.postponed.take();
        self.valid = valid;
        verdict?;
        let (copies, mut homes) = (&mut passed.done.postponed, FxHashMap::default());
        for op in postponed? {
            let (home, copy) = (self.home_of(op, &mut copies.0, &mut homes), copies.0.copy_op(&self.arena, op));
            copies.0.append_op(home, copy);
            copies.1.push(copy);
        }
        if !skeleton.aliases.is_empty() {
            self.terms.add(context, &self.arena, &passed.locations);
            passed.done.terms = take(&mut self.terms.new);
        }
        Some(())
    }

    /// The block for an op's copy, inside copies of the headers of the ops around it.
    fn home_of(&self, op: Op, copies: &mut Body, homes: &mut FxHashMap<Region, Block>) -> Block {
        let (region, holder) = (self.arena.region_of(self.arena.block_of(op)), self.arena.parent(op));
        if holder.is_none() {
            return Body::TOP;
        } else if let Some(&home) = homes.get(&region) {
            return home;
        }
        let (outer, header) = (self.home_of(holder, copies, homes), copies.copy_header(&self.arena, holder));
        copies.append_op(outer, header);
        let position = self.arena.regions(holder).iter().position(|&it| it == region).unwrap_or(0);
        *homes.entry(region).or_insert(copies.entry(copies.regions(header)[position]))
    }

    /// `None` if the work fails, makes a fresh name, or asks for a symbol that has probably changed.
    fn run(
        &mut self,
        unit: usize,
        position: usize,
        passed: &mut Passed,
        work: impl FnOnce(&mut Machine<'c>) -> bool,
    ) -> Option<Additions> {
        let Course { rulebook, skeleton, symbols, stages, .. } = *self.course;
        let machine = self.machines[position].get_or_insert_with(|| Machine::new(&skeleton.context, rulebook));
        machine.setting = stages.get(position).map_or(machine.setting, |stage| &stage.setting);
        // The first stage is shown the truth.
        machine.ir.scope.questions = (position > 0).then(Vec::new);
        machine.ir.scope.own_locations = take(&mut passed.locations);
        let (succeeded, additions) = machine.work_on(&mut self.arena, symbols, Some(unit), work);
        passed.locations = take(&mut machine.ir.scope.own_locations);
        if cfg!(debug_assertions) {
            self.arena.assert_linked();
        }
        let questions = machine.ir.scope.questions.take().unwrap_or_default();
        let is_doubtful = |&(table, name): &(Block, Str)| {
            let has_rules = |header| {
                let kind = symbols.headers.kind(header);
                stages[..position].iter().any(|stage| stage.op(&skeleton.context, kind).has_rules != 0)
            };
            let header =
                if name.is_some() { symbols.find(table, name) } else { symbols.owner(symbols.unit_blocks[unit]) };
            self.added.contains(&name) || header.some().is_some_and(has_rules)
        };
        let holds = succeeded && additions.names.is_empty() && !questions.iter().any(is_doubtful);
        passed.done.questions.extend(questions.into_iter().map(|(table, name)| (position, table, name)));
        holds.then_some(additions)
    }

    /// The unit without what is in its symbols, and the blocks of the additions, which are changed to name their copies.
    fn headers(&mut self, additions: &mut Additions) -> Option<Body> {
        let (context, arena, mut headers) = (&self.course.skeleton.context, &self.arena, Body::default());
        for op in arena.ops(Body::TOP) {
            // The values of a table are numbered across its units.
            (arena.results(op).len() == 0).then_some(())?;
            let header = headers.copy_header(arena, op);
            headers.append_op(Body::TOP, header);
        }
        for added in &mut additions.blocks {
            let block = headers.new_block();
            for op in arena.ops(std::mem::replace(&mut added.block, block)) {
                self.added.extend(symbol_name(context, arena, op).some());
                let copy = headers.copy_op(arena, op);
                headers.append_op(block, copy);
            }
        }
        Some(headers)
    }
}
