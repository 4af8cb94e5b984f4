//! Makes a closed program around an op that a rule may match, or around a function of an example.

use fastrand::Rng;
use patternc_execute::{Methods, build_with};
use patternc_ir::symbols::{Symbols, symbol_name};
use patternc_ir::{Body, Module, Op, OpKind, Term, Type, Value, Word};
use patternc_rewrite::library::Rulebook;
use patternc_rewrite::machine::{Items, Machine};
use patternc_schema::plan::{Path, Question, Test};
use patternc_schema::{Arity, UNSET_INT};
use patternc_text::{self as text, PrintOptions};
use rustc_hash::FxHashMap;

use crate::{Bench, Subject};

/// The methods of `ProgramMaker`, in their order.
#[derive(Clone, Copy)]
pub enum Method {
    Frame,
    Counts,
    PassesBefore,
    PassesAfter,
    Begin,
    Types,
    Attributes,
    Value,
    Constant,
    Show,
    Call,
    SmallNumber,
    OptionsLeftAlone,
}

/// What `ProgramMaker` says about all programs.
#[derive(Default)]
pub struct Plan {
    /// A program whose last function has an op to build before.
    frame: String,
    /// How many programs a rule should fire on, how many are made at most, and how many if it fires on none.
    pub programs: usize,
    pub attempts: usize,
    pub patience: usize,
    pub passes_before: Vec<String>,
    pub passes_after: Vec<String>,
    pub options_left_alone: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Op(OpKind, &'a [Test]),
    /// An example, and the position of a function among its ops.
    Function(&'a str, usize),
}

/// All that decides which program is made.
#[derive(Clone, Copy)]
pub struct Recipe<'a> {
    pub source: Source<'a>,
    pub seed: u64,
    /// How large its shapes may be, from 0 up.
    pub size: usize,
    /// How often the op is in it. Where that is made from its declaration, the copies differ only in their operands.
    pub copies: usize,
}

pub type Made<T> = Result<T, String>;

pub struct Maker<'a, 'c> {
    pub bench: &'a Bench<'a>,
    pub machine: &'a mut Machine<'c>,
    pub random: Rng,
    /// The random state of the `.pdl` side.
    pub dice: Word,
    /// The types to choose among, and those that have been chosen.
    pub types: Vec<Type>,
    pub chosen: Vec<Type>,
    /// The values of a user's types, which are looked at in the end.
    pub opaque: Vec<Value>,
    /// The user's ops that work on those in this program. Leaving some out shows which ones a difference needs.
    pub own_users: Vec<OpKind>,
    /// How many of the user's ops are being made or read through one another.
    pub depth: usize,
    tests: &'a [Test],
    values: FxHashMap<Path, Value>,
}

impl Plan {
    pub fn new(rulebook: &std::sync::Arc<Rulebook>, harness: &Methods) -> Self {
        let context = text::new_context(rulebook.clone());
        let mut machine = Machine::new(&context, rulebook);
        let mut ask = |method: Method| {
            let word = harness
                .sole(method as usize)
                .and_then(|(library, function)| machine.call(library, function, &[0]).ok());
            word.map_or(Vec::new(), |list| machine.items(Items(list)).to_vec())
        };
        let string = |word| String::from_utf8_lossy(context.text(Term::from_word(word))).into_owned();
        let counts = ask(Method::Counts);
        let [programs, attempts, patience] = [0, 1, 2].map(|i| counts.get(i).map_or(0, |&count| count as usize));
        let [frame, passes_before, passes_after, options_left_alone]: [Vec<String>; 4] =
            [Method::Frame, Method::PassesBefore, Method::PassesAfter, Method::OptionsLeftAlone]
                .map(|it| ask(it).into_iter().map(string).collect());
        Self { frame: frame.join("\n"), programs, attempts, patience, passes_before, passes_after, options_left_alone }
    }
}

fn top_ops(body: &Body) -> Vec<Op> {
    body.ops(body.entry(body.regions(body.first_op(Body::TOP))[0])).collect()
}

fn has_body(body: &Body, op: Op) -> bool {
    body.regions(op).first().is_some_and(|&region| body.entry(region).is_some())
}

impl<'a> Bench<'a> {
    pub fn read(&self, source: &str) -> Made<Module> {
        text::read(self.trial.rulebook.clone(), source.as_bytes(), 0..source.len()).map_err(|fault| fault.message)
    }

