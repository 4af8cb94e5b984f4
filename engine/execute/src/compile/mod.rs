//! From a module to register code: finds the functions and globals that the entry reaches, and expands each op.

mod control;
mod data;
mod emit;
mod numbers;
mod pointers;
mod values;

use std::rc::Rc;

use patternc_ir::fault::Fault;
use patternc_ir::symbols::{Symbols, symbol_name};
use patternc_ir::{Block, Body, Loc, Module, Op, OpKind, Region, Str, Term, TermKind, Type, Value, Word};
use patternc_rewrite::machine::{Items, Machine};
use patternc_schema::{Binary, Traits};
use rustc_hash::FxHashMap;

use crate::code::{Cell, Function, Instruction, Program, Reg};
use crate::formula::Formula;
use crate::layout::{Layout, Layouts, Scalar};
use crate::memory::FUNCTIONS;
use crate::runtime::{External, Printed};
use crate::{Limits, Meanings, build_with};
use emit::Emitter;

/// A value that is not in memory has at most so many scalars.
const MAX_LANES: u64 = 1 << 20;
/// How deep behaviours may be given in terms of others, and regions be nested.
const MAX_DEPTH: u32 = 5000;

/// An error says why an op cannot be run.
type Compiled<T = ()> = Result<T, String>;
type Lanes = Rc<[Reg]>;

struct Compiler<'a, 'c> {
    machine: &'a mut Machine<'c>,
    meanings: &'a Meanings<'a>,
    layouts: Layouts<'a>,
    limits: Limits,
    program: Program,
    /// What the globals so far take.
    global_bytes: u64,
    /// The symbols of the outermost module, and the address of each that has been needed.
    symbols: FxHashMap<Str, Op>,
    addresses: FxHashMap<Str, u64>,
    /// The functions whose code is still to be made.
    pending: Vec<Pending>,
    /// The functions to call after the entry.
    at_exit: Vec<u32>,
    /// The registers of each value that has been compiled.
    lanes: FxHashMap<Value, Lanes>,
    formulas: FxHashMap<(OpKind, Vec<Word>), Option<Rc<Formula>>>,
    messages: FxHashMap<String, u32>,
    /// The function being compiled.
    out: Emitter,
    scopes: Vec<control::Scope>,
    depth: u32,
}

struct Pending {
    function: u32,
    body: Region,
    /// If it gives the contents of a global, that one's address and type.
    fills: Option<(u64, Type)>,
}

pub fn program(
    meanings: &Meanings,
    mut module: Module,
    entry: &str,
    index_width: u32,
    limits: Limits,
) -> Result<Program, Box<Fault>> {
    module.join_units();
    let symbols = Symbols::take(&mut module)?;
    let mut machine = Machine::new(&module.context, meanings.rulebook);
    let work = |machine: &mut Machine| {
        let mut compiler = Compiler {
            machine,
            meanings,
            layouts: Layouts { type_rules: &meanings.type_rules, index_width, known: FxHashMap::default() },
            limits,
            program: Program::default(),
            global_bytes: 0,
            symbols: FxHashMap::default(),
            addresses: FxHashMap::default(),
            pending: Vec::new(),
            at_exit: Vec::new(),
            lanes: FxHashMap::default(),
            formulas: FxHashMap::default(),
            messages: FxHashMap::default(),
            out: Emitter::default(),
            scopes: Vec::new(),
            depth: 0,
        };
        compiler.all(entry).map(|()| compiler.program)
    };
    machine.work_on(&mut module.root, &symbols, None, work).0
}

