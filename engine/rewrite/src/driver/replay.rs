//! Converts an op as an earlier one like it was converted, without running a rule.
//!
//! That is right if the rules saw nothing of the first op but its shape, and did nothing but put ops in its place.
//! Each native that could see or do more says so when it runs, and three such things still allow a recipe:
//!
//! - Asking which operands are constants. The answers become part of the key.
//! - Looking up and adding symbols. The recipe then holds in the same and later units of that table. The lookups give the
//!   same there, and a symbol that was added again would be dropped.
//! - Reading the op of the function around it. The recipe then holds in that function.

use patternc_ir::cache::{Switch, WordMap};
use patternc_ir::symbols::symbol_name;
use patternc_ir::{Block, Blueprint, Body, Instance, Op, Value, Word};

use crate::machine::Machine;
use crate::rewriter::{Reach, Rewriter};

/// An op with more operands, or that becomes more ops, is left to its rules.
const MAX_OPERANDS: usize = 12;
const MAX_STEPS: u16 = 64;

/// What an op was converted to. Values are numbered: first that op's operands, and then the results of the steps.
///
/// It is kept as two words, and then its code: for each step a blueprint and its operands, and at last the values that
/// replace the op's results.
#[derive(Clone, Copy)]
struct Recipe {
    steps: u16,
    /// How many rewrites it stands for.
    rewrites: u16,
    /// Unless it holds anywhere: the index of the first unit in which it does, and the function, if it holds only there.
    scope: Option<(u32, Op)>,
}

/// In place of a recipe: the key must also say which operands are which constants.
const BY_CONSTANTS: Word = Word::MAX;

impl Recipe {
    fn words(self) -> [Word; 2] {
        let scope = self.scope.map_or(0, |(unit, function)| (Word::from(unit) + 1) << 32 | function.word());
        [Word::from(self.steps) << 16 | Word::from(self.rewrites), scope]
    }

    #[inline(always)]
    fn from_words([counts, scope]: [Word; 2]) -> Self {
        let scope = ((scope >> 32) as u32).checked_sub(1).map(|unit| (unit, Op::from_word(scope)));
        Self { steps: (counts >> 16) as u16, rewrites: counts as u16, scope }
    }
}

#[derive(Default)]
pub(super) struct Replay {
    /// The converted operands of the op at hand, and then the results of what takes its place.
    values: Vec<Value>,
    long_key: Vec<Word>,
    watched: Option<Watched>,
    watched_operands: Vec<Value>,
}

/// An op that rules are converting, and its place.
struct Watched {
    op: Op,
    key: Word,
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
    /// Converts the op if there is a recipe that stands for at most `room` rewrites. Otherwise may begin to watch it, if
    /// one like it has come before.
    #[inline(always)]
    pub fn converts(&mut self, machine: &mut Machine, op: Op, pass: u32, room: usize, other_tasks: usize) -> bool {
        let Some(key) = self.key(machine, op, pass) else { return false };
        let mut entry = machine.caches.recipes.get(&[key]);
        let is_long = matches!(entry, Some([BY_CONSTANTS, ..]));
        if is_long {
            set_long_key(&mut self.long_key, key, machine, op, &self.values);
            entry = machine.caches.recipes.get(&self.long_key);
        }
        if let Some((&head, code)) = entry.and_then(<[Word]>::split_first_chunk)
            && let Recipe { steps, rewrites, scope } = Recipe::from_words(head)
            && usize::from(rewrites) <= room
            && scope.is_none_or(|scope| is_within(&mut machine.ir, op, scope))
        {
            self.count(rewrites.into());
            self.follow(&mut machine.ir, op, steps, code);
            return true;
        }
        let hash = || WordMap::hash(if is_long { &self.long_key } else { std::slice::from_ref(&key) });
        if self.watched.is_none() && machine.caches.missed_recipes.has_seen(hash()) {
            let body = &machine.ir.body;
            let (block, previous, next, first_new) =
                (body.block_of(op), body.previous(op), body.next(op), body.op_count());
            self.watched = Some(Watched { op, key, block, previous, next, first_new, other_tasks, rewrites: 0 });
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
            remember(machine, watched, &mut self.watched_operands, &mut self.long_key);
            self.watched = None;
        }
    }

    /// Also takes the converted operands. They must all differ, since a rule may compare them. And it can tell which have
    /// been replaced, so that is in the key.
    #[inline(always)]
    fn key(&mut self, machine: &mut Machine, op: Op, pass: u32) -> Option<Word> {
        let count = machine.ir.body.operands(op).len();
        if !Switch::Recipes.is_on() || count > MAX_OPERANDS || has_links(&machine.ir.body, op) {
            return None;
        }
        self.values.clear();
        let mut bits = Word::from(pass);
        for position in 0..count {
            let old = machine.ir.body.operands(op)[position];
            let new = machine.adapted(old)?;
            #[allow(clippy::manual_contains, reason = "that is made for long slices")]
            if self.values.iter().any(|&other| other == new) || machine.ir.body.defining_op(new) == op {
                return None;
            }
            self.values.push(new);
            bits = bits << 1 | Word::from(old != new);
        }
        Some(bits << 32 | machine.caches.shaper.shape(machine.context, &mut machine.ir.body, op).some()?.word())
    }

