//! Runs a rule on IR that is made up as the rule looks at it.
//!
//! Whenever the outcome depends on something not yet decided (a width, a predicate, a test on a constant), the run
//! makes a choice. Running again with each sequence of choices covers every way in which the rule can apply. It is the
//! checked program that runs, the same that the engine does, so guards and functions need no treatment of their own.

use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bits::signed;
use super::formula::{FormulaGraph, FormulaId, FormulaNode};
use super::search::Circuit;
use super::sketch::Sketch;
use super::solver::{Answer, Solver};
use super::words::{Heap, SketchWord};
use super::{Reason, RuleOrder};
use patternc_schema::meaning::Domain;
use patternc_schema::program::{Expr, Program};
use patternc_schema::{Binary, FunctionId, PassDef};

/// Bounds on one run.
const MAX_STEPS: u64 = 200_000;
const MAX_DEPTH: usize = 200;

/// A constant this narrow is tried at every value, where a loop or a recursion needs to know it.
const FEW_BITS: u32 = 8;
/// A wider one is too, if the rule's conditions leave few values. Otherwise it is tried at about this many.
const SAMPLES: usize = 24;

/// Enough for the powers of two and their negations.
fn few_values(width: u32) -> usize {
    2 * width as usize + 4
}

pub enum RunEnd {
    /// The rule does not apply, or the choices describe no valid IR.
    Declined,
    /// The prover cannot follow.
    Unsupported(String),
    Return(SketchWord),
    Break,
    Continue,
}

pub type Explored<T = SketchWord> = Result<T, RunEnd>;

pub fn require(condition: bool) -> Explored<()> {
    if condition { Ok(()) } else { Err(RunEnd::Declined) }
}

pub fn unsupported<T>(reason: impl Into<String>) -> Explored<T> {
    Err(RunEnd::Unsupported(reason.into()))
}

/// For each choice of a run, what was chosen and among how many.
pub type Trail = Vec<(usize, usize)>;

/// Moves on to the next sequence of choices, if there is one.
pub fn advance(trail: &mut Trail) -> bool {
    while trail.pop_if(|(chosen, count)| *chosen + 1 == *count).is_some() {}
    trail.last_mut().map(|last| last.0 += 1).is_some()
}

/// What lasts from one run of a rule to the next.
pub struct Explorer<'a> {
    pub program: &'a Program,
    pub pass: &'a PassDef,
    pub formulas: FormulaGraph,
    pub heap: Heap,
    pub solver: Option<Solver<'a>>,
    /// The widths to give an integer type.
    pub widths: &'a [u32],
    /// The types that pass each test, among the widths.
    pub passing: FxHashMap<(Option<FunctionId>, usize), Rc<[SketchWord]>>,
    /// The options that decide what `index` becomes.
    pub index_options: Vec<usize>,
    /// The names of the module's attributes that do so too. It is `None` until they are known.
    pub index_attributes: Option<Vec<SketchWord>>,
    pub trail: Trail,
    pub run: Run,
    /// The expressions evaluated, over all runs.
    pub steps: u64,
    /// The results of calls that depended on their arguments alone.
    calls: FxHashMap<(FunctionId, SketchWord), Option<SketchWord>>,
    /// By a variable and a condition on it.
    enumerations: FxHashMap<(FormulaId, FormulaId), Possibilities>,
}

/// The values that a variable may have, and whether they are all.
type Possibilities = (Rc<[u128]>, bool);

#[derive(Default)]
pub struct Run {
    pub sketch: Sketch,
    /// What the choices have assumed about the constants.
    pub assumptions: Vec<FormulaId>,
    /// The variables that they have given a value.
    pub bindings: Vec<(FormulaId, FormulaId)>,
    pub options: Vec<(usize, SketchWord)>,
    /// The names of the module's attributes that were read.
    pub module_attributes: Vec<SketchWord>,
    pub index_width: Option<u32>,
    /// How many widths were chosen freely.
    pub free_widths: usize,
    /// Why this run and its like may not cover all that the rule does.
    pub gaps: Vec<Reason>,
    pub gathered: Vec<SketchWord>,
    /// Counts the operations whose results may differ in another run.
    pub effects: u64,
    keys: Vec<u64>,
    choices: usize,
    depth: usize,
    last_step: u64,
}

