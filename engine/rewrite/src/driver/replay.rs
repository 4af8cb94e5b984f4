//! Converts an op as an earlier one like it was converted, without running a rule.
//!
//! That is right if the rules saw nothing of the first op but its signature, and did nothing but put ops in its place.
//! Each native that could see or do more says so when it runs, and two such things still allow a recipe:
//!
//! - Asking which operands are constants. The answers become part of the key.
//! - Looking up and adding symbols. The recipe then holds in the same unit, where the lookups give the same, and where a
//!   symbol that is added again would be dropped.

use patternc_ir::cache::{CacheKey, Signature, Switch};
use patternc_ir::symbols::symbol_name;
use patternc_ir::{Block, Body, NewOp, Op, Slots, Value, Word};

use crate::caches::{Recipe, RecipeEntry, RecipeStep};
use crate::machine::Machine;
use crate::rewriter::Reach;

/// An op with more operands, or that becomes more ops, is left to its rules.
const MAX_OPERANDS: usize = 12;
const MAX_STEPS: usize = 64;
/// Recipes stay when their entries in the table are replaced, so at this many all are dropped.
const MAX_RECIPES: usize = 2048;

#[derive(Default)]
pub(super) struct Replay {
    /// The converted operands of the op at hand, and then the results of what takes its place.
    values: Vec<Value>,
    operands: Vec<Value>,
    key: Signature,
    watched: Option<Watched>,
    watched_operands: Vec<Value>,
}

/// An op that rules are converting, and its place.
struct Watched {
    op: Op,
    pass: u32,
    block: Block,
    previous: Op,
    next: Op,
    /// The ops that the rules build have ids from this on.
    first_new: usize,
    /// How many tasks the driver had besides this one.
    other_tasks: usize,
    rewrites: usize,
}

impl Replay {
    /// Converts the op if there is a recipe that stands for at most `room` rewrites. Otherwise may begin to watch it.
    #[inline]
    pub fn converts(&mut self, machine: &mut Machine, op: Op, pass: u32, room: usize, other_tasks: usize) -> bool {
        if !Switch::Recipes.is_on() || has_links(&machine.ir.body, op) || self.take_operands(machine, op).is_none() {
            return false;
        }
        set_key(&mut self.key, &machine.ir.body, op, pass, &self.values);
        let mut entry = machine.caches.recipe_entries.get(&self.key).copied();
        if let Some(RecipeEntry::ByConstants) = entry {
            add_constants(&mut self.key, machine, op, &self.values);
            entry = machine.caches.recipe_entries.get(&self.key).copied();
        }
        if let Some(RecipeEntry::Number(number)) = entry
            && let Recipe { rewrites, visit, .. } = machine.caches.recipes[number]
            && rewrites <= room
            && visit.is_none_or(|visit| Some(visit) == machine.ir.visit_at(op))
        {
            machine.ir.reads.reach(if visit.is_some() { Reach::SYMBOLS } else { Reach::NOTHING });
            self.count(rewrites);
            self.follow(machine, op, number);
            return true;
        }
        if self.watched.is_none() {
            let body = &machine.ir.body;
            let (block, previous, next, first_new) =
                (body.block_of(op), body.previous(op), body.next(op), body.op_count());
            self.watched = Some(Watched { op, pass, block, previous, next, first_new, other_tasks, rewrites: 0 });
            std::mem::swap(&mut self.watched_operands, &mut self.values);
            machine.ir.reads.reached.set(Reach::NOTHING);
        }
        false
    }

    #[inline]
    pub fn count(&mut self, rewrites: usize) {
        self.watched.iter_mut().for_each(|watched| watched.rewrites += rewrites);
    }

    /// What is being watched will give no recipe.
    #[inline]
    pub fn give_up(&mut self) {
        self.watched = None;
    }

    /// To be called after each task, with the number of those that are left.
    #[inline]
    pub fn after_task(&mut self, machine: &mut Machine, tasks: usize) {
        let Some(watched) = &self.watched else { return };
        if machine.ir.reads.reached.get().has(Reach::ELSEWHERE) {
            self.watched = None;
        } else if tasks == watched.other_tasks {
            if machine.caches.recipe_entries.wants_more() {
                remember(machine, watched, &mut self.watched_operands);
            }
            self.watched = None;
        }
    }

    /// They must all differ, since a rule may compare them.
    #[inline]
    fn take_operands(&mut self, machine: &mut Machine, op: Op) -> Option<()> {
        self.values.clear();
        for position in 0..machine.ir.body.operands(op).len() {
            let value = machine.adapted(machine.ir.body.operands(op)[position])?;
            if position == MAX_OPERANDS || self.values.contains(&value) || machine.ir.body.defining_op(value) == op {
                return None;
            }
            self.values.push(value);
        }
        Some(())
    }

