//! Runs the typed program on words that are only partly known, with every call inlined.
//!
//! At a condition that is not known there are two ways on. *Merging* takes both branches and keeps what they agree on,
//! so it sees all of a rule in one run. *Forking* takes one, and [`search`] runs again for the other, so it is exact.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::symbols::Operation::{self, Call};
use super::symbols::{BLANK, Contradiction, FALSE, Fact, Symbol, SymbolGraph, SymbolId};
use patternc_schema::diagnostic::Diagnostic;
use patternc_schema::natives::Native;
use patternc_schema::program::{Expr, Function, Local, Program};
use patternc_schema::source::{Sources, Span};
use patternc_schema::{FunctionId, PassDef};

/// The most work that one run does, and that all the runs of a search do.
const MAX_STEPS: usize = 300_000;
const MAX_SEARCH_STEPS: usize = 300_000;
const MAX_CHOICES: usize = 400;
/// A result that took less work is found anew, with all that has been learnt since.
const WORTH_REMEMBERING: usize = 400;
const MAX_CALL_DEPTH: usize = 100;
/// A loop on known words is followed for this many turns, and then summed up as any other.
const MAX_TURNS: usize = 64;

pub enum Interruption {
    /// The rule declines, for this reason.
    Fail(SymbolId),
    /// The function's result is in its frame.
    Return,
    /// No input leads here.
    Impossible,
    /// The run took too long, and shows nothing.
    Exhausted,
}

pub type Flow<T = SymbolId> = Result<T, Interruption>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Merging,
    Forking,
    /// Forks only in declarations. Whatever else a rule asks of the input, and is not known, is not so.
    Plainest,
}

/// The rules of one pass.
#[derive(Clone, Copy)]
pub struct PassRules<'p> {
    pub program: &'p Program,
    pub sources: &'p Sources,
    pub pass: &'p PassDef,
}

pub struct SymbolicMachine<'p> {
    pub setting: PassRules<'p>,
    pub symbols: SymbolGraph<'p>,
    pub mode: Mode,
    /// Something was taken for granted that may hold for no input, or a step that may fail was passed over.
    pub is_in_doubt: bool,
    /// Whether an op's declaration is running, not a rule.
    pub is_declaring: bool,
    pub has_counted_uses: bool,
    /// Whether the last condition that had to hold could have, and a fork made it false.
    pub has_just_forked: bool,
    /// Whether to go on past an op that cannot be built, to find further faults.
    pub goes_on: bool,
    /// Whether `keep` and the places of building are taken to succeed.
    pub follows_keep: bool,
    pub regions: Regions,
    /// The steps that cannot succeed if they are reached.
    pub faults: Vec<Diagnostic>,
    /// The op whose declaration ruled out the last condition that had to hold.
    pub conflict: Option<u32>,
    /// The op that the rule runs on, and what the rule replaced its results by.
    pub root: SymbolId,
    pub replacement: Option<SymbolId>,
    /// Where the rule is, then each call that is open.
    pub calls: Vec<(FunctionId, Span)>,
    pub gathered: Vec<Gathered>,
    /// The lists of unknown length that loops are going through.
    open_lists: Vec<SymbolId>,
    /// How many merging branches and loops are open.
    unsure_depth: usize,
    /// How many were when each of `calls` began.
    call_depths: Vec<usize>,
    /// What costly functions of types and numbers gave.
    results: FxHashMap<(Option<FunctionId>, Vec<SymbolId>), Remembered>,
    frame: SymbolicFrame,
    /// For each fork so far, whether to take its second branch.
    choices: Vec<bool>,
    forks: usize,
}

/// A part of a list that is being gathered.
#[derive(Clone, Copy, PartialEq)]
pub enum Gathered {
    Item(SymbolId),
    /// All the items of this list.
    All(SymbolId),
    Unknown,
}

/// A result, which holds for as long as the facts that it was found under do.
struct Remembered {
    result: SymbolId,
    mark: usize,
    version: Option<usize>,
}

#[derive(Default)]
pub struct Regions {
    /// Each region that was moved on some way through the rule.
    pub moved: Vec<SymbolId>,
    /// Those that the rule gives new blocks, after which they can be used again.
    pub refilled: Vec<SymbolId>,
    /// The ops that stand for other symbols.
    pub headers: Vec<SymbolId>,
}

#[derive(Default)]
struct SymbolicFrame {
    locals: Vec<SymbolId>,
    mark: usize,
    /// Each result that the function may give, and what is known then.
    exits: Vec<(SymbolId, Vec<Fact>)>,
}

