//! Runs a typed program that was loaded at run time. Each function becomes a tree of closures when it is first called.

use std::sync::Arc;

use patternc_ir::registry::LibraryId;
use patternc_ir::{Op, Str, Value, Word};
use patternc_schema::FunctionId;
use patternc_schema::image::Image;
use patternc_schema::natives::Native;
use patternc_schema::packed::Cells;
use patternc_schema::plan::{Node, Path, Question};
use patternc_schema::program::{Expr, Function, Memo, Program, Role};
use smallvec::SmallVec;

use crate::machine::family::{Family, InFamily, find_function, find_plan};
use crate::machine::library::{self, Interpret, Library};
use crate::machine::{FromWord, IntoWord, Items, Machine, Outcome, Stop};
use crate::natives;

pub struct Interpreter {
    source: CodeSource,
    functions: Cells<CallTarget>,
}

enum CodeSource {
    Program(Box<Program>),
    Builtin { image: &'static Image, families: &'static [&'static Family], plans: Cells<Plan>, trees: Cells<Node> },
}

/// A built-in pass's compiled decision tree, and the candidate that each of its numbers stands for.
type Plan = Option<(InFamily, Vec<u32>)>;

/// What a call of a function runs.
enum CallTarget {
    Compiled(InFamily),
    /// A function of the built-in library.
    Imported(FunctionId),
    Interpreted(Box<Interpreted>),
}

struct Interpreted {
    name: String,
    locals: usize,
    memo: Option<Memo>,
    steps: Option<u32>,
    body: Prepared,
}

/// A function's call: where its locals begin on the machine's stack, and the interpreter for the calls that it makes.
#[derive(Clone, Copy)]
struct CallFrame<'a> {
    base: usize,
    interpreter: &'a Interpreter,
}

enum Exit {
    Stop,
    Return(Word),
    Break,
    Continue,
}

impl From<Stop> for Exit {
    fn from(Stop: Stop) -> Self {
        Self::Stop
    }
}

type Closure = Box<dyn Fn(&mut Machine, CallFrame) -> Result<Word, Exit> + Send + Sync>;

/// Most arguments are locals and numbers, which need no call.
enum Prepared {
    Word(Word),
    Local(usize),
    Closure(Closure),
}

impl Prepared {
    /// Runs a loop's body, and says whether the loop goes on.
    #[inline]
    fn turn(&self, machine: &mut Machine, frame: CallFrame) -> Result<bool, Exit> {
        match self.run(machine, frame) {
            Ok(_) | Err(Exit::Continue) => Ok(true),
            Err(Exit::Break) => Ok(false),
            Err(exit) => Err(exit),
        }
    }

    #[inline]
    fn run(&self, machine: &mut Machine, frame: CallFrame) -> Result<Word, Exit> {
        match self {
            Self::Word(word) => Ok(*word),
            Self::Local(local) => Ok(machine.evaluator.stack[frame.base + local]),
            Self::Closure(closure) => closure(machine, frame),
        }
    }
}

fn closure(run: impl Fn(&mut Machine, CallFrame) -> Result<Word, Exit> + Send + Sync + 'static) -> Prepared {
    Prepared::Closure(Box::new(run))
}

impl Library {
    /// A library that interprets the program.
    pub fn loaded(program: Program) -> Self {
        Self { schema: program.schema, code: library::LibraryCode::Loaded(Arc::new(Interpreter::new(program))) }
    }

