//! Random functions: expressions among branches, loops, loads and stores.

use super::types::{BOOL, FLOATS, INDEX, INTEGERS, Random, Scalar, Type};

#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub parameters: Vec<Type>,
    pub results: Vec<Type>,
    pub text: String,
}

pub struct Writer<'a> {
    pub random: &'a mut Random,
    /// The type that most of the function computes in.
    main: Type,
    text: String,
    names: usize,
    /// The values in scope.
    values: Vec<(String, Type)>,
}

impl Function {
    pub fn generate(name: String, random: &mut Random) -> Self {
        let scalar = if random.below(7) == 0 { random.pick(&FLOATS) } else { random.pick(&INTEGERS) };
        let main = Type { scalar, is_vector: random.below(5) == 0 };
        let parameters = vec![main, main, main, main.with(Scalar::Integer(8)), BOOL, INDEX];
        let values: Vec<_> = (0..).zip(&parameters).map(|(i, &ty)| (format!("%arg{i}"), ty)).collect();
        let signature = listed(values.iter().map(|(name, ty)| format!("{name}: {ty}")));
        let mut writer = Writer { random, main, text: String::new(), names: 0, values };
        writer.body();
        let (names, results): (Vec<_>, Vec<_>) = writer.values.split_off(parameters.len() - 2).into_iter().unzip();
        let (names, types) = (names.join(", "), listed(results.iter().map(Type::to_string)));
        let text =
            format!("func.func @{name}({signature}) -> ({types}) {{\n{}return {names} : {types}\n}}\n", writer.text);
        Self { name, parameters, results, text }
    }
}