/// Runs `visit` once for each way through its forks, until it breaks. Gives `None` if there are too many to tell.
pub fn search<'p, T>(
    setting: PassRules<'p>,
    mut visit: impl FnMut(&mut SymbolicMachine<'p>) -> Flow<ControlFlow<T>>,
) -> Option<ControlFlow<T>> {
    let (mut choices, mut steps) = (Vec::new(), 0);
    while steps < MAX_SEARCH_STEPS {
        let mut machine = SymbolicMachine { choices, ..SymbolicMachine::new(setting, Mode::Forking) };
        match visit(&mut machine) {
            Ok(ControlFlow::Break(found)) => return Some(ControlFlow::Break(found)),
            Err(Interruption::Exhausted) => return None,
            _ => (choices, steps) = (machine.choices, steps + machine.symbols.work + 50),
        }
        let Some(last) = choices.iter().rposition(|is_second| !is_second) else {
            return Some(ControlFlow::Continue(()));
        };
        choices.truncate(last);
        choices.push(true);
    }
    None
}

/// Whether a loop's body has a `break` or a `continue` of its own.
fn has_jump(expr: &Expr) -> bool {
    let mut found = matches!(expr, Expr::Break | Expr::Continue);
    if !matches!(expr, Expr::While(_) | Expr::Foreach { .. }) {
        expr.for_each_inner(|inner| found = found || has_jump(inner));
    }
    found
}

impl PassRules<'_> {
    /// Whether a place is in a file that is being checked, not in a built-in one.
    pub fn is_own(&self, span: Span) -> bool {
        !self.sources.file(span).is_builtin
    }
}

impl<'p> SymbolicMachine<'p> {
    pub fn new(setting: PassRules<'p>, mode: Mode) -> Self {
        Self {
            setting,
            symbols: SymbolGraph::new(setting.program),
            mode,
            is_in_doubt: false,
            is_declaring: false,
            has_counted_uses: false,
            has_just_forked: false,
            goes_on: false,
            follows_keep: false,
            regions: Regions::default(),
            faults: Vec::new(),
            conflict: None,
            root: super::symbols::ROOT,
            replacement: None,
            calls: Vec::new(),
            gathered: Vec::new(),
            open_lists: Vec::new(),
            unsure_depth: 0,
            call_depths: Vec::new(),
            results: FxHashMap::default(),
            frame: SymbolicFrame::default(),
            choices: Vec::new(),
            forks: 0,
        }
    }

    pub fn call(&mut self, function: FunctionId, arguments: &[SymbolId], span: Span) -> Flow {
        let Function { body, memo, name, span: place, .. } = &self.setting.program.functions[function as usize];
        let run = |machine: &mut Self| machine.run(function, arguments, span, std::slice::from_ref(body));
        if memo.is_some() && self.mode == Mode::Merging {
            return self.remembered(Some(function), arguments, run);
        }
        let result = run(self)?;
        if name == "splice" && !self.setting.is_own(*place) {
            self.note_moved(arguments[0]);
        }
        Ok(result)
    }

    /// Runs a function whose result depends on its arguments alone, or with `None` the type converter.
    pub fn remembered(
        &mut self,
        function: Option<FunctionId>,
        arguments: &[SymbolId],
        run: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let key = (function, arguments.iter().map(|&word| self.symbols.resolve(word)).collect());
        if let Some(known) = self.results.get(&key).filter(|known| self.symbols.version(known.mark) == known.version) {
            return Ok(known.result);
        }
        let (mark, start) = (self.symbols.mark(), self.symbols.work);
        let result = run(self)?;
        if self.symbols.work - start > WORTH_REMEMBERING {
            self.results.insert(key, Remembered { result, mark, version: self.symbols.version(mark) });
        }
        Ok(result)
    }