impl<'c> Compiler<'_, 'c> {
    fn all(&mut self, entry: &str) -> Result<(), Box<Fault>> {
        let (context, body) = (self.machine.context, self.body());
        let module = body.first_op(Body::TOP);
        let top = body.regions(module).first().map_or(Block::NONE, |&region| body.entry(region));
        let named: Vec<(Str, Op)> = body.ops(top).map(|op| (symbol_name(context, body, op), op)).collect();
        self.symbols = named.iter().copied().filter(|entry| entry.0.is_some()).collect();
        let name = context.string(entry);
        let Some(&symbol) = self.symbols.get(&name) else {
            let fault = Fault::new(self.body().loc(module), format!("there is no function `@{entry}` to run"));
            return Err(fault.help("name the function with `--entry`"));
        };
        // What else stands in the module runs first, if it has a behaviour. That is how constructors are called.
        for &(_, op) in named.iter().filter(|entry| entry.0.is_none()) {
            if self.meanings.behaviours.has(self.body().kind(op)) {
                self.op_or_refusal(op);
            }
        }
        let at = self.body().loc(symbol);
        self.call_entry(name, at).map_err(|why| Fault::new(at, format!("`@{entry}` cannot be run: {why}")))?;
        self.program.start = self.add_function(String::new(), None);
        self.finish_function(self.program.start);
        while let Some(pending) = self.pending.pop() {
            self.function(&pending);
        }
        Ok(())
    }

    /// Calls the entry, and prints its results as `mlir-runner` does.
    fn call_entry(&mut self, name: Str, at: Loc) -> Compiled {
        let function = self.function_named(name)?;
        let body = self.pending.iter().find(|it| it.function == function).ok_or("it has no body")?.body;
        if !self.body().arguments(self.body().entry(body)).is_empty() {
            return Err("it takes arguments".to_owned());
        }
        let exits = self.body().blocks(body).map(|block| self.body().last_op(block));
        let is_return = |&op: &Op| self.body().successors(op).is_empty() && !self.body().operands(op).is_empty();
        let returned = exits.into_iter().find(is_return).map_or(Vec::new(), |op| self.body().operands(op).to_vec());
        let mut scalars = Vec::new();
        for value in returned {
            let (context, ty) = (self.machine.context, self.body().type_of(value));
            let in_memory = [TermKind::TENSOR, TermKind::UNRANKED_TENSOR, TermKind::MEMREF, TermKind::UNRANKED_MEMREF];
            if in_memory.contains(&context.kind(ty)) {
                return Err(format!("it returns a `{}`, and only numbers can be printed as results", context.show(ty)));
            }
            scalars.extend(self.scalars(ty)?);
        }
        self.out.at = at;
        let results = self.out.fresh_lanes(scalars.len());
        self.out.call(function, &[], &results);
        let newline = self.add_function(String::new(), Some(External::Text("\n")));
        for (&result, scalar) in results.iter().zip(scalars) {
            let printed = match scalar.float {
                Some(_) => Printed::Scientific(numbers::format_of(scalar)?),
                None if scalar.width == 1 => Printed::Unsigned,
                None => Printed::Signed(scalar.width as u8),
            };
            let print = self.add_function(String::new(), Some(External::Print(printed)));
            self.out.call(print, &[result], &[]);
            self.out.call(newline, &[], &[]);
        }
        std::mem::take(&mut self.at_exit).into_iter().for_each(|function| self.out.call(function, &[], &[]));
        self.out.push(Instruction::Return { values: Default::default() });
        Ok(())
    }

    fn add_function(&mut self, name: String, external: Option<External>) -> u32 {
        self.program.functions.push(Function { name, external, ..Function::default() });
        self.program.functions.len() as u32 - 1
    }

    fn finish_function(&mut self, function: u32) {
        let place = &mut self.program.functions[function as usize];
        *place = Function { name: std::mem::take(&mut place.name), ..std::mem::take(&mut self.out).finish() };
    }

    fn function_named(&mut self, name: Str) -> Compiled<u32> {
        match self.address_of(name)? {
            address @ FUNCTIONS.. => Ok(address as u32),
            _ => Err(format!("`@{}` is not a function", self.machine.context.show(name))),
        }
    }

    /// A symbol's behaviour gives an `exec.function` or an `exec.data`, or nothing if it is defined elsewhere.
    fn address_of(&mut self, name: Str) -> Compiled<u64> {
        if let Some(&address) = self.addresses.get(&name) {
            return Ok(address);
        }
        let text = self.machine.context.show(name);
        let definition = match self.symbols.get(&name) {
            Some(&symbol) => self.expand(symbol, None).map_err(|why| format!("`@{text}` cannot be used: {why}"))?,
            None => Vec::new(),
        };
        let op = definition.first().map(|&value| self.body().defining_op(value));
        let address = match op.map(|op| (op, self.primitive(op))) {
            None => FUNCTIONS | u64::from(self.add_function(text.clone(), Some(External::named(&text)))),
            Some((op, Some("function"))) => {
                let function = self.add_function(text, None);
                self.pending.push(Pending { function, body: self.body().regions(op)[0], fills: None });
                FUNCTIONS | u64::from(function)
            }
            Some((op, Some("data"))) => self.data(op)?,
            Some(_) => return Err(format!("the behaviour of `@{text}` gives no `exec.function` or `exec.data`")),
        };
        self.addresses.insert(name, address);
        Ok(address)
    }

    /// An op that cannot be run becomes an instruction that says so. Returns whether control can get past it.
    fn op_or_refusal(&mut self, op: Op) -> bool {
        let (at, name) = (self.body().loc(op), self.machine.context.op_name(self.body().kind(op)));
        let Err(why) = self.op(op) else { return true };
        self.out.at = at;
        self.refuse(format!("`{}` cannot be run: {why}", String::from_utf8_lossy(name)));
        false
    }

    fn refuse(&mut self, message: String) {
        let message = self.message(message);
        self.out.push(Instruction::Refuse { message });
    }

    fn op(&mut self, op: Op) -> Compiled {
        if self.depth == MAX_DEPTH {
            return Err("its behaviour is given in terms of itself".to_owned());
        }
        (self.depth, self.out.at) = (self.depth + 1, self.body().loc(op));
        let result = match self.primitive(op) {
            Some(name) => self.primitive_op(name, op),
            None => self.declared_op(op),
        };
        self.depth -= 1;
        result
    }

    fn declared_op(&mut self, op: Op) -> Compiled {
        let (context, kind) = (self.machine.context, self.body().kind(op));
        let is_tensor =
            |value| matches!(context.kind(self.body().type_of(value)), TermKind::TENSOR | TermKind::UNRANKED_TENSOR);
        let mut hook = None;
        if let Some(def) = context.op_def(kind).filter(|_| !self.meanings.behaviours.has(kind)) {
            match def.meaning {
                Some(_) if self.body().results(op).any(is_tensor) => hook = self.meanings.hooks.sole(0),
                Some(_) => return self.integer_op(op, def),
                None if def.traits.has(Traits::CONSTANT) => return self.constant(op),
                None => hook = self.meanings.hooks.sole(1),
            }
        }
        let before = self.body().previous(op);
        let results = self.expand(op, hook)?;
        let mut built =
            if before.is_some() { self.body().next(before) } else { self.body().first_op(self.body().block_of(op)) };
        while built != op && built.is_some() {
            self.op(built)?;
            built = self.body().next(built);
        }
        if results.len() != self.body().results(op).len() {
            return Err(format!("its behaviour gives {} values", results.len()));
        }
        for (own, given) in self.body().results(op).zip(results) {
            let lanes = self.lanes_of(given)?;
            if self.body().type_of(own) != self.body().type_of(given) {
                self.require_alike(&[given], &[own])?;
            }
            self.lanes.insert(own, lanes);
        }
        Ok(())
    }

    /// Has an op's behaviour, or else a hook, build before it. Gives what stands for its results.
    fn expand(&mut self, op: Op, hook: Option<crate::methods::Callee>) -> Compiled<Vec<Value>> {
        let method = hook.or_else(|| self.meanings.behaviours.get(self.body().kind(op), 0));
        let method = method.ok_or("it has no behaviour; lower it first, or give it one")?;
        let arguments = &[op.word(); 2][..1 + usize::from(hook.is_some())];
        self.machine.begin();
        let results = build_with(self.machine, method, op, arguments)?;
        Ok(self.machine.items(Items(results)).iter().map(|&word| Value::from_word(word)).collect())
    }

    /// An op's name after `exec.`, if it is of that dialect.
    fn primitive(&self, op: Op) -> Option<&'static str> {
        let info = self.machine.registry.op(self.body().kind(op)).filter(|info| info.library.0 == 0)?;
        info.def.name.strip_prefix("exec.")
    }

    fn primitive_op(&mut self, name: &str, op: Op) -> Compiled {
        match name {
            "constant" => self.constant(op),
            "blank" => self.blank(op),
            "regroup" => self.regroup(op),
            "pick" => self.pick(op),
            "member" | "with_member" => self.member(op),
            "select" => self.select(op),
            "bitcast" => self.bitcast(op),
            "float" => self.float(op),
            "compare" => self.compare(op),
            "convert" => self.convert(op),
            "inexact" => self.inexact(op),
            "size_of" => self.size_of(op),
            "allocate" => self.allocate(op),
            "advance" => self.advance(op),
            "load" | "store" => self.access(op, name == "store"),
            "free" | "mark_stack" | "release_stack" | "copy" | "fill" => self.plain_memory_op(name, op),
            "enter" => self.enter(op),
            "leave" => self.leave(op),
            "jump" => self.jump(op),
            "call" => self.call(op),
            "require" => self.require(op),
            "abort" => {
                let message = self.message(self.text(op, "message"));
                self.out.push(Instruction::Abort { message });
                Ok(())
            }
            "data" | "address_of" => {
                let symbol = self.attribute(op, "symbol").map(Str::from_word);
                let address = if let Some(name) = symbol { self.address_of(name)? } else { self.data(op)? };
                let address = self.out.number(address.into());
                self.define(op, [address])
            }
            _ => Err(format!("`exec.{name}` can only be the behaviour of a symbol")),
        }
    }

    // ---- Reading ops ----

    fn body(&self) -> &Body {
        &self.machine.ir.body
    }

    fn attribute(&self, op: Op, name: &str) -> Option<Word> {
        let slot = self.machine.context.op_def(self.body().kind(op))?.attribute(name.as_bytes())?;
        self.body().slots(op).get(slot)
    }

    fn flag(&self, op: Op, name: &str) -> bool {
        self.attribute(op, name).is_some_and(|word| word != 0)
    }

    fn text(&self, op: Op, name: &str) -> String {
        let text = |word| String::from_utf8_lossy(self.machine.context.text(Term::from_word(word))).into_owned();
        self.attribute(op, name).map(text).unwrap_or_default()
    }

    fn numbers(&self, op: Op, name: &str) -> &'c [Word] {
        self.machine.context.words(Term::from_word(self.attribute(op, name).unwrap_or(0)))
    }

    fn group(&self, op: Op, group: usize) -> Vec<Value> {
        let def = self.machine.context.op_def(self.body().kind(op));
        def.map_or(Vec::new(), |def| self.body().operand_group(op, def, group).to_vec())
    }

    fn result_type(&self, op: Op) -> Type {
        self.body().type_of(self.body().results(op).next().unwrap_or_default())
    }

    // ---- Values and their registers ----

    fn layout(&mut self, ty: Type) -> Compiled<Rc<Layout>> {
        self.layouts.of(self.machine, ty)
    }

    fn lane_count(&mut self, ty: Type) -> Compiled<usize> {
        match self.layout(ty)?.lanes {
            lanes @ ..=MAX_LANES => Ok(lanes as usize),
            _ => Err(format!("`{}` has more than {MAX_LANES} scalars", self.machine.context.show(ty))),
        }
    }

    fn scalars(&mut self, ty: Type) -> Compiled<Vec<Scalar>> {
        self.lane_count(ty)?;
        Ok(self.layout(ty)?.scalars())
    }

    fn scalars_of(&mut self, values: &[Value]) -> Compiled<Vec<Scalar>> {
        let each = values.iter().map(|&value| self.scalars(self.body().type_of(value)));
        Ok(each.collect::<Compiled<Vec<_>>>()?.concat())
    }

    fn lanes_of(&mut self, value: Value) -> Compiled<Lanes> {
        let value = self.machine.ir.latest(value);
        self.lanes.get(&value).cloned().ok_or_else(|| "it uses a value that has not been computed".to_owned())
    }

    fn lanes_of_all(&mut self, values: &[Value]) -> Compiled<Vec<Reg>> {
        let mut all = Vec::new();
        for &value in values {
            all.extend_from_slice(&self.lanes_of(value)?);
        }
        Ok(all)
    }

    /// The lanes of each operand.
    fn operands(&mut self, op: Op) -> Compiled<Vec<Lanes>> {
        (0..self.body().operands(op).len()).map(|i| self.lanes_of(self.body().operands(op)[i])).collect()
    }

    /// The one register of a scalar.
    fn scalar(&mut self, value: Value) -> Compiled<Reg> {
        match *self.lanes_of(value)? {
            [only] => Ok(only),
            _ => Err(format!("`{}` is no scalar", self.machine.context.show(self.body().type_of(value)))),
        }
    }

    /// A count or an offset, extended with its sign to 64 bits.
    fn offset(&mut self, value: Value) -> Compiled<Reg> {
        let (register, width) = (self.scalar(value)?, self.scalars_of(&[value])?[0].width);
        Ok(self.out.resize(register, width, 64, true))
    }

    /// Shares out registers among values, in order.
    fn bind(&mut self, values: &[Value], mut lanes: &[Reg]) -> Compiled {
        for &value in values {
            let count = self.lane_count(self.body().type_of(value))?;
            self.lanes.insert(value, lanes.split_off(..count).ok_or("its behaviour gives too few scalars")?.into());
        }
        if lanes.is_empty() { Ok(()) } else { Err("its behaviour gives too many scalars".to_owned()) }
    }

    fn define(&mut self, op: Op, lanes: impl AsRef<[Reg]>) -> Compiled {
        self.bind(&self.body().results(op).collect::<Vec<_>>(), lanes.as_ref())
    }

    /// Gives values registers of their own.
    fn bind_fresh(&mut self, values: &[Value]) -> Compiled<Vec<Reg>> {
        let counts = values.iter().map(|&value| self.lane_count(self.body().type_of(value)));
        let count = counts.sum::<Compiled<usize>>()?;
        let lanes = self.out.fresh_lanes(count);
        self.bind(values, &lanes).map(|()| lanes)
    }

    fn require_alike(&mut self, from: &[Value], to: &[Value]) -> Compiled {
        let (old, new) = (self.scalars_of(from)?, self.scalars_of(to)?);
        if old.iter().map(|it| it.width).eq(new.iter().map(|it| it.width)) {
            return Ok(());
        }
        let [from, to] = [from, to].map(|values| {
            let types = values.iter().take(4).map(|&value| self.machine.context.show(self.body().type_of(value)));
            types.collect::<Vec<_>>().join(", ")
        });
        Err(format!("`{from}` is not made of the same scalars as `{to}`"))
    }

    fn message(&mut self, text: String) -> u32 {
        let messages = &mut self.program.messages;
        *self.messages.entry(text).or_insert_with_key(|text| {
            messages.push(text.clone());
            messages.len() as u32 - 1
        })
    }

    fn add(&mut self, address: Reg, bytes: Reg) -> Reg {
        self.out.binary(Binary::Add, 64, address, bytes)
    }

    fn poison(&mut self) -> Reg {
        self.out.constant(Cell { bits: 0, state: crate::code::POISON })
    }
}
