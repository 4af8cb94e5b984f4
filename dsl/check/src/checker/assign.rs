//! Assignment: to a variable, or to an item, a field or an entry that is reached from one.

use patternc_schema::diagnostic::Code;
use patternc_schema::natives::Native;
use patternc_schema::program::{Expr, Local};
use patternc_syntax::ast::{self, ExprKind};

use super::frame::{VariableOrigin, root_variable};
use super::{Checker, Typed};
use crate::types::Ty;

/// One step of a path such as `$a.b[i]`. Both expressions may be evaluated again.
struct PathStep {
    container: Typed,
    key: Expr,
}

impl Checker<'_> {
    pub(super) fn assign(&mut self, target: &ast::Expr, value: &ast::Expr) -> Expr {
        let name = root_variable(target);
        let variable = name.map(|name| self.glance(name, target.span));
        let is_written = name.and_then(|name| self.peek(name)).is_some_and(|it| it.origin == VariableOrigin::Written);
        let value = self.expr(value);
        let local = match variable {
            Some(Typed { ty: Ty::Error, .. }) => return Expr::NOTHING,
            Some(Typed { expr: Expr::Local(local), ty, .. }) if is_written => match (&target.kind, &ty) {
                (ExprKind::Var(_), _) => return Expr::set(local, self.coerce(value, &ty)),
                (_, Ty::Layout(_)) => return Expr::set(local, self.assign_field(target, value)),
                _ => Some(local),
            },
            _ => None,
        };
        let (mut steps, mut links) = (Vec::new(), Vec::new());
        let value = self.hold(value, &mut steps);
        let ty = self.path(target, &mut links, &mut steps).ty;
        if ty == Ty::Error {
            return Expr::NOTHING;
        }
        let value = self.coerce(value, &ty);
        let owner = name.and_then(|name| self.owner(name));
        let write = write_back(links, value, local, owner).unwrap_or_else(|| {
            self.error(Code::TypeMismatch, target.span, "this cannot be assigned")
                .help("only a variable can, an item or a field inside one, or an entry of a map");
            Expr::NOTHING
        });
        write.after(steps)
    }

    /// Evaluates the containers and keys on the way to a place, and gives the code that reads it.
    fn path(&mut self, target: &ast::Expr, links: &mut Vec<PathStep>, steps: &mut Vec<Expr>) -> Typed {
        let subject = match &target.kind {
            ExprKind::Field(subject, _) | ExprKind::Index(subject, _) => self.path(subject, links, steps),
            ExprKind::Var(name) => return self.glance(name, target.span),
            _ => return self.expr(target),
        };
        let container = self.hold(subject, steps);
        let (key, ty) = match (&target.kind, &container.ty) {
            (ExprKind::Index(_, key), Ty::Map(parts)) => {
                let key = self.expr(key);
                (self.map_key(key, &parts[0]), parts[1].clone())
            }
            (ExprKind::Index(_, index), Ty::List(item)) => (self.expect(index, &Ty::Int), (**item).clone()),
            (ExprKind::Field(_, name), &Ty::Record(record)) => match self.require_field(record, name) {
                Some((position, ty)) => (Expr::number(position), ty),
                None => return Typed::error(target.span),
            },
            _ => {
                self.mismatch(&container, "a list, a map, a record, or a variable that holds a layout");
                return Typed::error(target.span);
            }
        };
        let key = self.hold(Typed::new(key, Ty::Int, target.span), steps).expr;
        let (held, unset) = (container.expr.clone(), super::coerce::unset(&ty));
        let read = match container.ty {
            Ty::Map(_) => Expr::native(Native::MapGet, [held, key.clone(), unset]),
            _ => Expr::native(Native::Item, [held, key.clone()]),
        };
        links.push(PathStep { container, key });
        Typed::new(read, ty, target.span)
    }
}

/// Lists and records are values, so each is made anew, up to a map or else the variable.
fn write_back(
    mut links: Vec<PathStep>,
    mut value: Expr,
    variable: Option<Local>,
    owner: Option<Local>,
) -> Option<Expr> {
    while let Some(PathStep { container, key }) = links.pop() {
        match (container.ty, owner.zip(variable).filter(|_| links.is_empty())) {
            (Ty::Map(_), _) => return Some(Expr::native(Native::MapSet, [container.expr, key, value])),
            // The variable's own list is copied once, and changed in place until something else gets hold of it.
            (Ty::List(_), Some((owner, variable))) => {
                let changed = Expr::native(Native::WithItem, [container.expr, key, value, Expr::Local(owner)]);
                return Some(Expr::set(variable, Expr::Local(owner)).after(vec![Expr::set(owner, changed)]));
            }
            _ => value = Expr::native(Native::WithItem, [container.expr, key, value, Expr::NOTHING]),
        }
    }
    Some(Expr::set(variable?, value))
}
