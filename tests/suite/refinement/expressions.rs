//! Random expressions. Each is a small tree of a few related ops over very few leaves, which is what rules look for.

use super::functions::Writer;
use super::types::{BOOL, FLOATS, INDEX, INTEGERS, Scalar, Type};

/// The ops that go together, by their names in arith.
const THEMES: [&[&str]; 12] = [
    &["addi", "subi"],
    &["addi", "subi"],
    &["addi", "subi", "muli", "muli"],
    &["addi", "muli", "shli"],
    &["shli", "shrui", "shrsi"],
    &["andi", "ori", "xori"],
    &["andi", "ori", "xori", "addi", "subi"],
    &["xori"],
    &["minsi", "maxsi"],
    &["minui", "maxui"],
    &["muli", "divui", "divsi", "remui", "remsi"],
    &["addi", "ceildivsi", "ceildivui", "floordivsi"],
];
const FLOAT_THEMES: [&[&str]; 3] =
    [&["addf", "subf", "negf"], &["mulf", "divf", "negf", "remf"], &["minimumf", "maximumf", "addf"]];

const PREDICATES: [&str; 12] = ["eq", "eq", "ne", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
const FLOAT_PREDICATES: [&str; 16] =
    ["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true"];

struct Tree {
    ty: Type,
    ops: &'static [&'static str],
    leaves: Vec<String>,
    in_index_dialect: bool,
    has_flags: bool,
}