    /// Runs some steps of a function in a frame of that function.
    pub fn run(&mut self, id: FunctionId, arguments: &[SymbolId], span: Span, steps: &'p [Expr]) -> Flow {
        let function = &self.setting.program.functions[id as usize];
        // Recursion is only followed while known words steer it.
        let outer_call = self.calls.iter().rposition(|call| call.0 == id);
        let may_not_end = outer_call.is_some_and(|outer| {
            self.unsure_depth > self.call_depths[outer] || arguments.iter().all(|&word| self.symbols.is_open(word))
        });
        if function.is_faulty || may_not_end || self.calls.len() > MAX_CALL_DEPTH {
            return Ok(self.doubtful());
        }
        let mut locals = arguments.to_vec();
        locals.resize(function.locals.len(), BLANK);
        let outer =
            std::mem::replace(&mut self.frame, SymbolicFrame { locals, mark: self.symbols.mark(), exits: Vec::new() });
        let (gathered, depth) = (self.gathered.len(), self.unsure_depth);
        self.calls.push((id, span));
        self.call_depths.push(depth);
        let end = self.sequence(steps);
        self.calls.pop();
        self.call_depths.pop();
        self.gathered.truncate(gathered);
        self.unsure_depth = depth;
        let SymbolicFrame { mark, mut exits, .. } = std::mem::replace(&mut self.frame, outer);
        match end {
            Ok(result) if !exits.is_empty() => exits.push((result, self.symbols.facts_since(mark))),
            Err(Interruption::Exhausted) => return end,
            _ => {}
        }
        let Some((mut result, mut facts)) = exits.pop() else { return end };
        let shared = |other: &[Fact]| other.iter().zip(&facts).take_while(|(a, b)| a == b).count();
        facts.truncate(exits.iter().map(|exit| shared(&exit.1)).min().unwrap_or(facts.len()));
        self.symbols.restore(mark, &facts);
        for (other, _) in exits {
            let which = self.symbols.unknown();
            result = self.symbols.either(which, other, result);
        }
        Ok(result)
    }

    /// Whether a condition holds. Only merging may leave that open.
    pub fn decide(&mut self, condition: SymbolId) -> Flow<Option<bool>> {
        if self.mode == Mode::Merging || !self.symbols.is_open(condition) {
            return Ok(self.symbols.truth(condition));
        }
        if let Some(parts) = self.symbols.open(condition, Operation::Choose) {
            let side = if self.decide(parts[0])? == Some(true) { parts[1] } else { parts[2] };
            return self.decide(side);
        }
        self.is_in_doubt |= !self.is_declaring && !self.symbols.only_reads(condition);
        let mark = self.symbols.mark();
        let [if_true, if_false] = [true, false].map(|truth| {
            let outcome = self.symbols.assume(condition, truth);
            self.symbols.restore(mark, &[]);
            outcome
        });
        let truth = match (if_true, if_false) {
            (Err(Contradiction(cause)), _) => {
                self.conflict = cause;
                false
            }
            (_, Err(_)) => true,
            _ if self.mode == Mode::Plainest && !self.is_declaring => false,
            _ => !self.fork()?,
        };
        self.assume(condition, truth)?;
        Ok(Some(truth))
    }

    /// Whether a condition can hold. From here on, if so, it does.
    pub fn can_hold(&mut self, condition: SymbolId) -> Flow<bool> {
        let (forks, is_equation) = (self.forks, self.symbols.open(condition, Call(Native::Equal)).is_some());
        self.conflict = None;
        if let Some(truth) = self.decide(condition)? {
            self.has_just_forked = is_equation && !truth && self.forks > forks;
            return Ok(truth);
        }
        let mark = self.symbols.mark();
        if let Err(Contradiction(cause)) = self.symbols.assume(condition, true) {
            self.symbols.restore(mark, &[]);
            self.conflict = cause;
            return Ok(false);
        }
        self.declare_discovered().map(|()| true)
    }

    pub fn assume(&mut self, condition: SymbolId, truth: bool) -> Flow<()> {
        self.symbols.assume(condition, truth).map_err(|_| Interruption::Impossible)?;
        self.declare_discovered()
    }

