//! An op's `meaning`: inlines the `Meaning` functions that it calls, and flattens it to steps.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Checker, leak};
use crate::record::Record;
use patternc_schema::diagnostic::{Code, counted};
use patternc_schema::source::Span;
use patternc_schema::{Arity, AttributeKind, Binary, BitCount, EnumDef, Meaning, MeaningStep, OpDef};
use patternc_syntax::ast::{Argument, Expr, ExprKind, Statement, StatementKind};

/// Evaluation recurses over the steps.
const MAX_STEPS: usize = 500;
/// Bounds on the inlining of functions that call themselves, or each other many times.
const MAX_DEPTH: usize = 30;
const MAX_CALLS: usize = 2000;

const BINARY: [(&str, Binary); 16] = [
    ("+", Binary::Add),
    ("-", Binary::Subtract),
    ("*", Binary::Multiply),
    ("&", Binary::And),
    ("|", Binary::Or),
    ("^", Binary::Xor),
    ("<<", Binary::ShiftLeft),
    ("power", Binary::Power),
    ("udiv", Binary::DivideUnsigned),
    ("sdiv", Binary::DivideSigned),
    ("urem", Binary::RemainderUnsigned),
    ("srem", Binary::RemainderSigned),
    ("lshr", Binary::ShiftRightUnsigned),
    ("ashr", Binary::ShiftRightSigned),
    ("ult", Binary::LessUnsigned),
    ("slt", Binary::LessSigned),
];
const COUNTS: [(&str, BitCount); 3] =
    [("ones", BitCount::Ones), ("leading_zeros", BitCount::LeadingZeros), ("trailing_zeros", BitCount::TrailingZeros)];
const OTHERS: [(&str, usize); 8] = [
    ("width", 1),
    ("is_poison", 1),
    ("any", 1),
    ("zext", 2),
    ("sext", 2),
    ("trunc", 2),
    ("reverse", 2),
    ("contains", 2),
];

impl<'a> Checker<'a> {
    pub(super) fn declare_meaning(&mut self, record: &'a Record) {
        let same_name = self.meanings.entry(record.name()).or_default();
        let first = same_name.iter().find(|other| other.0.file == record.span.file).map(|other| other.0);
        same_name.push((record.span, record));
        if let Some(first) = first {
            self.defined_twice(record.name(), record.span, first);
        }
    }

    pub(super) fn meaning(&mut self, op: &OpDef, written: &Expr) -> Option<Meaning> {
        let mut flat =
            Flattener { checker: self, op, steps: Vec::new(), positions: FxHashMap::default(), depth: 0, calls: 0 };
        if op.operands.iter().chain(op.results).any(|group| group.arity != Arity::One) {
            return flat.error(
                Code::Declaration,
                written.span,
                "an op with a meaning has only single operands and results",
            );
        }
        let mut scope = MeaningBindings::new();
        for (i, group) in (0..).zip(op.operands) {
            scope.push((group.name.into(), flat.push(MeaningStep::Operand(i), Sort::Bits, written.span)?));
        }
        scope.extend((0..).zip(op.results).map(|(i, group)| (group.name.into(), MeaningValue::Result(i))));
        scope
            .extend((0..).zip(op.attributes).map(|(i, attribute)| (attribute.name.into(), MeaningValue::Attribute(i))));
        let (values, is_struct) = match flat.expr(written, &scope)? {
            MeaningValue::List(values) => (values, false),
            MeaningValue::Fields(values) => (values, true),
            value => (vec![value], false),
        };
        let given = if is_struct { 1 } else { values.len() };
        if given != op.results.len() {
            let (has, given) = (counted(op.results.len(), "result"), counted(given, "value"));
            return flat.error(Code::Count, written.span, format!("`{}` has {has}, but this gives {given}", op.name));
        }
        let results: Option<Vec<u16>> = values.iter().map(|value| Some(flat.step(value, written.span)?.0)).collect();
        Some(Meaning { results: leak(results?), steps: leak(flat.steps) })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    /// Known once the widths are.
    Number,
    /// A truth value that is known once the widths are.
    Fact,
    Bits,
    /// Has no width until it meets some bits: `poison`, `undefined`, or a choice between those and numbers.
    Widthless,
}

#[derive(Clone)]
enum MeaningValue {
    Step(u16, Sort),
    Attribute(u8),
    Result(u8),
    String(Arc<[u8]>),
    List(Vec<MeaningValue>),
    Fields(Vec<MeaningValue>),
}

type MeaningBindings = Vec<(Arc<str>, MeaningValue)>;

/// Every method gives `None` once it has reported an error.
struct Flattener<'c, 'a> {
    checker: &'c mut Checker<'a>,
    op: &'c OpDef,
    steps: Vec<MeaningStep>,
    positions: FxHashMap<MeaningStep, u16>,
    depth: usize,
    calls: usize,
}

impl Flattener<'_, '_> {
    fn error<T>(&mut self, code: Code, span: Span, message: impl Into<String>) -> Option<T> {
        self.checker.error(code, span, message);
        None
    }