    #[inline]
    fn follow(&mut self, machine: &mut Machine, op: Op, number: usize) {
        let (body, recipe) = (&mut machine.ir.body, &machine.caches.recipes[number]);
        let (block, loc) = (body.block_of(op), body.debug_loc(op));
        for step in &recipe.steps {
            self.operands.clear();
            self.operands.extend(step.operands.iter().map(|&source| self.values[usize::from(source)]));
            let new = NewOp {
                kind: step.kind,
                loc,
                operands: &self.operands,
                segments: &step.segments,
                result_types: step.result.as_slice(),
                slots: Slots { mask: step.mask, words: &step.words },
                attributes: step.attributes,
                ..NewOp::default()
            };
            self.values.extend(step.result.map(|_| body.next_value()));
            body.build_op(block, op, &new);
        }
        body.unlink_op(op);
        for (old, &source) in body.results(op).zip(&recipe.results) {
            machine.ir.redirect(old, self.values[usize::from(source)]);
        }
    }
}

#[inline]
fn has_links(body: &Body, op: Op) -> bool {
    !body.is_plain(op) && (body.regions(op).len() + body.successors(op).len() > 0 || body.properties(op).is_some())
}

/// A rule could also tell which operands have been replaced.
#[inline(always)]
fn set_key(key: &mut Signature, body: &Body, op: Op, pass: u32, converted: &[Value]) {
    let pairs = body.operands(op).iter().zip(converted);
    let replaced = pairs.fold(0, |bits, (old, new)| bits << 1 | Word::from(old != new));
    key.set(body, op);
    key.push(body.attributes(op).word() << 32 | Word::from(pass) << MAX_OPERANDS | replaced);
}

fn add_constants(key: &mut Signature, machine: &Machine, op: Op, converted: &[Value]) {
    for (&old, &new) in machine.ir.body.operands(op).iter().zip(converted) {
        key.push(machine.constant_attribute(old).word() << 32 | machine.constant_attribute(new).word());
    }
}

#[inline(never)]
fn remember(machine: &mut Machine, watched: &Watched, values: &mut Vec<Value>) -> Option<()> {
    let (reached, count, mut key) = (machine.ir.reads.reached.get(), values.len(), Signature::default());
    let mut recipe = recipe(machine, watched, values)?;
    if reached.has(Reach::SYMBOLS) {
        let (body, scope) = (&machine.ir.body, &machine.ir.scope);
        let is_added = |&op: &Op| scope.added_blocks().any(|block| block == body.block_of(op));
        let mut added = (watched.first_new as Word..body.op_count() as Word).map(Op::from_word).filter(is_added);
        added.all(|op| symbol_name(machine.context, body, op).is_some()).then_some(())?;
        let stand_in = watched.previous.some().or(watched.next.some())?;
        recipe.visit = Some(machine.ir.visit_at(stand_in)?);
    }
    if machine.caches.recipes.len() == MAX_RECIPES {
        machine.caches.forget_recipes();
    }
    set_key(&mut key, &machine.ir.body, watched.op, watched.pass, &values[..count]);
    if reached.has(Reach::CONSTANTS) && count > 0 {
        machine.caches.recipe_entries.insert(&key, RecipeEntry::ByConstants);
        add_constants(&mut key, machine, watched.op, &values[..count]);
    }
    let caches = key.is_whole().then_some(&mut machine.caches)?;
    if let Some(&RecipeEntry::Number(number)) = caches.recipe_entries.get(&key) {
        caches.recipes[number] = recipe;
    } else {
        caches.recipe_entries.insert(&key, RecipeEntry::Number(caches.recipes.len()));
        caches.recipes.push(recipe);
    }
    Some(())
}

/// What now stands in the watched op's place, in terms of `values`, to which each result is added.
fn recipe(machine: &mut Machine, watched: &Watched, values: &mut Vec<Value>) -> Option<Recipe> {
    let &Watched { op, block, previous, next, rewrites, .. } = watched;
    let source = |values: &[Value], value| values.iter().rposition(|&it| it == value).map(|position| position as u8);
    let (body, mut steps) = (&machine.ir.body, Vec::new());
    let (mut last, mut new) = (op, if previous.is_some() { body.next(previous) } else { body.first_op(block) });
    while new != next {
        // Casts are made in the order of their users' ids, so that must be kept too.
        let is_in_order = new.index() > last.index() && body.debug_loc(new) == body.debug_loc(op);
        if !is_in_order || steps.len() == MAX_STEPS || has_links(body, new) || body.results(new).len() > 1 {
            return None;
        }
        let NewOp { kind, operands, segments, slots, attributes, .. } = body.parts(new);
        steps.push(RecipeStep {
            kind,
            operands: operands.iter().map(|&operand| source(values, operand)).collect::<Option<_>>()?,
            segments: segments.into(),
            result: body.results(new).next().map(|result| body.type_of(result)),
            mask: slots.mask,
            words: slots.words.into(),
            attributes,
        });
        values.extend(body.results(new));
        (last, new) = (new, body.next(new));
    }
    let results = body.results(op).map(|old| source(values, machine.ir.latest(old)));
    Some(Recipe { steps, results: results.collect::<Option<_>>()?, rewrites, visit: None })
}