impl<'a> Explorer<'a> {
    pub fn new(program: &'a Program, pass: &'a PassDef, solver: Option<Solver<'a>>) -> Self {
        let (formulas, heap, passing, index_options, trail, run, calls, enumerations) = Default::default();
        let (widths, steps) = (&[], 0);
        let mut explorer = Self {
            program,
            pass,
            formulas,
            heap,
            solver,
            widths,
            passing,
            index_options,
            index_attributes: None,
            trail,
            run,
            steps,
            calls,
            enumerations,
        };
        explorer.run.last_step = MAX_STEPS;
        _ = explorer.index_type().and_then(|index| explorer.convert(index));
        explorer.index_options = explorer.run.options.iter().map(|option| option.0).collect();
        explorer.index_attributes = Some(std::mem::take(&mut explorer.run.module_attributes));
        explorer
    }

    /// One run, with the choices in the trail and then the first of each.
    pub fn rewrite(&mut self, order: &RuleOrder) -> Explored<()> {
        self.run = Run { last_step: self.steps + MAX_STEPS, ..Run::default() };
        let root = self.matched(&order.tests)?;
        self.call(order.function, vec![SketchWord::Op(root)]).map(drop)
    }

    pub fn choose(&mut self, count: usize) -> Explored<usize> {
        self.run.effects += 1;
        if count <= 1 {
            return count.checked_sub(1).ok_or(RunEnd::Declined);
        }
        if self.run.choices == self.trail.len() {
            self.trail.push((0, count));
        }
        self.run.choices += 1;
        Ok(self.trail[self.run.choices - 1].0)
    }

    pub fn either(&mut self) -> Explored<bool> {
        Ok(self.choose(2)? == 0)
    }

    /// A new variable. Its name is the same in runs that are alike, so that they come to the same formulas.
    pub fn fresh(&mut self, name: impl Hash, width: u32) -> FormulaId {
        let mut key = FxBuildHasher.hash_one(name) >> 1;
        while self.run.keys.contains(&key) {
            key += 1;
        }
        self.run.keys.push(key);
        self.formulas.variable(key, width)
    }

    pub fn resolved(&mut self, id: FormulaId) -> FormulaId {
        self.run.effects += 1;
        self.formulas.substitute(id, &self.run.bindings)
    }

    /// An `int` as a formula of 64 bits.
    pub fn formula(&mut self, word: SketchWord) -> Explored<FormulaId> {
        match word {
            SketchWord::Int(number) => Ok(self.formulas.constant(number, 64)),
            SketchWord::Unknown(id) => Ok(self.resolved(id)),
            _ => Err(RunEnd::Declined),
        }
    }

    pub fn word(&self, id: FormulaId) -> SketchWord {
        self.formulas.known(id).map_or(SketchWord::Unknown(id), |bits| SketchWord::Int(signed(bits, 64) as i64))
    }

    /// Goes on only where the condition holds.
    pub fn assume(&mut self, condition: FormulaId) -> Explored<()> {
        let condition = self.resolved(condition);
        match self.formulas.node(condition) {
            FormulaNode::Constant(0) => Err(RunEnd::Declined),
            FormulaNode::Constant(_) => Ok(()),
            FormulaNode::Binary(Binary::Equal, a, b)
                if matches!(
                    (self.formulas.node(a), self.formulas.node(b)),
                    (FormulaNode::Variable(_), FormulaNode::Constant(_))
                ) =>
            {
                self.bind(a, b)
            }
            _ => {
                self.run.assumptions.push(condition);
                Ok(())
            }
        }
    }

    /// Chooses whether the condition holds. A side that is impossible only leads to goals that are easy.
    pub fn decide(&mut self, condition: FormulaId) -> Explored<bool> {
        let condition = self.resolved(condition);
        let opposite = self.formulas.not(condition);
        let assumed = [condition, opposite].iter().position(|side| self.run.assumptions.contains(side));
        if let Some(truth) = self.formulas.truth(&condition).or(assumed.map(|side| side == 0)) {
            return Ok(truth);
        }
        let truth = self.either()?;
        self.assume(if truth { condition } else { opposite }).map(|()| truth)
    }

    /// Chooses values for the constants that a word depends on.
    pub fn settled(&mut self, word: SketchWord) -> Explored {
        let SketchWord::Unknown(id) = word else { return Ok(word) };
        let id = self.resolved(id);
        for variable in self.formulas.variables(&[id]) {
            if self.resolved(variable) != variable {
                continue;
            }
            let (values, are_all) = self.values_of(variable);
            if !are_all {
                self.run.gaps.push(Reason::SampledConstants);
            }
            let chosen = values[self.choose(values.len())?];
            let value = self.formulas.literal(chosen, self.formulas.width(&variable));
            self.bind(variable, value)?;
        }
        let id = self.resolved(id);
        Ok(self.word(id))
    }

