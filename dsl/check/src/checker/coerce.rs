//! Where a value of one type may stand for another, and the code that this takes.

use super::print::joined;
use super::{Checker, Typed};
use crate::types::{Shape, Ty};
use patternc_schema::diagnostic::Code;
use patternc_schema::natives::Native;
use patternc_schema::program::Expr;
use patternc_schema::{Arity, UNSET_INT};
use patternc_syntax::ast;

/// How well a value fits, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Exact,
    /// It is tested when the rule runs.
    Checked,
    Converted,
}

pub(super) fn unset(ty: &Ty) -> Expr {
    Expr::Word(if *ty == Ty::Int { UNSET_INT } else { 0 })
}

pub(super) fn is_unset(value: Expr, ty: &Ty) -> Expr {
    Expr::native(Native::Equal, [value, unset(ty)])
}

pub(super) fn is_set(value: Expr, ty: &Ty) -> Expr {
    Expr::native(Native::Not, [is_unset(value, ty)])
}

impl Checker<'_> {
    pub(super) fn fit(&self, from: &Ty, to: &Ty) -> Option<Fit> {
        let by_shape = |a: &Shape, b: &Shape| {
            if a.is_within(b) { Some(Fit::Exact) } else { a.overlaps(b).then_some(Fit::Checked) }
        };
        let converted = |fit: Option<Fit>| fit.map(|_| Fit::Converted);
        match (from, to) {
            _ if from == to => Some(Fit::Exact),
            (Ty::Error | Ty::Never, _) | (_, Ty::Error) | (Ty::Op(_), Ty::Op(None)) => Some(Fit::Exact),
            (Ty::Unset, Ty::Int) => Some(Fit::Converted),
            (Ty::Unset, _) => (!matches!(to, Ty::Void | Ty::Variable(_) | Ty::Never)).then_some(Fit::Exact),
            (Ty::Type(a), Ty::Type(b)) | (Ty::Attr(a), Ty::Attr(b)) | (Ty::Value(a), Ty::Value(b)) => by_shape(a, b),
            (Ty::Op(None), Ty::Op(_)) => Some(Fit::Checked),
            (Ty::Op(op), Ty::Value(_)) => converted(self.fit(&self.sole_result_type(*op)?, to)),
            (Ty::Op(_), Ty::List(item)) if matches!(**item, Ty::Value(_)) => Some(Fit::Converted),
            (Ty::Layout(_), Ty::Value(_)) => Some(Fit::Converted),
            (Ty::Value(shape), Ty::Layout(layout)) => converted(by_shape(shape, &self.layout_subject(*layout)?)),
            (Ty::Record(id), Ty::Tuple(_)) => converted(self.fit(&self.records[*id as usize].tuple(), to)),
            (Ty::Tuple(_), Ty::Record(id)) => converted(self.fit(from, &self.records[*id as usize].tuple())),
            (Ty::List(a), Ty::List(b)) => self.fit(a, b),
            (Ty::Tuple(a), Ty::Tuple(b)) if a.len() == b.len() => {
                a.iter().zip(b).try_fold(Fit::Exact, |worst, (a, b)| Some(worst.max(self.fit(a, b)?)))
            }
            _ => None,
        }
    }

    /// Checks an expression that must have this type.
    pub(super) fn expect(&mut self, expr: &ast::Expr, ty: &Ty) -> Expr {
        let value = self.expr(expr);
        self.coerce(value, ty)
    }

    pub(super) fn coerce(&mut self, value: Typed, to: &Ty) -> Expr {
        let span = value.span;
        match self.fit(&value.ty, to) {
            Some(Fit::Exact) => return value.expr,
            Some(_) => {}
            None => {
                self.mismatch(&value, &format!("`{}`", self.show(to)));
                return Expr::NOTHING;
            }
        }
        match (value.ty.clone(), to) {
            (Ty::Unset, _) => {
                unset(to).after(if matches!(value.expr, Expr::Word(_)) { Vec::new() } else { vec![value.expr] })
            }
            (Ty::Op(_), Ty::Value(_)) => {
                self.coerce(Typed::new(Expr::native(Native::SoleResult, [value.expr]), Ty::VALUE, span), to)
            }
            (Ty::Op(_), Ty::List(_)) => {
                self.coerce(Typed::new(Expr::native(Native::Results, [value.expr]), Ty::list(Ty::VALUE), span), to)
            }
            (Ty::Record(_), _) => self.coerce(self.as_tuple(value), to),
            (_, Ty::Record(id)) => self.coerce(value, &self.records[*id as usize].tuple()),
            (Ty::Layout(_), _) => self.coerce(Typed::new(value.expr.part(0), Ty::VALUE, span), to),
            (Ty::Value(_), Ty::Layout(layout)) => self.view_by_own_type(value, *layout),
            (Ty::List(from), Ty::List(to)) => match value.expr {
                Expr::List(items) => Expr::List(
                    items.into_iter().map(|item| self.coerce(Typed::new(item, (*from).clone(), span), to)).collect(),
                ),
                list => self.map_list(list, |checker, item, _| checker.coerce(Typed::new(item, *from, span), to)),
            },
            (Ty::Tuple(from), Ty::Tuple(to)) => {
                let mut steps = Vec::new();
                let tuple = self.hold(value, &mut steps).expr;
                let parts = from.into_iter().zip(to).enumerate();
                Expr::List(
                    parts
                        .map(|(i, (from, to))| self.coerce(Typed::new(tuple.clone().part(i), from, span), to))
                        .collect(),
                )
                .after(steps)
            }
            _ => self.downcast(value, to),
        }
    }

    pub(super) fn mismatch(&mut self, value: &Typed, expected: &str) {
        if !value.ty.has(&|ty| *ty == Ty::Error) {
            self.error(
                Code::TypeMismatch,
                value.span,
                format!("expected {expected}, found `{}`", self.show(&value.ty)),
            );
        }
    }

    /// Brings values to one type.
    pub(super) fn unify(&mut self, values: Vec<Typed>) -> (Vec<Expr>, Ty) {
        let mut ty = Ty::Never;
        for value in &values {
            ty = ty.join(&value.ty).unwrap_or_else(|| {
                self.mismatch(value, &format!("`{}`, like the one before", self.show(&ty.widened())));
                Ty::Error
            });
        }
        (values.into_iter().map(|value| self.coerce(value, &ty)).collect(), ty)
    }

    /// A new list, of what `each` makes from an item and its position.
    pub(super) fn map_list(&mut self, list: Expr, each: impl FnOnce(&mut Self, Expr, Expr) -> Expr) -> Expr {
        let (position, item) = (self.temporary(), self.temporary());
        let body = Expr::native(Native::Gather, [each(self, Expr::Local(item), Expr::Local(position))]);
        self.gathered(Expr::Foreach { position: Some(position), item, list: Box::new(list), body: Box::new(body) })
    }

    /// The list of what `body` gives to the `gather` native.
    pub(super) fn gathered(&mut self, body: Expr) -> Expr {
        let mark = self.temporary();
        Expr::native(Native::EndGather, [Expr::Local(mark)])
            .after(vec![Expr::set(mark, Expr::native(Native::BeginGather, [])), body])
    }

    fn sole_result_type(&self, op: Option<u32>) -> Option<Ty> {
        let Some(op) = op.map(|op| &self.ops[op as usize]) else { return Some(Ty::VALUE) };
        match op.def.results {
            [] => None,
            [_] => Some(Ty::Value(op.result_shapes[0].clone())),
            groups => (groups.iter().filter(|group| group.arity == Arity::One).count() < 2).then_some(Ty::VALUE),
        }
    }

    /// `?` passes, as it belongs to every type.
    fn downcast(&mut self, value: Typed, to: &Ty) -> Expr {
        let (mut steps, span) = (Vec::new(), value.span);
        let held = self.hold(value, &mut steps).expr;
        let subject =
            if matches!(to, Ty::Value(_)) { Expr::native(Native::TypeOf, [held.clone()]) } else { held.clone() };
        let (test, found) = match to {
            Ty::Op(Some(op)) => (
                Expr::native(Native::IsOp, [held.clone(), Expr::OpKind(*op)]),
                Expr::native(Native::OpName, [held.clone()]),
            ),
            _ => (self.shape_test(subject.clone(), &to.shape()), Expr::native(Native::ShowTerm, [subject])),
        };
        let expected = self.show(&if let Ty::Value(shape) = to { Ty::Type(shape.clone()) } else { to.clone() });
        let reason = self.string(&format!("`{}` must be {expected}, but is ", self.quoted(span)));
        let fail = Expr::Fail(Box::new(joined([reason, found])));
        steps.push(Expr::choose(is_unset(held.clone(), to).or(test), Expr::NOTHING, fail));
        held.after(steps)
    }
}
