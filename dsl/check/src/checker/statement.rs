//! Statements.

use super::{Checker, Typed};
use crate::types::Ty;
use patternc_schema::diagnostic::Code;
use patternc_schema::natives::Native;
use patternc_schema::program::Expr;
use patternc_schema::source::Span;
use patternc_syntax::ast::{self, ExprKind, Ident, LoopHead, Statement, StatementKind};

impl Checker<'_> {
    /// The type is `Never` if the end cannot be reached, and otherwise `Void`.
    pub(super) fn block(&mut self, statements: &[Statement]) -> (Expr, Ty) {
        self.scoped(|checker| checker.statements(statements))
    }

    /// [`Checker::block`], leaving its variables in scope.
    pub(super) fn statements(&mut self, statements: &[Statement]) -> (Expr, Ty) {
        let mut leaves = false;
        let steps = statements.iter().map(|statement| {
            let (step, ty) = self.statement(statement);
            leaves |= ty == Ty::Never;
            step
        });
        (Expr::Sequence(steps.collect()), if leaves { Ty::Never } else { Ty::Void })
    }

    pub(super) fn foreach<T>(&mut self, head: &LoopHead, body: impl FnOnce(&mut Self) -> (Expr, T)) -> (Expr, T) {
        let list = self.outside_loops(|checker| checker.expr(&head.list));
        let item_type = match &list.ty {
            Ty::List(item) => (**item).clone(),
            _ => {
                self.mismatch(&list, "a list");
                Ty::Error
            }
        };
        self.scoped(|checker| {
            let (item, position, mut steps) =
                (checker.temporary(), head.position.as_ref().map(|_| checker.temporary()), Vec::new());
            if let (Some(binder), Some(position)) = (&head.position, position) {
                checker.destructure(binder, Typed::new(Expr::Local(position), Ty::Int, binder.span), &mut steps);
            }
            checker.destructure(&head.item, Typed::new(Expr::Local(item), item_type, head.list.span), &mut steps);
            let (body, result) = body(checker);
            (Expr::Foreach { position, item, list: Box::new(list.expr), body: Box::new(body.after(steps)) }, result)
        })
    }

    pub(super) fn return_statement(&mut self, value: Option<&ast::Expr>, span: Span) -> Expr {
        let Some(ty) = self.frame.returns.clone() else {
            self.error(Code::Syntax, span, "there can be no `return` here");
            return Expr::NOTHING;
        };
        let value = match value {
            _ if self.frame.rule.as_ref().is_some_and(|rule| rule.root.is_some() || rule.is_open) => {
                self.replacement(value, span)
            }
            Some(value) => self.expect(value, &ty),
            None => self.coerce(Typed::new(Expr::NOTHING, Ty::Void, span), &ty),
        };
        let Some(saved) = self.frame.saved_point else { return Expr::Return(Box::new(value)) };
        let result = self.temporary();
        Expr::Return(Box::new(Expr::Local(result)))
            .after(vec![Expr::set(result, value), Expr::native(Native::MoveTo, [Expr::Local(saved)])])
    }

    fn statement(&mut self, statement: &Statement) -> (Expr, Ty) {
        let span = statement.span;
        let step = match &statement.kind {
            StatementKind::Let { ty, binder, value } => self.let_statement(ty.as_ref(), binder, value),
            StatementKind::Assign(target, value) => self.assign(target, value),
            StatementKind::Foreach(head, body) => self.foreach(head, |checker| checker.loop_body(body)).0,
            StatementKind::While(condition, body) => self.scoped(|checker| {
                let condition = checker.outside_loops(|checker| checker.condition(condition));
                Expr::While(Box::new([condition, checker.loop_body(body).0]))
            }),
            StatementKind::Return(value) => return (self.return_statement(value.as_ref(), span), Ty::Never),
            StatementKind::Field(field) => self.lay_out_field(field),
            StatementKind::Expr(expr) => {
                let value = self.expr(expr);
                return (value.expr, if value.ty == Ty::Never { Ty::Never } else { Ty::Void });
            }
            StatementKind::If(condition, then, otherwise) => {
                let (condition, then) = self.scoped(|checker| (checker.condition(condition), checker.block(then)));
                let otherwise = self.block(otherwise);
                return (
                    Expr::choose(condition, then.0, otherwise.0),
                    if then.1 == Ty::Never { otherwise.1 } else { Ty::Void },
                );
            }
            StatementKind::Require(condition, reason) => {
                // The reason is checked first, as it cannot use what only holds when the condition does.
                let reason = match reason {
                    Some(reason) => Expr::Fail(Box::new(self.expect(reason, &Ty::String))),
                    None => self.fail(&format!("requires `{}`", self.quoted(condition.span))),
                };
                Expr::choose(self.condition(condition), Expr::NOTHING, reason)
            }
            StatementKind::At(point, body) => {
                let (point, saved, outer) = (self.expect(point, &Ty::Point), self.temporary(), self.frame.saved_point);
                self.frame.saved_point = outer.or(Some(saved));
                let in_loop = self.frame.in_loop;
                self.frame.in_loop = in_loop.map(|outer| outer.or(Some(saved)));
                let (body, ty) = self.block(body);
                self.frame.in_loop = in_loop;
                self.frame.saved_point = outer;
                let steps = vec![
                    Expr::set(saved, Expr::native(Native::MoveTo, [point])),
                    body,
                    Expr::native(Native::MoveTo, [Expr::Local(saved)]),
                ];
                return (Expr::Sequence(steps), ty);
            }
            StatementKind::Setting(setting) => {
                let error = self.error(Code::Syntax, setting.name.span, "a variable's name begins with `$`");
                error.suggestion = Some(format!("${}", setting.name.text));
                Expr::NOTHING
            }
            StatementKind::Method(_) => {
                self.error(Code::Syntax, span, "a `def` inside another is a method, and there is no interface here")
                    .help("close the definition before this with `}`, or list an interface among the op's traits");
                Expr::NOTHING
            }
            StatementKind::Derive(..) => {
                self.error(Code::Syntax, span, "`derive` belongs directly in an op's declaration");
                Expr::NOTHING
            }
        };
        (step, Ty::Void)
    }

    fn let_statement(&mut self, ty: Option<&ast::Expr>, binder: &ast::Expr, value: &ast::Expr) -> Expr {
        let mut value = self.expr(value);
        if let Some(ty) = ty {
            let ty = self.resolve_type(ty);
            value = Typed::new(self.coerce(value.clone(), &ty), ty, value.span);
        } else if value.ty.has(&|ty| matches!(ty, Ty::Unset | Ty::Never | Ty::Void)) {
            let problem = if value.ty == Ty::Void { "this gives no value" } else { "the type of this is not known" };
            self.error(Code::TypeMismatch, value.span, problem)
                .help("a type can be given, as in `let list<Value> $x = [];`");
            value.ty = Ty::Error;
        }
        let mut steps = Vec::new();
        self.destructure(binder, value, &mut steps);
        Expr::Sequence(steps)
    }

    fn destructure(&mut self, binder: &ast::Expr, value: Typed, steps: &mut Vec<Expr>) {
        match &binder.kind {
            ExprKind::Var(name) => steps.push(self.bind(&Ident { text: name.clone(), span: binder.span }, value)),
            ExprKind::Tuple(binders) => {
                let value = self.as_tuple(value);
                let types = match &value.ty {
                    Ty::Tuple(types) if types.len() == binders.len() => types.clone(),
                    _ => {
                        self.mismatch(&value, &format!("a tuple of {}", binders.len()));
                        vec![Ty::Error; binders.len()]
                    }
                };
                let tuple = self.hold(value, steps);
                for (i, (binder, ty)) in binders.iter().zip(types).enumerate() {
                    self.destructure(binder, Typed::new(tuple.expr.clone().part(i), ty, tuple.span), steps);
                }
            }
            _ => steps.push(value.expr),
        }
    }

    fn loop_body(&mut self, body: &[Statement]) -> (Expr, Ty) {
        let outer = self.frame.in_loop.replace(None);
        let body = self.block(body);
        self.frame.in_loop = outer;
        body
    }

    /// Checks what a `break` cannot leave, such as a loop's head.
    pub(super) fn outside_loops<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.frame.in_loop.take();
        let result = check(self);
        self.frame.in_loop = outer;
        result
    }

    /// `break` or `continue`, unless the file has its own meaning for the word.
    pub(super) fn jump(&mut self, name: &str, span: Span) -> Option<Typed> {
        let jump = match name {
            "break" => Expr::Break,
            "continue" => Expr::Continue,
            _ => return None,
        };
        let Some(saved) = self.frame.in_loop else {
            self.error(Code::Syntax, span, format!("`{name}` belongs in the body of a `foreach` or a `while`"));
            return Some(Typed::error(span));
        };
        let steps = saved.map(|saved| Expr::native(Native::MoveTo, [Expr::Local(saved)]));
        Some(Typed::new(jump.after(Vec::from_iter(steps)), Ty::Never, span))
    }
}