    /// Chooses a value for a constant if the rule's conditions leave it few, as `is_power_of_two` does.
    pub fn settle_if_few(&mut self, constant: FormulaId) -> Explored<()> {
        if !matches!(self.formulas.node(constant), FormulaNode::Variable(_))
            || self.resolved(constant) != constant
            || self.run.assumptions.is_empty()
        {
            return Ok(());
        }
        let (values, are_all) = self.values_of(constant);
        if are_all && values.len() <= few_values(self.formulas.width(&constant)) {
            let number = self.formulas.resize(&constant, 64, true);
            self.settled(SketchWord::Unknown(number))?;
        }
        Ok(())
    }

    pub fn number(&mut self, word: SketchWord) -> Explored<i64> {
        if let SketchWord::Int(number) = self.settled(word)? { Ok(number) } else { Err(RunEnd::Declined) }
    }

    pub fn call(&mut self, id: FunctionId, mut locals: Vec<SketchWord>) -> Explored {
        let function = &self.program.functions[id as usize];
        if function.is_recursive {
            locals = locals.into_iter().map(|word| self.settled(word)).collect::<Explored<_>>()?;
        }
        let (key, effects) = ((id, self.heap.list(&locals)), self.run.effects);
        if let Some(result) = self.calls.get(&key) {
            return result.ok_or(RunEnd::Declined);
        }
        if self.run.depth == MAX_DEPTH {
            return unsupported(format!("`{}` recurses too deep to follow", function.name));
        }
        locals.resize(function.locals.len().max(locals.len()), SketchWord::NOTHING);
        self.run.depth += 1;
        let outcome = self.evaluate(&function.body, &mut locals);
        self.run.depth -= 1;
        let result = match outcome {
            Ok(word) | Err(RunEnd::Return(word)) => Some(word),
            Err(RunEnd::Declined) => None,
            Err(stop) => return Err(stop),
        };
        if self.run.effects == effects {
            self.calls.insert(key, result);
        }
        if self.run.depth == 0 {
            self.run.sketch.name_values(&function.locals, &locals);
        }
        result.ok_or(RunEnd::Declined)
    }

    /// `None` where the engine would go on after a failure.
    pub fn attempt<T>(outcome: Explored<T>) -> Explored<Option<T>> {
        match outcome {
            Err(RunEnd::Declined) => Ok(None),
            other => other.map(Some),
        }
    }

    pub fn spend(&mut self, steps: usize) -> Explored<()> {
        self.steps = self.steps.saturating_add(steps.min(2 * MAX_STEPS as usize) as u64);
        if self.steps > self.run.last_step { unsupported("it computes for too long to follow") } else { Ok(()) }
    }

    fn bind(&mut self, variable: FormulaId, value: FormulaId) -> Explored<()> {
        self.run.bindings.push((variable, value));
        std::mem::take(&mut self.run.assumptions).into_iter().try_for_each(|condition| self.assume(condition))
    }

    /// The values that the assumptions about this variable alone allow, and whether those are all.
    fn values_of(&mut self, variable: FormulaId) -> Possibilities {
        let mut allowed = self.formulas.literal(1, 1);
        for condition in self.run.assumptions.clone() {
            if self.formulas.variables(&[condition]) == [variable] {
                allowed = self.formulas.and(allowed, condition);
            }
        }
        if let Some(known) = self.enumerations.get(&(variable, allowed)) {
            return known.clone();
        }
        let (width, mut circuit) = (self.formulas.width(&variable), Circuit::new(&self.formulas, &[allowed]));
        let mut values = if width <= FEW_BITS { (0..1 << width).collect() } else { circuit.edge_values(width) };
        values.retain(|&value| {
            circuit.run(&[value]);
            circuit.output(0) == 1
        });
        let are_all =
            width <= FEW_BITS || (values.len() <= few_values(width) && self.complete(&mut values, variable, allowed));
        if !are_all && values.len() > few_values(width).max(SAMPLES) {
            let rest = values.split_off(SAMPLES / 2);
            values.extend(rest.iter().step_by(rest.len() / (SAMPLES / 2)));
        }
        self.enumerations.entry((variable, allowed)).or_insert((values.into(), are_all)).clone()
    }