    #[inline(never)]
    fn follow(&mut self, ir: &mut Rewriter, op: Op, steps: u16, mut code: &[Word]) {
        let body = &mut ir.body;
        let (block, loc) = (body.block_of(op), body.debug_loc(op));
        for _ in 0..steps {
            let (blueprint, result) = (Blueprint(code), body.next_value());
            let sources;
            (sources, code) = blueprint.words_after().split_at(blueprint.operand_count());
            let operands = sources.iter().map(|&source| self.values[source as usize]);
            body.build_like(blueprint, Instance { block, before: op, loc, operands, successors: &[], regions: &[] });
            if blueprint.result_count() > 0 {
                self.values.push(result);
            }
        }
        body.unlink_op(op);
        for (old, &source) in body.results(op).zip(code) {
            ir.redirect(old, self.values[source as usize]);
        }
    }
}

#[inline]
fn has_links(body: &Body, op: Op) -> bool {
    !body.is_plain(op) && body.regions(op).len() + body.successors(op).len() > 0
}

/// If so, what is being watched depends on that scope too.
#[inline(never)]
fn is_within(ir: &mut Rewriter, op: Op, (first, function): (u32, Op)) -> bool {
    let unit = ir.unit_at(op);
    let holds =
        if function.is_none() { unit >= Some(first) } else { unit == Some(first) && ir.function_of(op) == function };
    if holds {
        ir.reads.reach(if function.is_none() { Reach::SYMBOLS } else { Reach::FUNCTION });
    }
    holds
}

/// `None` if the rules have added something that a recipe would have to add again.
fn scope_of(machine: &mut Machine, watched: &Watched, reached: Reach) -> Option<(u32, Op)> {
    let stand_in = watched.previous.some().or(watched.next.some())?;
    let unit = machine.ir.unit_at(stand_in)?;
    let (body, scope) = (&machine.ir.body, &machine.ir.scope);
    let is_added = |&op: &Op| scope.added_blocks().any(|block| block == body.block_of(op));
    let mut added = (watched.first_new as Word..body.op_count() as Word).map(Op::from_word).filter(is_added);
    added.all(|op| symbol_name(machine.context, body, op).is_some()).then_some(())?;
    if !reached.has(Reach::FUNCTION) {
        return Some((unit, Op::NONE));
    }
    // A function's operands could be replaced later. Nothing else of it can.
    let function = machine.ir.function_of(stand_in).some()?;
    body.operands(function).is_empty().then_some((unit, function))
}

/// Adds to a key which constants the operands are.
#[inline(never)]
fn set_long_key(long_key: &mut Vec<Word>, key: Word, machine: &Machine, op: Op, converted: &[Value]) {
    long_key.clear();
    long_key.push(key);
    for (&old, &new) in machine.ir.body.operands(op).iter().zip(converted) {
        long_key.push(machine.constant_attribute(old).word() << 32 | machine.constant_attribute(new).word());
    }
}

#[inline(never)]
fn remember(machine: &mut Machine, watched: &Watched, values: &mut Vec<Value>, words: &mut Vec<Word>) -> Option<()> {
    let (reached, rewrites) = (machine.ir.reads.reached.get(), watched.rewrites.try_into().ok()?);
    let is_scoped = reached.has(Reach::SYMBOLS) || reached.has(Reach::FUNCTION);
    let scope = if is_scoped { Some(scope_of(machine, watched, reached)?) } else { None };
    set_long_key(words, watched.key, machine, watched.op, if reached.has(Reach::CONSTANTS) { values } else { &[] });
    let length = words.len();
    words.extend_from_slice(&[0; 2]);
    let steps = write_code(machine, watched, values, words)?;
    let (recipes, (key, recipe)) = (&mut machine.caches.recipes, words.split_at_mut(length));
    recipe[..2].copy_from_slice(&Recipe { steps, rewrites, scope }.words());
    if recipes.is_full() {
        recipes.clear();
    }
    if length > 1 && !matches!(recipes.get(&key[..1]), Some([BY_CONSTANTS, ..])) {
        recipes.insert(&key[..1], &[BY_CONSTANTS]);
    }
    recipes.insert(key, recipe);
    Some(())
}

/// Adds to the code what now stands in the watched op's place, and gives the number of steps. Each result is added to
/// `values`.
fn write_code(machine: &mut Machine, watched: &Watched, values: &mut Vec<Value>, code: &mut Vec<Word>) -> Option<u16> {
    let &Watched { op, block, previous, next, .. } = watched;
    let source = |values: &[Value], value| values.iter().rposition(|&it| it == value).map(|position| position as Word);
    let (body, mut steps) = (&mut machine.ir.body, 0);
    let (mut last, mut new) = (op, if previous.is_some() { body.next(previous) } else { body.first_op(block) });
    while new != next {
        // Casts are made in the order of their users' ids, so that must be kept too.
        let is_in_order = new.index() > last.index() && body.debug_loc(new) == body.debug_loc(op);
        if !is_in_order || steps == MAX_STEPS || has_links(body, new) || body.results(new).len() > 1 {
            return None;
        }
        machine.caches.shaper.give_shape(machine.context, body, new);
        body.write_blueprint(new, code)?;
        for &operand in body.operands(new) {
            code.push(source(values, operand)?);
        }
        values.extend(body.results(new).next());
        (last, new, steps) = (new, body.next(new), steps + 1);
    }
    for old in body.results(op) {
        code.push(source(values, machine.ir.latest(old))?);
    }
    Some(steps)
}