impl Writer<'_> {
    pub fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    pub fn line(&mut self, text: &str) {
        self.text.extend([text, "\n"]);
    }

    /// Writes an op, and returns its result.
    pub fn op(&mut self, text: &str) -> String {
        let result = self.name();
        self.line(&format!("{result} = {text}"));
        result
    }

    /// Lets later ops use the value. If it is outside any region, the function also returns it.
    pub fn remember(&mut self, value: &str, ty: Type) {
        self.values.push((value.to_owned(), ty));
    }

    pub fn constant(&mut self, ty: Type) -> String {
        let literal = ty.literal(self.random);
        self.op(&format!("arith.constant {literal} : {ty}"))
    }

    /// One that is in scope, or a cast of one. Arguments are preferred, as they are seldom poison.
    pub fn value(&mut self, ty: Type) -> String {
        let alike = self.values.iter().filter(|value| value.1.is_vector == ty.is_vector);
        let same: Vec<_> = alike.clone().filter(|value| value.1 == ty).cloned().collect();
        let choices = if same.is_empty() { alike.cloned().collect() } else { same };
        let count = self.random.pick(&[choices.len().min(3), choices.len()]);
        let (value, from) = self.random.pick(&choices[..count]);
        self.cast(value, from, ty)
    }

    fn body(&mut self) {
        let ty = self.main;
        self.line(&format!("%cells = memref.alloca() : memref<2x{ty}>"));
        self.line(&format!("%view = memref.cast %cells : memref<2x{ty}> to memref<?x{ty}>"));
        for i in (0..2).filter(|_| ty.can_be_stored()) {
            let at = self.op(&format!("arith.constant {i} : index"));
            self.line(&format!("memref.store %arg{i}, %cells[{at}] : memref<2x{ty}>"));
        }
        for _ in 0..6 {
            if self.random.below(8) == 0 { self.branches() } else { self.statement(2) }
        }
    }

    fn statement(&mut self, depth: usize) {
        let ty = self.main;
        let (value, ty) = match self.random.below(14) {
            0 if depth > 0 => (self.choice(depth - 1), ty),
            1 if depth > 0 => (self.repetition(depth - 1), ty),
            2 if ty.can_be_stored() => {
                let (value, cell) = (self.value(ty), self.cell());
                return self.line(&format!("memref.store {value}, {cell}"));
            }
            3 | 4 if ty.can_be_stored() => {
                let cell = self.cell();
                (self.op(&format!("memref.load {cell}")), ty)
            }
            5 | 6 => (self.condition(ty), ty.truth()),
            _ => (self.expression(ty), ty),
        };
        self.remember(&value, ty);
    }

    fn cell(&mut self) -> String {
        let (at, ty) = (self.small_index(1), self.main);
        self.random.pick(&[format!("%cells[{at}] : memref<2x{ty}>"), format!("%view[{at}] : memref<?x{ty}>")])
    }

    /// At most `mask`.
    fn small_index(&mut self, mask: usize) -> String {
        let number = self.random.below(mask + 1);
        let constant = self.op(&format!("arith.constant {number} : index"));
        if self.random.below(3) > 0 { constant } else { self.op(&format!("arith.andi %arg5, {constant} : index")) }
    }

    fn truth(&mut self) -> String {
        match self.random.below(4) {
            0 => self.constant(BOOL),
            1 if !self.main.is_vector => self.condition(self.main),
            _ => self.value(BOOL),
        }
    }

    /// A few statements whose values then go out of scope, and one value of the main type.
    fn nested(&mut self, depth: usize, arguments: &[(&str, Type)]) -> String {
        let outer = self.values.len();
        arguments.iter().for_each(|&(name, ty)| self.remember(name, ty));
        (0..self.random.below(3)).for_each(|_| self.statement(depth));
        let last = self.values[outer..].iter().rfind(|value| value.1 == self.main).map(|value| value.0.clone());
        let result = last.unwrap_or_else(|| self.value(self.main));
        self.values.truncate(outer);
        result
    }

    fn choice(&mut self, depth: usize) -> String {
        let (condition, ty) = (self.truth(), self.main);
        let result = self.op(&format!("scf.if {condition} -> {ty} {{"));
        for end in ["} else {", "}"] {
            let value = self.nested(depth, &[]);
            self.line(&format!("scf.yield {value} : {ty}\n{end}"));
        }
        result
    }

    fn repetition(&mut self, depth: usize) -> String {
        let (from, to, step, ty) = (self.small_index(1), self.small_index(3), 1 + self.random.below(2), self.main);
        let (step, first) = (self.op(&format!("arith.constant {step} : index")), self.value(ty));
        let (counter, carried) = (self.name(), self.name());
        let result = self
            .op(&format!("scf.for {counter} = {from} to {to} step {step} iter_args({carried} = {first}) -> {ty} {{"));
        let next = self.nested(depth, &[(&counter, INDEX), (&carried, ty)]);
        self.line(&format!("scf.yield {next} : {ty}\n}}"));
        result
    }

    /// Three blocks that each lead to later ones. Many do nothing but jump.
    fn branches(&mut self) {
        let (ty, label) = (self.main, self.name().replace('%', "^"));
        let (mut value, outer) = (self.value(ty), self.values.len());
        for block in 0..3 {
            let [a, b, c] = [(); 3].map(|()| {
                let passed = self.random.pick(&[&value, "%arg0"]).to_owned();
                format!("{label}_{}({passed} : {ty})", block + 1 + self.random.below(3 - block))
            });
            let jump = match self.random.below(if block == 0 { 2 } else { 5 }) {
                0 => format!("cf.cond_br {}, {a}, {b}", self.truth()),
                1 => {
                    let flag = self.small_index(3);
                    let flag = self.op(&format!("arith.index_cast {flag} : index to i2"));
                    format!("cf.switch {flag} : i2, [default: {a}, 1: {b}, -1: {c}]")
                }
                _ => format!("cf.br {a}"),
            };
            let argument = self.name();
            self.values.truncate(outer);
            self.line(&format!("{jump}\n{label}_{}({argument}: {ty}):", block + 1));
            value = if block < 2 { self.nested(1, &[(&argument, ty)]) } else { argument };
        }
        self.remember(&value, ty);
    }
}

fn listed(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