    /// Has the solver add the values that are missing, and says whether it has shown that no more are.
    fn complete(&mut self, values: &mut Vec<u128>, variable: FormulaId, allowed: FormulaId) -> bool {
        let (Some(solver), formulas) = (&mut self.solver, &mut self.formulas) else { return false };
        let (mut other, mut excluded) = (allowed, 0);
        for _ in 0..SAMPLES {
            for &value in &values[excluded..] {
                let value = formulas.literal(value, formulas.width(&variable));
                let is_same = formulas.equal(variable, value);
                let differs = formulas.not(is_same);
                other = formulas.and(other, differs);
            }
            excluded = values.len();
            match solver.solve(formulas, other) {
                Ok(Answer::Never) => return true,
                Ok(Answer::When(model)) => values.push(model.first().map_or(0, |entry| entry.1)),
                _ => break,
            }
        }
        false
    }

    fn all(&mut self, exprs: &[Expr], locals: &mut [SketchWord]) -> Explored<Vec<SketchWord>> {
        exprs.iter().map(|expr| self.evaluate(expr, locals)).collect()
    }

    /// Runs a loop's body, and says whether the loop goes on.
    fn turn(&mut self, body: &Expr, locals: &mut [SketchWord]) -> Explored<bool> {
        match self.evaluate(body, locals) {
            Ok(_) | Err(RunEnd::Continue) => Ok(true),
            Err(RunEnd::Break) => Ok(false),
            Err(stop) => Err(stop),
        }
    }

    fn evaluate(&mut self, expr: &Expr, locals: &mut [SketchWord]) -> Explored {
        self.spend(1)?;
        Ok(match expr {
            Expr::Word(number) => SketchWord::Int(*number),
            Expr::String(id) => self.heap.string(self.program.schema.strings[*id as usize]),
            Expr::OpKind(kind) | Expr::TermKind(kind) => SketchWord::Int((*kind).into()),
            Expr::Local(local) => locals[*local as usize],
            Expr::Set(local, value) => {
                locals[*local as usize] = self.evaluate(value, locals)?;
                SketchWord::NOTHING
            }
            Expr::Sequence(steps) => {
                steps.iter().try_fold(SketchWord::NOTHING, |_, step| self.evaluate(step, locals))?
            }
            Expr::If(parts) => {
                let is_false = self.evaluate(&parts[0], locals)? == SketchWord::NOTHING;
                self.evaluate(&parts[1 + usize::from(is_false)], locals)?
            }
            Expr::While(parts) => {
                // A loop that went on choosing would never end, so what it turns on is settled first.
                let mut read = Vec::new();
                parts[0].walk(&mut |expr| {
                    read.extend(if let Expr::Local(local) = expr { Some(*local as usize) } else { None })
                });
                loop {
                    for &local in &read {
                        locals[local] = self.settled(locals[local])?;
                    }
                    if self.evaluate(&parts[0], locals)? == SketchWord::NOTHING || !self.turn(&parts[1], locals)? {
                        break SketchWord::NOTHING;
                    }
                }
            }
            Expr::Foreach { position, item, list, body } => {
                let list = self.evaluate(list, locals)?;
                for (i, &word) in (0..).zip(self.heap.items(list).iter()) {
                    position.iter().for_each(|&position| locals[position as usize] = SketchWord::Int(i));
                    locals[*item as usize] = word;
                    if !self.turn(body, locals)? {
                        break;
                    }
                }
                SketchWord::NOTHING
            }
            Expr::List(items) => {
                let items = self.all(items, locals)?;
                self.heap.list(&items)
            }
            Expr::Return(value) => return Err(RunEnd::Return(self.evaluate(value, locals)?)),
            Expr::Break => return Err(RunEnd::Break),
            Expr::Continue => return Err(RunEnd::Continue),
            Expr::Fail(_) => return Err(RunEnd::Declined),
            Expr::Call(function, arguments, _) => {
                let arguments = self.all(arguments, locals)?;
                self.call(*function, arguments)?
            }
            Expr::Native(native, arguments) => {
                let arguments = self.all(arguments, locals)?;
                self.native(*native, &arguments)?
            }
            Expr::Extern(id, _) => {
                return unsupported(format!(
                    "it calls the Rust function `{}`",
                    self.program.externs[*id as usize].path
                ));
            }
            Expr::Build(kind, parts, _) => {
                let parts = parts.iter().map(|(role, part)| Ok((*role, self.evaluate(part, locals)?)));
                let parts: Vec<_> = parts.collect::<Explored<_>>()?;
                SketchWord::Op(self.build(*kind, &parts)?)
            }
        })
    }
}