    /// The kinds of op that a rule starts from.
    pub fn roots(&self, subject: &Subject) -> Vec<OpKind> {
        let libraries = &self.trial.rulebook.libraries;
        let own = &libraries[libraries.len() - 1];
        if let Some(test) = subject.tests.iter().find(|test| test.question == Question::Op(Vec::new())) {
            return vec![own.op_kinds[test.answer as usize]];
        }
        let schema = own.library.schema;
        let mut rules = schema.passes[subject.pass as usize].open_rules.iter();
        let open = rules.find(|rule| schema.candidates[rule.candidate as usize].rule == subject.name);
        let mut kinds: Vec<OpKind> = match open.and_then(|rule| rule.interface) {
            Some(key) => libraries.iter().flat_map(|it| it.implementers(key.as_bytes())).map(|it| it.0).collect(),
            None => (0..self.trial.rulebook.registry.op_count() as u32)
                .map(OpKind)
                .filter(|&it| self.samples.has(it))
                .collect(),
        };
        kinds.sort_by_key(|kind| kind.0);
        kinds.dedup();
        Rng::with_seed(0).shuffle(&mut kinds);
        kinds
    }

    /// The functions of the examples that may hold such an op.
    pub fn example_functions(&self, roots: &[OpKind]) -> Vec<Source<'a>> {
        let mut found = Vec::new();
        for &example in self.trial.examples {
            let Ok(mut module) = self.read(example) else { continue };
            module.join_units();
            let body = &module.root;
            for (position, op) in top_ops(body).into_iter().enumerate().filter(|entry| has_body(body, entry.1)) {
                let mut inner = Vec::new();
                body.collect_nested(op, &mut inner);
                if roots.len() != 1
                    || inner.iter().any(|&op| body.kind(op) == roots[0])
                    || body.kind(body.parent(op)) == roots[0]
                {
                    found.push(Source::Function(example, position));
                }
            }
        }
        found
    }

    /// The text of a valid program.
    pub fn generate(&self, recipe: Recipe) -> Made<String> {
        let (before, tests) = match recipe.source {
            Source::Op(_, tests) => ("", tests),
            Source::Function(example, _) => (example, &[][..]),
        };
        let whole = format!("{before}\n{}", self.plan.frame);
        let mut module = self.read(&whole)?;
        module.join_units();
        let symbols = Symbols::take(&mut module).map_err(|fault| fault.message)?;
        let mut machine = Machine::new(&module.context, self.trial.rulebook);
        let work = |machine: &mut Machine| {
            let (types, chosen, opaque, values) = Default::default();
            let mut random = Rng::with_seed(recipe.seed);
            let own_users = self.own_ops.iter().copied().filter(|_| random.usize(..3) > 0).collect();
            Maker { bench: self, machine, random, dice: 0, types, chosen, opaque, own_users, depth: 0, tests, values }
                .program(recipe)
        };
        machine.work_on(&mut module.root, &symbols, None, work).0?;
        drop(machine);
        text::drop_unused_aliases(&mut module);
        let mut printed = Vec::new();
        text::print(&module, PrintOptions::default(), &text::Source::new(whole.as_bytes()), &mut printed)
            .map_err(|it| it.to_string())?;
        let printed = String::from_utf8_lossy(&printed).into_owned();
        let valid = patternc_rewrite::verify::verify(self.trial.rulebook, &mut module);
        valid.map(|()| printed).map_err(|fault| fault.message)
    }
}