    fn push(&mut self, step: MeaningStep, sort: Sort, span: Span) -> Option<MeaningValue> {
        let position = *self.positions.entry(step).or_insert_with(|| {
            self.steps.push(step);
            self.steps.len() as u16 - 1
        });
        if self.steps.len() > MAX_STEPS {
            return self.error(Code::Declaration, span, format!("a meaning may have at most {MAX_STEPS} steps"));
        }
        Some(MeaningValue::Step(position, sort))
    }

    fn step(&mut self, value: &MeaningValue, span: Span) -> Option<(u16, Sort)> {
        match *value {
            MeaningValue::Step(position, sort) => Some((position, sort)),
            MeaningValue::Attribute(slot)
                if matches!(self.op.attributes[slot as usize].kind, AttributeKind::Unit | AttributeKind::Bool) =>
            {
                let flag = self.push(MeaningStep::Flag(slot, 0), Sort::Bits, span)?;
                self.step(&flag, span)
            }
            MeaningValue::Attribute(_) => {
                self.error(Code::TypeMismatch, span, "a meaning reads only units, `bool`s, flags and enums")
            }
            MeaningValue::Result(_) => {
                self.error(Code::TypeMismatch, span, "of a result, a meaning reads only the `width`")
            }
            _ => self.error(Code::TypeMismatch, span, "expected bits or a number"),
        }
    }

    fn sorted(&mut self, value: &MeaningValue, sorts: &[Sort], expected: &str, span: Span) -> Option<u16> {
        match self.step(value, span)? {
            (position, sort) if sorts.contains(&sort) => Some(position),
            _ => self.error(Code::TypeMismatch, span, format!("expected {expected}")),
        }
    }

    fn bits(&mut self, value: &MeaningValue, span: Span) -> Option<u16> {
        self.sorted(value, &[Sort::Bits, Sort::Fact], "bits; give this a width with `zext` or `sext`", span)
    }

    fn number(&mut self, value: &MeaningValue, span: Span) -> Option<u16> {
        self.sorted(value, &[Sort::Number], "a number that depends on widths alone", span)
    }

    fn truth(&mut self, truth: bool, span: Span) -> Option<MeaningValue> {
        self.push(MeaningStep::Truth(truth), Sort::Fact, span)
    }

    fn block(&mut self, statements: &[Statement], scope: &MeaningBindings, span: Span) -> Option<MeaningValue> {
        let Some((first, rest)) = statements.split_first() else {
            return self.error(Code::TypeMismatch, span, "in a meaning, every block ends in `return`");
        };
        match &first.kind {
            StatementKind::Return(Some(value)) if rest.is_empty() => self.expr(value, scope),
            StatementKind::Let { ty: None, binder: Expr { kind: ExprKind::Var(name), .. }, value } => {
                let binding = (name.clone(), self.expr(value, scope)?);
                self.nested(first.span, |flat| flat.block(rest, &[&scope[..], &[binding]].concat(), span))
            }
            StatementKind::If(condition, then, otherwise) if otherwise.is_empty() || rest.is_empty() => {
                let (condition, then) = (self.expr(condition, scope)?, self.block(then, scope, first.span)?);
                let rest = if rest.is_empty() { otherwise } else { rest };
                let otherwise = self.nested(first.span, |flat| flat.block(rest, scope, span))?;
                self.choice(&condition, &then, &otherwise, first.span)
            }
            _ => self.error(Code::Syntax, first.span, "a meaning has only `let $x = e;`, `if`, and a last `return e;`"),
        }
    }

    fn nested(&mut self, span: Span, inner: impl FnOnce(&mut Self) -> Option<MeaningValue>) -> Option<MeaningValue> {
        (self.depth, self.calls) = (self.depth + 1, self.calls + 1);
        if self.depth > MAX_DEPTH || self.calls > MAX_CALLS {
            return self.error(Code::Declaration, span, "this meaning calls itself, or is nested too deep");
        }
        let value = inner(self);
        self.depth -= 1;
        value
    }