    /// The built-in library. What none of the families has compiled is interpreted.
    pub fn builtin(image: &'static Image, families: &'static [&'static Family]) -> Self {
        Self {
            schema: image.schema,
            code: library::LibraryCode::Loaded(Arc::new(Interpreter::builtin(image, families))),
        }
    }
}

impl Interpret for Interpreter {
    fn as_builtin(&self) -> Option<(&'static Image, &'static [&'static Family])> {
        if let CodeSource::Builtin { image, families, .. } = self.source { Some((image, families)) } else { None }
    }

    fn plan(&self, pass: u32) -> &Node {
        match &self.source {
            CodeSource::Program(program) => &program.plans[pass as usize],
            CodeSource::Builtin { image, trees, .. } => {
                trees.get_or_init(pass as usize, || image.plans.get(pass as usize))
            }
        }
    }

    #[inline]
    fn call(&self, machine: &mut Machine, id: FunctionId, arguments: &[Word]) -> Outcome {
        match *self.functions.get_or_init(id as usize, || self.callee(id as usize)) {
            CallTarget::Compiled(found @ InFamily { family, index }) => {
                machine.libraries[0].families.note(id, found);
                machine.in_family(family, |machine, family| (family.call)(machine, index, arguments))
            }
            CallTarget::Imported(function) => machine.call(LibraryId::BUILTIN, function, arguments),
            CallTarget::Interpreted(ref function) => self.interpret(machine, id, function, arguments),
        }
    }

    #[inline]
    fn select(&self, machine: &mut Machine, pass: u32, root: Op, candidates: &mut Vec<u32>) {
        if let CodeSource::Builtin { image, families, plans, .. } = &self.source
            && let &Some((InFamily { family, index }, ref meant)) = plans.get_or_init(pass as usize, || {
                let plan = image.plan_keys.get(pass as usize);
                Some((find_plan(families, plan.key)?, plan.candidates))
            })
        {
            let start = candidates.len();
            machine.in_family(family, |machine, family| (family.select)(machine, index, root, candidates));
            return candidates[start..].iter_mut().for_each(|candidate| *candidate = meant[*candidate as usize]);
        }
        select(machine, self.plan(pass), root, candidates);
    }
}

impl Interpreter {
    pub fn new(program: Program) -> Self {
        Self { functions: Cells::new(program.functions.len()), source: CodeSource::Program(Box::new(program)) }
    }