impl Maker<'_, '_> {
    fn program(&mut self, Recipe { source, size, copies, .. }: Recipe) -> Made<()> {
        let (context, body) = (self.machine.context, &self.machine.ir.body);
        let ops = top_ops(body);
        let (&main, others) = ops.split_last().ok_or("the frame is empty")?;
        let anchor = body.first_op(body.entry(body.regions(main)[0]));
        self.machine.begin();
        let seed = self.random.u32(..1 << 30);
        self.dice = self.invoke(Method::Begin, anchor, &[0, seed.into(), size as Word])?;
        match source {
            Source::Op(kind, _) => {
                self.gather_types(anchor)?;
                let random = self.random.clone();
                for _ in 0..copies {
                    (self.random, self.chosen, self.values) = (random.clone(), Vec::new(), FxHashMap::default());
                    let op = self.op_at(kind, &Vec::new(), anchor)?;
                    let shown: Vec<Value> =
                        self.machine.ir.body.results(op).chain(std::mem::take(&mut self.opaque)).collect();
                    shown.into_iter().try_for_each(|value| self.show(value, anchor))?;
                }
            }
            Source::Function(example, position) => {
                let function = *others.get(position).ok_or("it is inside a module")?;
                // A rule that fires in a function that is never run has not been tested.
                for &other in others.iter().filter(|&&other| other != function) {
                    let name = format!("@{}", context.show(symbol_name(context, &self.machine.ir.body, other)));
                    let mut mentions = example
                        .split(&name)
                        .skip(1)
                        .filter(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'));
                    if mentions.nth(1).is_none() {
                        self.machine.ir.body.unlink_op(other);
                    }
                }
                self.ask(Method::Call, anchor, &[function.word()])?;
            }
        }
        self.machine.ir.body.unlink_op(anchor);
        Ok(())
    }

    fn invoke(&mut self, method: Method, place: Op, arguments: &[Word]) -> Made<Word> {
        let function = self.bench.harness.sole(method as usize).ok_or("`ProgramMaker` lacks a method")?;
        build_with(self.machine, function, place, arguments)
    }

    /// Calls a method that takes the dice first, and builds before `place`.
    pub fn ask(&mut self, method: Method, place: Op, arguments: &[Word]) -> Made<Word> {
        self.invoke(method, place, &[&[0, self.dice], arguments].concat())
    }

    fn test(&self, question: Question) -> Option<i64> {
        self.tests.iter().find(|test| test.question == question).map(|test| test.answer)
    }

    /// The value, if it has been made, that the pattern wants to be the one at this path too.
    fn twin(&self, path: &Path) -> Option<Value> {
        self.tests.iter().find_map(|test| match &test.question {
            Question::Same(a, b) if a == path => self.values.get(b).copied(),
            Question::Same(a, b) if b == path => self.values.get(a).copied(),
            _ => None,
        })
    }

    /// Makes the op that the pattern has at a path, after those that define its operands.
    fn op_at(&mut self, kind: OpKind, path: &Path, place: Op) -> Made<Op> {
        let def = self.machine.context.op_def(kind).ok_or("the op is not declared")?;
        let own = &self.machine.libraries[self.machine.libraries.len() - 1];
        let paths: Vec<Path> = (0..def.operands.len() as u8).map(|group| [path, &[group][..]].concat()).collect();
        let mut given = Vec::new();
        for path in &paths {
            given.push(match (self.twin(path), self.test(Question::Op(path.clone()))) {
                (None, Some(inner)) => {
                    let op = self.op_at(own.op_kinds[inner as usize], path, place)?;
                    self.machine.ir.body.results(op).next()
                }
                (twin, _) => twin,
            });
            self.values.extend(given[given.len() - 1].map(|value| (path.clone(), value)));
        }
        let op = match self.bench.samples.get(kind, 0) {
            Some(sample) => {
                let first = given.iter().flatten().next().map_or(0, |value| value.word());
                Op::from_word(build_with(self.machine, sample, place, &[0, self.dice, first])?)
            }
            None => self.declared_op(kind, &given, None, place)?,
        };
        if self.machine.ir.body.kind(op) != kind {
            return Ok(op);
        }
        for (group, path) in
            paths.into_iter().enumerate().filter(|entry| def.operands[entry.0].arity != Arity::Variadic)
        {
            let range = self.machine.ir.body.part_range(op, def, patternc_schema::Part::OperandType(group as u8));
            let Some(&old) = self.machine.ir.body.operands(op)[range.clone()].first() else { continue };
            let ty = self.machine.ir.body.type_of(old);
            let new = match self.test(Question::Constant(path.clone())) {
                // Any constant will do, and one that a sample has chosen suits its op.
                Some(UNSET_INT) if self.machine.constant_attribute(old).is_some() => old,
                Some(number) => Value::from_word(self.ask(Method::Constant, op, &[ty.word(), number as Word])?),
                None => given[group]
                    .or(self.twin(&path))
                    .filter(|&it| self.machine.ir.body.type_of(it) == ty)
                    .unwrap_or(old),
            };
            self.machine.ir.body.operands_mut(op)[range.start] = new;
            self.values.insert(path, new);
        }
        Ok(op)
    }
}