    fn expr(&mut self, expr: &Expr, scope: &MeaningBindings) -> Option<MeaningValue> {
        let span = expr.span;
        match &expr.kind {
            &ExprKind::Int(number) => match i32::try_from(number) {
                Ok(number) => self.push(MeaningStep::Number(number), Sort::Number, span),
                Err(_) => self.error(Code::TypeMismatch, span, "a number in a meaning must fit 32 bits with its sign"),
            },
            &ExprKind::Bool(truth) => self.truth(truth, span),
            ExprKind::String(text) => Some(MeaningValue::String(text.clone())),
            ExprKind::Name(name) if &**name == "poison" => self.push(MeaningStep::Poison, Sort::Widthless, span),
            ExprKind::Name(name) if &**name == "undefined" => self.push(MeaningStep::Undefined, Sort::Widthless, span),
            ExprKind::Var(name) => {
                scope.iter().rfind(|entry| entry.0 == *name).map(|entry| entry.1.clone()).or_else(|| {
                    let known = scope.iter().map(|entry| format!("${}", entry.0));
                    self.checker
                        .error(Code::Unbound, span, format!("`${name}` is not defined"))
                        .suggest(&format!("${name}"), known);
                    None
                })
            }
            ExprKind::List(items) => {
                items.iter().map(|item| self.expr(item, scope)).collect::<Option<_>>().map(MeaningValue::List)
            }
            ExprKind::Tuple(items) => {
                items.iter().map(|item| self.expr(item, scope)).collect::<Option<_>>().map(MeaningValue::Fields)
            }
            ExprKind::Unary("!", inner) => {
                let inner = self.expr(inner, scope)?;
                self.not(&inner, span)
            }
            ExprKind::Unary("-", inner) => {
                let (zero, inner) = (self.push(MeaningStep::Number(0), Sort::Number, span)?, self.expr(inner, scope)?);
                self.binary(Binary::Subtract, &zero, &inner, span)
            }
            ExprKind::Binary(operator, a, b) => {
                let (a, b) = (self.expr(a, scope)?, self.expr(b, scope)?);
                self.operator(operator, &a, &b, span)
            }
            ExprKind::If(condition, a, b) => {
                let (condition, a, b) = (self.expr(condition, scope)?, self.expr(a, scope)?, self.expr(b, scope)?);
                self.choice(&condition, &a, &b, span)
            }
            ExprKind::Match(subject, arms) => self.cases(subject, arms, scope, span),
            ExprKind::Block(statements) => self.block(statements, scope, span),
            ExprKind::Call(callee, arguments) if callee.name().is_some() => self.call(callee, arguments, scope, span),
            _ => self.error(Code::Syntax, span, "this cannot be written in a meaning"),
        }
    }

    fn not(&mut self, value: &MeaningValue, span: Span) -> Option<MeaningValue> {
        let (no, yes) = (self.truth(false, span)?, self.truth(true, span)?);
        self.choice(value, &no, &yes, span)
    }

    fn choice(
        &mut self,
        condition: &MeaningValue,
        a: &MeaningValue,
        b: &MeaningValue,
        span: Span,
    ) -> Option<MeaningValue> {
        let test = self.sorted(condition, &[Sort::Bits, Sort::Fact], "a truth value as the condition", span)?;
        let is_fact = self.step(condition, span)?.1 == Sort::Fact;
        let ((a, first), (b, second)) = (self.step(a, span)?, self.step(b, span)?);
        let has_width = |sort| matches!(sort, Sort::Bits | Sort::Fact);
        let sort = match first {
            _ if is_fact && first == second => first,
            _ if has_width(first) || has_width(second) => Sort::Bits,
            _ => Sort::Widthless,
        };
        self.push(MeaningStep::If(test, a, b), sort, span)
    }

    fn operator(&mut self, operator: &str, a: &MeaningValue, b: &MeaningValue, span: Span) -> Option<MeaningValue> {
        if let Some(entry) = BINARY.iter().find(|entry| entry.0 == operator) {
            return self.binary(entry.1, a, b, span);
        }
        let (binary, a, b) = match (operator, b) {
            ("&&", _) => return self.truth(false, span).and_then(|no| self.choice(a, b, &no, span)),
            ("||", _) => return self.truth(true, span).and_then(|yes| self.choice(a, &yes, b, span)),
            ("!=", _) => return self.operator("==", a, b, span).and_then(|equal| self.not(&equal, span)),
            ("<=", _) => return self.operator(">", a, b, span).and_then(|greater| self.not(&greater, span)),
            (">=", _) => return self.operator("<", a, b, span).and_then(|less| self.not(&less, span)),
            ("==", MeaningValue::String(name)) => return self.case(a, name, span),
            ("==", _) => return self.binary(Binary::Equal, a, b, span),
            ("<", _) => (Binary::LessSigned, a, b),
            (">", _) => (Binary::LessSigned, b, a),
            ("/", _) => (Binary::DivideSigned, a, b),
            ("%", _) => (Binary::RemainderSigned, a, b),
            (">>", _) => (Binary::ShiftRightSigned, a, b),
            _ => return self.error(Code::Syntax, span, format!("`{operator}` cannot be written in a meaning")),
        };
        let expected = format!("numbers for `{operator}`: bits have no sign, so use `slt`, `udiv`, `ashr` or the like");
        self.sorted(a, &[Sort::Number], &expected, span)?;
        self.sorted(b, &[Sort::Number], &expected, span)?;
        self.binary(binary, a, b, span)
    }