    /// Runs `body` in another mode.
    pub fn in_mode<T>(&mut self, mode: Mode, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.mode, mode);
        let result = body(self);
        self.mode = outer;
        result
    }

    /// The outcome of a step that is not followed.
    pub fn doubtful(&mut self) -> SymbolId {
        self.is_in_doubt |= !self.is_declaring;
        self.symbols.unknown()
    }

    pub fn fail(&mut self, reason: &str) -> Interruption {
        Interruption::Fail(self.symbols.add(Symbol::Text(reason.as_bytes().into())))
    }

    fn fork(&mut self) -> Flow<bool> {
        if self.forks == MAX_CHOICES {
            return Err(Interruption::Exhausted);
        }
        self.forks += 1;
        self.choices.resize(self.choices.len().max(self.forks), false);
        Ok(self.choices[self.forks - 1])
    }

    fn sequence(&mut self, steps: &'p [Expr]) -> Flow {
        steps.iter().try_fold(FALSE, |_, step| self.eval(step))
    }

    fn all(&mut self, exprs: &'p [Expr]) -> Flow<Vec<SymbolId>> {
        exprs.iter().map(|expr| self.eval(expr)).collect()
    }

    fn eval(&mut self, expr: &'p Expr) -> Flow {
        self.symbols.work += 1;
        if self.symbols.work > MAX_STEPS {
            return Err(Interruption::Exhausted);
        }
        Ok(match expr {
            Expr::Word(word) => self.symbols.word(*word),
            Expr::OpKind(index) | Expr::TermKind(index) => self.symbols.word((*index).into()),
            Expr::String(index) => self.symbols.add(Symbol::Text(self.symbols.schema.strings[*index as usize].into())),
            Expr::Local(local) => self.frame.locals[*local as usize],
            Expr::Set(local, value) => {
                self.frame.locals[*local as usize] = self.eval(value)?;
                FALSE
            }
            Expr::Sequence(steps) => self.sequence(steps)?,
            Expr::If(parts) => {
                let condition = self.eval(&parts[0])?;
                match self.decide(condition)? {
                    Some(truth) => self.eval(&parts[if truth { 1 } else { 2 }])?,
                    None => self.merge(condition, &parts[1], &parts[2])?,
                }
            }
            Expr::While(parts) if has_jump(&parts[1]) => self.loop_with_jumps(expr, &parts[1], &parts[0])?,
            Expr::Foreach { list, body, .. } if has_jump(body) => self.loop_with_jumps(expr, body, list)?,
            Expr::Break | Expr::Continue => return Err(Interruption::Impossible),
            Expr::While(parts) => self.while_loop(&parts[0], &parts[1])?,
            Expr::Foreach { position, item, list, body } => {
                let list = self.eval(list)?;
                self.foreach(list, *position, *item, body)?
            }
            Expr::List(items) => {
                let items = self.all(items)?;
                self.symbols.list(items)
            }
            Expr::Return(result) => {
                let result = self.eval(result)?;
                self.frame.exits.push((result, self.symbols.facts_since(self.frame.mark)));
                return Err(Interruption::Return);
            }
            Expr::Fail(reason) => return Err(Interruption::Fail(self.eval(reason)?)),
            Expr::Call(function, arguments, span) => {
                let arguments = self.all(arguments)?;
                self.call(*function, &arguments, *span)?
            }
            Expr::Native(native, arguments) => {
                let arguments = self.all(arguments)?;
                self.native(*native, &arguments)?
            }
            Expr::Extern(_, arguments) => self.all(arguments).map(|_| self.doubtful())?,
            Expr::Build(op, parts, span) => {
                let parts = parts.iter().map(|(role, part)| Ok((*role, self.eval(part)?))).collect::<Flow<Vec<_>>>()?;
                self.build(*op, &parts, *span)?
            }
        })
    }

    fn merge(&mut self, condition: SymbolId, then: &'p Expr, otherwise: &'p Expr) -> Flow {
        let (mark, locals, gathered) = (self.symbols.mark(), self.frame.locals.clone(), self.gathered.clone());
        self.unsure_depth += 1;
        let first = self.assume(condition, true).and_then(|()| self.eval(then));
        let facts = self.symbols.facts_since(mark);
        let locals = std::mem::replace(&mut self.frame.locals, locals);
        let gathered = std::mem::replace(&mut self.gathered, gathered);
        self.symbols.restore(mark, &[]);
        let second = self.assume(condition, false).and_then(|()| self.eval(otherwise));
        // What follows a branch that returned is as unsure as a branch. The end of the function sets that right.
        self.unsure_depth -= usize::from(![&first, &second].iter().any(|end| matches!(end, Err(Interruption::Return))));
        match (first, second) {
            (Err(Interruption::Exhausted), _) | (_, Err(Interruption::Exhausted)) => Err(Interruption::Exhausted),
            (Ok(a), Ok(b)) => {
                self.symbols.restore(mark, &[]);
                for (local, first) in self.frame.locals.iter_mut().zip(locals) {
                    *local = self.symbols.either(condition, first, *local);
                }
                if gathered != self.gathered {
                    self.gathered.truncate(gathered.iter().zip(&self.gathered).take_while(|(a, b)| a == b).count());
                    self.gathered.push(Gathered::Unknown);
                }
                Ok(self.symbols.either(condition, a, b))
            }
            (first @ Ok(_), Err(_)) | (first, Err(Interruption::Impossible)) => {
                self.symbols.restore(mark, &facts);
                (self.frame.locals, self.gathered) = (locals, gathered);
                first
            }
            (Err(_), second) => second,
        }
    }

    /// Looks at one turn of a loop that has `break` or `continue`, and knows nothing of what the loop assigns.
    fn loop_with_jumps(&mut self, whole: &'p Expr, body: &'p Expr, head: &'p Expr) -> Flow {
        let forget = |machine: &mut Self| {
            whole.walk(&mut |expr| match *expr {
                Expr::Set(local, _) => machine.frame.locals[local as usize] = machine.symbols.unknown(),
                Expr::Foreach { position, item, .. } => {
                    for local in position.into_iter().chain([item]) {
                        machine.frame.locals[local as usize] = machine.symbols.unknown();
                    }
                }
                _ => {}
            })
        };
        forget(self);
        self.any_turn(&mut |machine| machine.eval(head).and_then(|_| machine.eval(body)))?;
        forget(self);
        Ok(FALSE)
    }

    fn while_loop(&mut self, condition: &'p Expr, body: &'p Expr) -> Flow {
        for _ in 0..MAX_TURNS {
            let holds = self.eval(condition)?;
            match self.symbols.truth(holds) {
                Some(true) => _ = self.eval(body)?,
                Some(false) => return Ok(FALSE),
                None => break,
            }
        }
        self.any_turn(&mut |machine| {
            let holds = machine.eval(condition)?;
            machine.assume(holds, true)?;
            machine.eval(body)
        })
    }

    fn foreach(&mut self, list: SymbolId, position: Option<Local>, item: Local, body: &'p Expr) -> Flow {
        let turn = |machine: &mut Self, place: SymbolId, word: SymbolId| {
            position.into_iter().for_each(|local| machine.frame.locals[local as usize] = place);
            machine.frame.locals[item as usize] = word;
            machine.eval(body)
        };
        if let Some(items) = self.symbols.items(list) {
            for (place, &word) in (0..).zip(items.iter()) {
                let place = self.symbols.word(place);
                turn(self, place, word)?;
            }
            return Ok(FALSE);
        }
        // All loops over one list share a cursor, so that what one of them made of an item is found by the next.
        let source = self.symbols.open(list, Operation::Each).map_or(self.symbols.resolve(list), |each| each[0]);
        let is_nested = self.open_lists.contains(&source);
        let place = if is_nested { self.symbols.unknown() } else { self.symbols.apply(Operation::Cursor, &[source]) };
        let (word, start) = (self.symbols.apply(Call(Native::Item), &[list, place]), self.gathered.len());
        self.open_lists.push(source);
        let mut made = None;
        let end = self.any_turn(&mut |machine| {
            made = None;
            turn(machine, place, word)?;
            if let [Gathered::Item(only)] = machine.gathered[start..] {
                made = Some(only).filter(|_| !is_nested);
            }
            Ok(FALSE)
        });
        self.open_lists.pop();
        if let (Some(made), Ok(_)) = (made, &end) {
            self.gathered[start] = Gathered::All(self.symbols.apply(Operation::Each, &[source, made]));
        }
        end
    }

    /// Sums up a loop that turns any number of times: what a turn changes is forgotten, until one changes no more.
    fn any_turn(&mut self, turn: &mut dyn FnMut(&mut Self) -> Flow) -> Flow {
        self.doubtful();
        let (mark, start, faults, exits) =
            (self.symbols.mark(), self.gathered.len(), self.faults.len(), self.frame.exits.len());
        let (mut forgotten, depth) = (Vec::new(), self.unsure_depth);
        loop {
            let before = self.frame.locals.clone();
            self.unsure_depth = depth + 1;
            let moved = self.regions.moved.len();
            let end = self.in_mode(Mode::Merging, &mut *turn);
            if end.is_ok() {
                self.check_moves_in_loop(moved);
            }
            self.unsure_depth = depth + usize::from(self.frame.exits.len() > exits);
            self.symbols.restore(mark, &[]);
            let has_gathered = self.gathered.drain(start..).count() > 0;
            let (after, count) = (std::mem::replace(&mut self.frame.locals, before), forgotten.len());
            match end {
                Err(Interruption::Exhausted) => return end,
                Err(_) => return Ok(FALSE),
                Ok(_) => {}
            }
            for (local, after) in self.frame.locals.iter_mut().zip(after).filter(|pair| *pair.0 != BLANK) {
                *local = self.symbols.merged(*local, after, &mut |symbols, old, _| {
                    if !forgotten.contains(&old) {
                        forgotten.push(symbols.unknown());
                        return forgotten[forgotten.len() - 1];
                    }
                    old
                });
            }
            if forgotten.len() == count {
                self.gathered.extend(has_gathered.then_some(Gathered::Unknown));
                return Ok(FALSE);
            }
            self.faults.truncate(faults);
            self.frame.exits.truncate(exits);
        }
    }
}
