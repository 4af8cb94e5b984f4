//! Expressions: literals, names, operators, lists and choices.

use super::coerce::is_unset;
use super::names::{Named, integer_type};
use super::print::joined;
use super::{Checker, Helper, Typed};
use crate::types::Ty;
use patternc_schema::diagnostic::Code;
use patternc_schema::natives::Native;
use patternc_schema::program::Expr;
use patternc_schema::source::Span;
use patternc_schema::{FunctionId, ParameterKind};
use patternc_syntax::ast::{self, Clause, ExprKind, Ident};

/// A constant is checked when it is first needed, because its type is inferred.
#[derive(Clone)]
pub(super) enum Progress {
    Waiting,
    Started,
    Done(Expr, Ty),
}

const ARITHMETIC: [(&str, Native); 10] = [
    ("+", Native::Add),
    ("-", Native::Subtract),
    ("*", Native::Multiply),
    ("/", Native::Divide),
    ("%", Native::Remainder),
    ("<<", Native::ShiftLeft),
    (">>", Native::ShiftRight),
    ("&", Native::BitAnd),
    ("|", Native::BitOr),
    ("^", Native::BitXor),
];

impl Checker<'_> {
    pub(super) fn expr(&mut self, expr: &ast::Expr) -> Typed {
        self.limited(expr.span, |checker| checker.expr_by_kind(expr))
    }

    fn expr_by_kind(&mut self, expr: &ast::Expr) -> Typed {
        let span = expr.span;
        let (code, ty) = match &expr.kind {
            ExprKind::Int(number) => (Expr::Word(*number), Ty::Int),
            ExprKind::Float(digits) => {
                self.error(Code::TypeMismatch, span, "rules compute with no floats, and only match and build them")
                    .help(format!("write `(const {digits})`"));
                return Typed::error(span);
            }
            ExprKind::Bool(truth) => (Expr::Word((*truth).into()), Ty::Bool),
            ExprKind::String(bytes) => (Expr::String(self.string_id(bytes)), Ty::String),
            ExprKind::Unset => (Expr::NOTHING, Ty::Unset),
            ExprKind::Var(name) => return self.variable(name, span),
            ExprKind::Name(name) => return self.named(name, expr),
            ExprKind::Generic(..) => return self.construct(expr),
            ExprKind::Call(callee, arguments) => return self.call_expr(callee, arguments, span),
            ExprKind::Field(..) | ExprKind::Index(..) => return self.access(expr),
            ExprKind::Dag(_) => return self.hinted(expr, None),
            ExprKind::Unary("&", place) => return self.address_of(place, span),
            ExprKind::Unary("!", inner) => (Expr::native(Native::Not, [self.expect(inner, &Ty::Bool)]), Ty::Bool),
            ExprKind::Unary(_, inner) => {
                (Expr::native(Native::Subtract, [Expr::Word(0), self.expect(inner, &Ty::Int)]), Ty::Int)
            }
            ExprKind::Binary("&&" | "is", ..) => (self.scoped(|checker| checker.condition(expr)), Ty::Bool),
            ExprKind::Binary("||", a, b) => (self.expect(a, &Ty::Bool).or(self.expect(b, &Ty::Bool)), Ty::Bool),
            ExprKind::Wildcard | ExprKind::Rest | ExprKind::Bind(..) | ExprKind::Binary("where", ..) => {
                self.error(Code::Syntax, span, "this can only be written in a pattern");
                return Typed::error(span);
            }
            ExprKind::Binary(operator, a, b) => {
                let (a, b) = (self.expr(a), self.expr(b));
                return self.binary(operator, a, b, span);
            }
            ExprKind::Tuple(parts) => {
                let (parts, types) = parts.iter().map(|part| self.expr(part)).map(|part| (part.expr, part.ty)).unzip();
                (Expr::List(parts), Ty::Tuple(types))
            }
            ExprKind::List(items) => {
                let items = items.iter().map(|item| self.expr(item)).collect();
                let (items, ty) = self.unify(items);
                (Expr::List(items), Ty::list(ty))
            }
            ExprKind::Comprehension(item, clauses) => {
                // Leaving the function from here would leave the list half gathered.
                let returns = self.frame.returns.take();
                let (body, ty) =
                    self.outside_loops(|checker| checker.scoped(|checker| checker.comprehension(item, clauses)));
                self.frame.returns = returns;
                (self.gathered(body), Ty::list(ty))
            }
            ExprKind::If(..) | ExprKind::Match(..) => return self.choice(expr, &mut Self::expr),
            ExprKind::Block(statements) => self.block(statements),
        };
        Typed::new(code, ty, span)
    }

    /// A test whose bindings stay in scope, for the code that runs if it holds.
    pub(super) fn condition(&mut self, expr: &ast::Expr) -> Expr {
        match &expr.kind {
            ExprKind::Binary("&&", a, b) => self.condition(a).and(self.condition(b)),
            ExprKind::Binary("is", subject, pattern) => {
                let (value, mut steps) = (self.expr(subject), Vec::new());
                let value = self.hold(value, &mut steps);
                self.test(subject, value, pattern).after(steps)
            }
            _ => self.expect(expr, &Ty::Bool),
        }
    }

    /// An `if` or `match` expression, whose branches `branch` checks.
    pub(super) fn choice(&mut self, expr: &ast::Expr, branch: &mut dyn FnMut(&mut Self, &ast::Expr) -> Typed) -> Typed {
        let mut steps = Vec::new();
        let (arms, last): (Vec<(Expr, Typed)>, Typed) = match &expr.kind {
            ExprKind::If(condition, then, otherwise) => (
                vec![self.scoped(|checker| (checker.condition(condition), branch(checker, then)))],
                branch(self, otherwise),
            ),
            ExprKind::Match(subject, arms) => {
                let value = self.expr(subject);
                let value = self.hold(value, &mut steps);
                let arm = |(pattern, result): &(_, _)| {
                    self.scoped(|checker| (checker.test(subject, value.clone(), pattern), branch(checker, result)))
                };
                let arms = arms.iter().map(arm).collect();
                let reason = self.string(&format!("no case covers `{}`", self.quoted(subject.span)));
                let reason = match self.printed(value) {
                    Some(shown) => joined([reason, self.string(", which is "), shown]),
                    None => reason,
                };
                (arms, Typed::new(Expr::Fail(Box::new(reason)), Ty::Never, expr.span))
            }
            _ => return branch(self, expr),
        };
        let (tests, mut results): (Vec<Expr>, Vec<Typed>) = arms.into_iter().unzip();
        results.push(last);
        let (mut results, ty) = match results.iter().any(|result| result.ty == Ty::Void) {
            true => (results.into_iter().map(|result| result.expr).collect(), Ty::Void),
            false => self.unify(results),
        };
        let last = results.pop().unwrap_or_default();
        let chain = tests.into_iter().zip(results).rfold(last, |rest, (test, result)| Expr::choose(test, result, rest));
        Typed::new(chain.after(steps), ty, expr.span)
    }

    pub(super) fn equality(&mut self, a: Typed, b: Typed) -> Expr {
        let (is_with_unset, span) = (a.ty == Ty::Unset || b.ty == Ty::Unset, a.span.to(b.span));
        let (pair, ty) = self.unify(vec![a, b]);
        let (mut leaf, mut depth) = (&ty, 0);
        while let Ty::List(item) = leaf {
            (leaf, depth) = (item, depth + 1);
        }
        let leaves = Ty::comparison(leaf);
        if !is_with_unset
            && matches!(
                leaf,
                Ty::Tuple(_) | Ty::Record(_) | Ty::Map(_) | Ty::Layout(_) | Ty::Variable(_) | Ty::Void | Ty::Point
            )
        {
            self.error(Code::TypeMismatch, span, format!("values of type `{}` cannot be compared", self.show(&ty)));
        }
        match depth {
            _ if is_with_unset => Expr::Native(Native::Equal, pair),
            0 => Expr::Native([Native::Equal, Native::SameType, Native::SameId][leaves as usize], pair),
            _ => Expr::Native(
                Native::EqualLists,
                pair.into_iter().chain([Expr::Word(depth), Expr::Word(leaves as i64)]).collect(),
            ),
        }
    }

    pub(super) fn constant(&mut self, id: u32) -> Option<(Expr, Ty)> {
        let (record, progress) = self.constants[id as usize].clone();
        match progress {
            Progress::Done(value, ty) => return Some((value, ty)),
            Progress::Started => {
                self.error(Code::Declaration, record.span, format!("`{}` is defined by itself", record.name()));
                return None;
            }
            Progress::Waiting => self.constants[id as usize].1 = Progress::Started,
        }
        let function = self.new_function(record.name(), record.span, &[], |checker| {
            let value = checker.expr(&record.arguments[0]);
            (value.expr, value.ty)
        });
        let value = match &self.functions[function as usize].body {
            literal @ (Expr::Word(_) | Expr::String(_)) => literal.clone(),
            _ => Expr::Call(function, Vec::new(), record.span),
        };
        self.constants[id as usize].1 = Progress::Done(value, self.function_types[function as usize].1.clone());
        self.constant(id)
    }

    /// The text of a value, for `#`.
    pub(super) fn printed(&mut self, value: Typed) -> Option<Expr> {
        Some(match value.ty {
            Ty::String | Ty::Error | Ty::Never => value.expr,
            Ty::Int => Expr::native(Native::ShowInt, [value.expr]),
            Ty::Bool => Expr::choose(value.expr, self.string("true"), self.string("false")),
            Ty::Type(_) | Ty::Attr(_) => Expr::native(Native::ShowTerm, [value.expr]),
            Ty::Op(_) => Expr::native(Native::OpName, [value.expr]),
            Ty::List(item) => {
                let mut can_print = true;
                let texts = self.map_list(value.expr, |checker, expr, _| {
                    let text = checker.printed(Typed::new(expr, *item, value.span));
                    can_print = text.is_some();
                    text.unwrap_or_default()
                });
                can_print.then(|| Expr::native(Native::ShowList, [texts]))?
            }
            _ => return None,
        })
    }

    fn named(&mut self, name: &str, expr: &ast::Expr) -> Typed {
        let span = expr.span;
        if let (None, Some(function)) = (self.find(name, span), self.integer_type_function(name)) {
            return Typed::new(Expr::Call(function, Vec::new(), span), self.shape_of(expr).unwrap_or(Ty::TYPE), span);
        }
        if let Some(jump) = self.find(name, span).is_none().then(|| self.jump(name, span)).flatten() {
            return jump;
        }
        match self.resolve(name, span, "name") {
            Some(Named::Term(_) | Named::Layout(_)) => self.construct(expr),
            Some(Named::Constant(id)) => {
                self.constant(id).map_or(Typed::error(span), |(value, ty)| Typed::new(value, ty, span))
            }
            Some(Named::Option(id)) => {
                let ty = match self.options[id as usize].kind {
                    ParameterKind::Int => Ty::Int,
                    ParameterKind::Bool => Ty::Bool,
                    _ => Ty::String,
                };
                Typed::new(Expr::native(Native::Option, [Expr::Word(id.into())]), ty, span)
            }
            Some(item) => {
                let error = self.error(Code::TypeMismatch, span, format!("`{name}` is not a value"));
                if let Named::Op(_) = item {
                    error.help(format!("an op is built by `({name} ...)`"));
                }
                Typed::error(span)
            }
            None => Typed::error(span),
        }
    }

    fn integer_type_function(&mut self, name: &str) -> Option<FunctionId> {
        let ((width, signedness), term) = (integer_type(name)?, self.builtin_term("builtin.integer")?);
        Some(self.helper(Helper::IntegerType(name.to_owned()), name, &[], |checker| {
            let parameters = vec![Expr::Word(width), signedness.map_or(Expr::NOTHING, |text| checker.string(text))];
            (Expr::native(Native::Term, [Expr::TermKind(term), Expr::List(parameters)]), Ty::TYPE)
        }))
    }

    fn binary(&mut self, operator: &str, a: Typed, b: Typed, span: Span) -> Typed {
        let (code, ty) = match operator {
            "==" => (self.equality(a, b), Ty::Bool),
            "!=" => (Expr::native(Native::Not, [self.equality(a, b)]), Ty::Bool),
            "<" | "<=" | ">" | ">=" => {
                let pair = [self.coerce(a, &Ty::Int), self.coerce(b, &Ty::Int)];
                let test =
                    Expr::native(if matches!(operator, "<" | ">=") { Native::Less } else { Native::Greater }, pair);
                (if operator.len() == 2 { Expr::native(Native::Not, [test]) } else { test }, Ty::Bool)
            }
            "??" => {
                let mut steps = Vec::new();
                let a = self.hold(a, &mut steps);
                let is_missing = is_unset(a.expr.clone(), &a.ty);
                let (mut pair, ty) = self.unify(vec![a, b]);
                let (b, a) = (pair.pop().unwrap_or_default(), pair.pop().unwrap_or_default());
                (Expr::choose(is_missing, b, a).after(steps), ty)
            }
            "#" if matches!(a.ty, Ty::List(_)) && b.ty != Ty::String => {
                let (pair, ty) = self.unify(vec![a, b]);
                (Expr::Native(Native::JoinLists, pair), ty)
            }
            "#" => {
                let texts = [a, b].map(|side| {
                    self.printed(side.clone()).unwrap_or_else(|| {
                        self.mismatch(&side, "a list, or something that can be printed");
                        Expr::NOTHING
                    })
                });
                (joined(texts), Ty::String)
            }
            _ if [&a, &b].iter().all(|side| self.fit(&side.ty, &Ty::Int).is_some()) => {
                let native = ARITHMETIC.iter().find(|entry| entry.0 == operator).map_or(Native::Add, |entry| entry.1);
                let ty = if a.ty == Ty::Error || b.ty == Ty::Error { Ty::Error } else { Ty::Int };
                (Expr::native(native, [self.coerce(a, &Ty::Int), self.coerce(b, &Ty::Int)]), ty)
            }
            _ => {
                let name = Ident { text: format!("operator{operator}").into(), span };
                if self.is_function(&name) {
                    return self.call(&name, vec![(None, a), (None, b)], span);
                }
                self.mismatch(if a.ty == Ty::Int { &b } else { &a }, &format!("an `int` for `{operator}`"));
                return Typed::error(span);
            }
        };
        Typed::new(code, ty, span)
    }

    fn comprehension(&mut self, item: &ast::Expr, clauses: &[Clause]) -> (Expr, Ty) {
        match clauses.split_first() {
            None => {
                let item = self.expr(item);
                (Expr::native(Native::Gather, [item.expr]), item.ty)
            }
            Some((Clause::If(condition), rest)) => {
                let (condition, (body, ty)) = (self.condition(condition), self.comprehension(item, rest));
                (Expr::choose(condition, body, Expr::NOTHING), ty)
            }
            Some((Clause::Foreach(head), rest)) => self.foreach(head, |checker| checker.comprehension(item, rest)),
        }
    }
}