    fn binary(&mut self, binary: Binary, a: &MeaningValue, b: &MeaningValue, span: Span) -> Option<MeaningValue> {
        let ((first, first_sort), (second, second_sort)) = (self.step(a, span)?, self.step(b, span)?);
        let sort = match (first_sort, second_sort) {
            (Sort::Number, Sort::Number) if binary.is_comparison() => Sort::Fact,
            (Sort::Number, Sort::Number) => Sort::Number,
            (Sort::Bits | Sort::Fact, _) | (_, Sort::Bits | Sort::Fact) => Sort::Bits,
            _ => {
                return self.error(
                    Code::TypeMismatch,
                    span,
                    "neither side has a width; give one with `zext` or `sext`",
                );
            }
        };
        self.push(MeaningStep::Binary(binary, first, second), sort, span)
    }

    /// The slot of an enum or of flags, and the number of one of its cases.
    fn case_of(&mut self, value: &MeaningValue, flags: bool, name: &[u8], span: Span) -> Option<(u8, i64)> {
        let expected = if flags {
            "expected an attribute that holds flags"
        } else {
            "expected an enum attribute that is not optional"
        };
        let Some((slot, def)) = self.enumeration(value).filter(|found| found.1.flags == flags) else {
            return self.error(Code::TypeMismatch, span, expected);
        };
        match def
            .value_of(name)
            .filter(|number| if flags { number.count_ones() == 1 } else { i32::try_from(*number).is_ok() })
        {
            Some(number) => Some((slot, number)),
            None => {
                let message = format!("\"{}\" is not one case of `{}`", String::from_utf8_lossy(name), def.name);
                self.error(Code::UnknownName, span, message)
            }
        }
    }

    fn enumeration(&self, value: &MeaningValue) -> Option<(u8, EnumDef)> {
        let &MeaningValue::Attribute(slot) = value else { return None };
        let attribute = self.op.attributes[slot as usize];
        let AttributeKind::Enum(def) = attribute.kind else { return None };
        (def.flags || !attribute.optional).then_some((slot, def))
    }

    fn case(&mut self, value: &MeaningValue, name: &[u8], span: Span) -> Option<MeaningValue> {
        if let MeaningValue::String(text) = value {
            return self.truth(**text == *name, span);
        }
        let (slot, number) = self.case_of(value, false, name, span)?;
        self.push(MeaningStep::Case(slot, number as i32), Sort::Bits, span)
    }

    fn cases(
        &mut self,
        subject: &Expr,
        arms: &[(Expr, Expr)],
        scope: &MeaningBindings,
        span: Span,
    ) -> Option<MeaningValue> {
        let subject = self.expr(subject, scope)?;
        let has_arm = |name: &[u8]| {
            arms.iter().any(|arm| match &arm.0.kind {
                ExprKind::String(text) => **text == *name,
                kind => matches!(kind, ExprKind::Wildcard),
            })
        };
        let is_covered = match (&subject, self.enumeration(&subject)) {
            (MeaningValue::String(text), _) => has_arm(text),
            (_, Some((_, def))) => def.cases.iter().all(|case| has_arm(case.0.as_bytes())),
            _ => matches!(arms.last(), Some((Expr { kind: ExprKind::Wildcard, .. }, _))),
        };
        if !is_covered {
            return self.error(Code::TypeMismatch, span, "this `match` must cover every case, or end in `_`");
        }
        let mut chain = None;
        for (pattern, result) in arms.iter().rev() {
            let result = self.expr(result, scope)?;
            chain = Some(match (&pattern.kind, chain) {
                (ExprKind::Wildcard, _) => result,
                (_, rest) => {
                    let wanted = self.expr(pattern, scope)?;
                    let test = self.operator("==", &subject, &wanted, pattern.span)?;
                    rest.map_or(Some(result.clone()), |rest| self.choice(&test, &result, &rest, pattern.span))?
                }
            });
        }
        chain
    }