    pub fn builtin(image: &'static Image, families: &'static [&'static Family]) -> Self {
        let count = image.plans.len();
        let source = CodeSource::Builtin { image, families, plans: Cells::new(count), trees: Cells::new(count) };
        Self { functions: Cells::new(image.functions.len()), source }
    }

    #[cold]
    fn callee(&self, id: usize) -> CallTarget {
        let interpreted = |function: &Function| {
            let Function { memo, steps, .. } = *function;
            let (name, locals, body) = (function.name.clone(), function.locals.len(), self.compile(&function.body));
            CallTarget::Interpreted(Box::new(Interpreted { name, locals, memo, steps, body }))
        };
        match &self.source {
            CodeSource::Program(program) => match &program.functions[id] {
                Function { import: Some(import), .. } => CallTarget::Imported(import.function),
                function => interpreted(function),
            },
            CodeSource::Builtin { image, families, .. } => find_function(families, &image.function_keys.get(id))
                .map_or_else(|| interpreted(&image.functions.get(id)), CallTarget::Compiled),
        }
    }

    #[inline(never)]
    fn interpret(&self, machine: &mut Machine, id: FunctionId, function: &Interpreted, arguments: &[Word]) -> Outcome {
        let run = |machine: &mut Machine| match function.steps {
            Some(steps) => machine.nested(&function.name, steps, |machine| self.run(machine, function, arguments)),
            None => self.run(machine, function, arguments),
        };
        match (function.memo, arguments) {
            (None, _) => run(machine),
            (Some(memo), []) => machine.constant(id, memo == Memo::List, run),
            (Some(memo), _) => machine.remembered(
                id,
                std::array::from_fn(|i| arguments.get(i).copied().unwrap_or(0)),
                memo == Memo::List,
                run,
            ),
        }
    }

    fn run(&self, machine: &mut Machine, function: &Interpreted, arguments: &[Word]) -> Outcome {
        let (body, base) = (&function.body, machine.evaluator.stack.len());
        machine.evaluator.stack.extend(arguments.iter().copied());
        machine.evaluator.stack.resize(base + function.locals, 0);
        let result = body.run(machine, CallFrame { base, interpreter: self });
        machine.evaluator.stack.truncate(base);
        match result {
            Ok(word) | Err(Exit::Return(word)) => Ok(word),
            Err(Exit::Stop | Exit::Break | Exit::Continue) => Err(Stop),
        }
    }

    fn compile_all<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<Prepared> {
        exprs.into_iter().map(|expr| self.compile(expr)).collect()
    }

    fn compile(&self, expr: &Expr) -> Prepared {
        match *expr {
            Expr::Word(word) => Prepared::Word(word as Word),
            Expr::Local(local) => Prepared::Local(local as usize),
            Expr::String(index) => closure(move |machine, _| Ok(machine.string(index))),
            Expr::OpKind(index) => closure(move |machine, _| Ok(machine.op_kind(index))),
            Expr::TermKind(index) => closure(move |machine, _| Ok(machine.term_kind(index))),
            Expr::Set(local, ref value) => {
                let value = self.compile(value);
                closure(move |machine, frame| {
                    machine.evaluator.stack[frame.base + local as usize] = value.run(machine, frame)?;
                    Ok(0)
                })
            }
            Expr::Sequence(ref steps) => {
                let mut steps = self.compile_all(steps);
                match steps.len() {
                    0 | 1 => steps.pop().unwrap_or(Prepared::Word(0)),
                    _ => closure(move |machine, frame| steps.iter().try_fold(0, |_, step| step.run(machine, frame))),
                }
            }
            Expr::If(ref parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(|part| self.compile(part));
                closure(move |machine, frame| {
                    if condition.run(machine, frame)? != 0 { &then } else { &otherwise }.run(machine, frame)
                })
            }
            Expr::While(ref parts) => {
                let [condition, body] = parts.each_ref().map(|part| self.compile(part));
                closure(move |machine, frame| {
                    while condition.run(machine, frame)? != 0 {
                        machine.step()?;
                        if !body.turn(machine, frame)? {
                            break;
                        }
                    }
                    Ok(0)
                })
            }
            Expr::Foreach { position, item, ref list, ref body } => {
                let (list, body) = (self.compile(list), self.compile(body));
                closure(move |machine, frame| {
                    let list = Items(list.run(machine, frame)?);
                    for i in 0..machine.items(list).len() {
                        machine.step()?;
                        machine.evaluator.stack[frame.base + item as usize] = machine.items(list)[i];
                        position
                            .inspect(|&position| machine.evaluator.stack[frame.base + position as usize] = i as Word);
                        if !body.turn(machine, frame)? {
                            break;
                        }
                    }
                    Ok(0)
                })
            }
            Expr::List(ref items) => with_words(self.compile_all(items), |machine, _, items| machine.list(items)),
            Expr::Return(ref value) => {
                let value = self.compile(value);
                closure(move |machine, frame| Err(Exit::Return(value.run(machine, frame)?)))
            }
            Expr::Break => closure(|_, _| Err(Exit::Break)),
            Expr::Continue => closure(|_, _| Err(Exit::Continue)),
            Expr::Fail(ref reason) => {
                let reason = self.compile(reason);
                closure(move |machine, frame| {
                    let reason = if machine.wants_reason() { reason.run(machine, frame)? } else { 0 };
                    Err(machine.fail_with(Str::from_word(reason)).into())
                })
            }
            Expr::Call(id, ref arguments, span) => {
                let site = match &self.source {
                    CodeSource::Program(program) => program.call_sites.get(&(span, id)).cloned(),
                    CodeSource::Builtin { .. } => None,
                };
                with_words(self.compile_all(arguments), move |machine, frame, arguments| {
                    let result = frame.interpreter.call(machine, id, arguments);
                    result.map_err(|Stop| site.as_deref().map_or(Stop, |site| machine.failed_in(site)))
                })
            }
            Expr::Native(native, ref arguments) if native.is_local() => bind(native, self.compile_all(arguments)),
            Expr::Native(native, ref arguments) => {
                let call = bind(native, self.compile_all(arguments));
                closure(move |machine, frame| {
                    machine.ir.reads.look_elsewhere();
                    call.run(machine, frame)
                })
            }
            Expr::Extern(..) => missing("only compiled rules can call a Rust function".to_owned()),
            Expr::Build(op, ref parts, _) => {
                let roles: Vec<Role> = parts.iter().map(|part| part.0).collect();
                with_words(self.compile_all(parts.iter().map(|part| &part.1)), move |machine, _, words| {
                    let mut parts: SmallVec<[(Role, Word); 8]> = SmallVec::new();
                    roles.iter().zip(words).for_each(|(&role, &word)| parts.push((role, word)));
                    machine.build(machine.op_kind(op), &parts)
                })
            }
        }
    }
}

fn with_words(
    arguments: Vec<Prepared>,
    then: impl Fn(&mut Machine, CallFrame, &[Word]) -> Outcome + Send + Sync + 'static,
) -> Prepared {
    closure(move |machine, frame| {
        let mut words: SmallVec<[Word; 8]> = SmallVec::new();
        for argument in &arguments {
            words.push(argument.run(machine, frame)?);
        }
        Ok(then(machine, frame, &words)?)
    })
}

fn missing(reason: String) -> Prepared {
    closure(move |machine, _| Err(machine.runaway(reason.clone()).into()))
}

/// A native, for any number and types of parameters.
trait Bind<const COUNT: usize, Signature> {
    fn bind(self, arguments: Vec<Prepared>) -> Option<Prepared>;
}

macro_rules! impl_native {
    ($($count:literal: $($code:ident $ty:ident)*;)*) => {$(
        impl<F, R: IntoWord, $($ty: FromWord),*> Bind<$count, (R, $($ty),*)> for F
        where
            F: Fn(&mut Machine, $($ty),*) -> Outcome<R> + Send + Sync + 'static,
        {
            fn bind(self, arguments: Vec<Prepared>) -> Option<Prepared> {
                let [$($code),*] = <[Prepared; $count]>::try_from(arguments).ok()?;
                Some(closure(move |machine, _frame| {
                    $(let $code = $ty::from_word($code.run(machine, _frame)?);)*
                    Ok(self(machine, $($code),*)?.into_word())
                }))
            }
        }
    )*};
}

impl_native! {
    0: ;
    1: a A;
    2: a A b B;
    3: a A b B c C;
    4: a A b B c C d D;
    5: a A b B c C d D e E;
}

fn bind(native: Native, arguments: Vec<Prepared>) -> Prepared {
    macro_rules! choose {
        ($($variant:ident $name:ident($($parameter:ident),*) -> $result:ident: $effect:ident;)*) => {
            match native {
                $(Native::$variant => Bind::<{ <[&str]>::len(&[$(stringify!($parameter)),*]) }, _>::bind(natives::$name, arguments),)*
            }
        };
    }
    patternc_schema::for_all_natives!(choose).expect("the checker counts a native's arguments")
}

fn select(machine: &Machine, node: &Node, root: Op, candidates: &mut Vec<u32>) {
    let value = |path: &Path| {
        let Some((&first, rest)) = path.split_first() else { return Value::NONE };
        let step = |value, &group: &u8| machine.operand(machine.sole_definer(value), group.into());
        rest.iter().fold(machine.operand(root, first.into()), step)
    };
    let op = |path: &Path| if path.is_empty() { root } else { machine.sole_definer(value(path)) };
    candidates.extend_from_slice(&node.accept);
    for switch in &node.switches {
        let mut follow =
            |answer| switch.arm(answer).into_iter().for_each(|next| select(machine, next, root, candidates));
        match &switch.question {
            Question::Op(path) => follow(machine.op_index(op(path)).into()),
            Question::Constant(path) => {
                let (answers, count) = machine.constant_answers(value(path));
                answers.into_iter().take(count).for_each(follow);
            }
            Question::Same(first, second) => follow((value(first) == value(second)).into()),
        }
    }
}