impl Writer<'_> {
    pub fn expression(&mut self, ty: Type) -> String {
        match self.random.below(10) {
            0 => self.select(ty),
            1 => self.cast_chain(ty),
            2 if !ty.is_float() && ty != INDEX => self.wide_result(ty),
            _ => self.arithmetic(ty, 3),
        }
    }

    pub fn condition(&mut self, ty: Type) -> String {
        let (a, b) = (self.compared(ty), self.compared(ty));
        let holds = self.compare(&a, &b, ty);
        if self.random.below(4) > 0 {
            return holds;
        }
        let other = self.constant(ty.truth());
        self.op(&format!("arith.xori {holds}, {other} : {}", ty.truth()))
    }

    pub fn cast(&mut self, value: String, from: Type, to: Type) -> String {
        use Scalar::*;
        let mut either = |names: [&'static str; 2]| self.random.pick(&names);
        let name = match (from.scalar, to.scalar) {
            _ if from == to => return value,
            (Integer(a), Integer(b)) if a < b => either(["arith.extsi", "arith.extui"]),
            (Integer(_), Integer(_)) => "arith.trunci",
            (Float(a), Float(b)) if a < b => "arith.extf",
            (Float(_), Float(_)) => "arith.truncf",
            (Integer(_), Float(_)) => either(["arith.sitofp", "arith.uitofp"]),
            (Float(_), Integer(_)) => either(["arith.fptosi", "arith.fptoui"]),
            (Index, Float(_)) | (Float(_), Index) => {
                let between = self.cast(value, from, from.with(Integer(32)));
                return self.cast(between, from.with(Integer(32)), to);
            }
            _ if to.is_vector => either(["arith.index_cast", "arith.index_castui"]),
            _ => self.random.pick(&["arith.index_cast", "arith.index_castui", "index.casts", "index.castu"]),
        };
        let flags = if name == "arith.trunci" && self.random.below(4) == 0 { self.overflow_flags() } else { "" };
        self.op(&format!("{name} {value}{flags} : {from} to {to}"))
    }

    fn arithmetic(&mut self, ty: Type, depth: usize) -> String {
        let ops = if ty.is_float() { self.random.pick(&FLOAT_THEMES) } else { self.random.pick(&THEMES) };
        let mut leaves = vec![self.value(ty), self.value(ty), self.constant(ty)];
        leaves.push(if self.random.below(2) == 0 { self.value(ty) } else { self.constant(ty) });
        let (in_index_dialect, has_flags) = (ty == INDEX && self.random.below(3) > 0, self.random.below(3) == 0);
        let depth = 1 + self.random.below(depth);
        self.node(&Tree { ty, ops, leaves, in_index_dialect, has_flags }, depth)
    }

    fn node(&mut self, tree: &Tree, depth: usize) -> String {
        let [a, b] = [(); 2].map(|()| match depth == 1 || self.random.below(3) == 0 {
            true => self.random.pick(&tree.leaves),
            false => self.node(tree, depth - 1),
        });
        let (name, ty) = (self.random.pick(tree.ops), tree.ty);
        let flags = match name {
            _ if !tree.has_flags => "",
            "addi" | "subi" | "muli" | "shli" => self.overflow_flags(),
            "shrui" | "shrsi" | "divui" | "divsi" => self.random.pick(&["", " exact"]),
            _ if ty.is_float() => " fastmath<nnan>",
            _ => "",
        };
        let text = match name {
            "negf" => format!("arith.negf {a} : {ty}"),
            _ if tree.in_index_dialect => format!("index.{} {a}, {b}", &name[..name.len() - 1]),
            _ => format!("arith.{name} {a}, {b}{flags} : {ty}"),
        };
        let divides = !ty.is_float() && (name.contains("div") || name.contains("rem"));
        let result = match divides && self.random.below(5) > 0 {
            true if ty.is_vector => a,
            true => self.guarded(&text, &b, ty),
            false => self.op(&text),
        };
        // Some inner values get a second use.
        if self.random.below(6) == 0 {
            self.remember(&result, ty);
        }
        result
    }

    /// A division that only runs if its divisor is positive.
    fn guarded(&mut self, division: &str, divisor: &str, ty: Type) -> String {
        let zero = self.op(&format!("arith.constant 0 : {ty}"));
        let is_safe = self.op(&format!("arith.cmpi sgt, {divisor}, {zero} : {ty}"));
        let quotient = self.name();
        self.op(&format!(
            "scf.if {is_safe} -> {ty} {{\n{quotient} = {division}\nscf.yield {quotient} : {ty}\n}} else {{\nscf.yield {zero} : {ty}\n}}"
        ))
    }

    fn overflow_flags(&mut self) -> &'static str {
        self.random.pick(&[" overflow<nsw>", " overflow<nuw>", " overflow<nsw, nuw>"])
    }

    fn compared(&mut self, ty: Type) -> String {
        match self.random.below(5) {
            0 => self.value(ty),
            1 | 2 => self.constant(ty),
            3 => self.arithmetic(ty, 1),
            _ => self.cast_chain(ty),
        }
    }

    fn compare(&mut self, a: &str, b: &str, ty: Type) -> String {
        let predicate = self.random.pick(if ty.is_float() { &FLOAT_PREDICATES[..] } else { &PREDICATES });
        let text = match self.random.below(2) {
            0 if ty == INDEX => format!("index.cmp {predicate}({a}, {b})"),
            _ => format!("arith.cmp{} {predicate}, {a}, {b} : {ty}", if ty.is_float() { 'f' } else { 'i' }),
        };
        self.op(&text)
    }

    fn select(&mut self, ty: Type) -> String {
        let sides = [self.compared(ty), self.compared(ty)];
        let (condition, truth) = match self.random.below(3) {
            0 => (self.compare(&sides[0], &sides[1], ty), ty.truth()),
            1 => (self.condition(ty), ty.truth()),
            _ => (self.value(BOOL), BOOL),
        };
        let types = if truth == BOOL { ty.to_string() } else { format!("{truth}, {ty}") };
        let mut sides = Vec::from(sides);
        for _ in 0..1 + self.random.below(2) {
            sides.rotate_left(self.random.below(2));
            sides[0] = self.op(&format!("arith.select {condition}, {}, {} : {types}", sides[0], sides[1]));
        }
        sides.swap_remove(0)
    }

    fn cast_chain(&mut self, to: Type) -> String {
        let mut other =
            || to.with(if self.random.below(8) == 0 { self.random.pick(&FLOATS) } else { self.random.pick(&INTEGERS) });
        let (between, other) = (other(), other());
        let from = self.random.pick(&[to, other, between]);
        let value = if self.random.below(5) == 0 { self.constant(from) } else { self.value(from) };
        let value = self.cast(value, from, between);
        self.cast(value, between, to)
    }

    fn wide_result(&mut self, ty: Type) -> String {
        if !matches!(ty.scalar, Scalar::Integer(..=64)) {
            return self.value(ty);
        }
        let (a, b, low, high) = (self.value(ty), self.compared(ty), self.name(), self.name());
        let name = self.random.pick(&["addui", "mulsi", "mului"]);
        let (second, types) =
            if name == "addui" { (ty.truth(), format!("{ty}, {}", ty.truth())) } else { (ty, ty.to_string()) };
        self.line(&format!("{low}, {high} = arith.{name}_extended {a}, {b} : {types}"));
        if self.random.below(2) == 0 {
            self.remember(&high, second);
        }
        low
    }
}