    fn call(
        &mut self,
        callee: &Expr,
        arguments: &[Argument],
        scope: &MeaningBindings,
        span: Span,
    ) -> Option<MeaningValue> {
        let name = callee.name().unwrap_or_default();
        if let Some(label) = arguments.iter().find_map(|argument| argument.label.as_ref()) {
            return self.error(Code::Syntax, label.span, "in a meaning, arguments are given in order");
        }
        let values: Vec<MeaningValue> =
            arguments.iter().map(|argument| self.expr(&argument.value, scope)).collect::<Option<_>>()?;
        let declared = self.checker.meanings.get(name).map_or(&[][..], Vec::as_slice);
        let Some(&(_, record)) = self.checker.files.visibility.nearest(callee.span.file, declared).next() else {
            return self.built_in(name, &values, callee.span, span);
        };
        let mut inner = MeaningBindings::new();
        for (i, parameter) in record.parameters.iter().enumerate() {
            let value = match (values.get(i), &parameter.default) {
                (Some(value), _) => value.clone(),
                (None, Some(default)) => self.nested(span, |flat| flat.expr(default, &inner))?,
                (None, None) => break,
            };
            inner.push((parameter.name.text.clone(), value));
        }
        if values.len() > inner.len() || inner.len() < record.parameters.len() {
            return self.error(
                Code::Count,
                span,
                format!("`{name}` takes {}", counted(record.parameters.len(), "argument")),
            );
        }
        self.nested(span, |flat| match (&record.arguments[..], &record.body[..]) {
            ([formula], []) => flat.expr(formula, &inner),
            ([], body) => flat.block(body, &inner, record.span),
            _ => flat.error(Code::Declaration, record.span, "a `Meaning` has a formula or a body, not both"),
        })
    }

    fn built_in(&mut self, name: &str, values: &[MeaningValue], name_span: Span, span: Span) -> Option<MeaningValue> {
        let all = BINARY.iter().map(|entry| (entry.0, 2)).chain(COUNTS.iter().map(|entry| (entry.0, 1))).chain(OTHERS);
        let Some((_, count)) = all.clone().find(|entry| entry.0 == name) else {
            let known: Vec<&str> = all.map(|entry| entry.0).chain(self.checker.meanings.keys().copied()).collect();
            self.checker
                .error(Code::UnknownName, name_span, format!("there is no `Meaning` `{name}`"))
                .suggest(name, known);
            return None;
        };
        if values.len() != count {
            return self.error(Code::Count, span, format!("`{name}` takes {}", counted(count, "argument")));
        }
        let (step, sort) = match (name, values) {
            ("width", [MeaningValue::Result(i)]) => (MeaningStep::ResultWidth(*i), Sort::Number),
            ("width", [a]) => (MeaningStep::Width(self.bits(a, span)?), Sort::Number),
            ("is_poison", [a]) => (MeaningStep::IsPoison(self.step(a, span)?.0), Sort::Bits),
            ("any", [a]) => (MeaningStep::Any(self.bits(a, span)?), Sort::Bits),
            ("zext" | "sext" | "trunc", [a, width]) => {
                (MeaningStep::Resize(self.step(a, span)?.0, self.number(width, span)?, name == "sext"), Sort::Bits)
            }
            ("reverse", [a, size]) => {
                (MeaningStep::Binary(Binary::Reverse, self.bits(a, span)?, self.number(size, span)?), Sort::Bits)
            }
            ("contains", [MeaningValue::List(flags), MeaningValue::String(flag)]) => (
                MeaningStep::Truth(
                    flags.iter().any(|other| matches!(other, MeaningValue::String(text) if text == flag)),
                ),
                Sort::Fact,
            ),
            ("contains", [flags, MeaningValue::String(flag)]) => {
                let (slot, bit) = self.case_of(flags, true, flag, span)?;
                (MeaningStep::Flag(slot, bit.trailing_zeros() as u8), Sort::Bits)
            }
            ("contains", _) => return self.error(Code::TypeMismatch, span, "write `contains($flags, \"name\")`"),
            (_, [a, b]) => return self.operator(name, a, b, span),
            _ => (
                MeaningStep::Count(COUNTS.iter().find(|entry| entry.0 == name)?.1, self.bits(&values[0], span)?),
                Sort::Bits,
            ),
        };
        self.push(step, sort, span)
    }
}
