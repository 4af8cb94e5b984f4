//! The function being checked: its locals, and the variables in scope.

use std::sync::Arc;

use super::{Checker, Helper, Typed};
use crate::types::Ty;
use patternc_schema::FunctionId;
use patternc_schema::diagnostic::Code;
use patternc_schema::program::{Expr, Function, Local};
use patternc_schema::source::Span;
use patternc_syntax::ast::{self, ExprKind, Ident, Statement, StatementKind};

#[derive(Default)]
pub(super) struct FunctionFrame {
    locals: Vec<String>,
    scope: Vec<Variable>,
    /// The variables that are assigned somewhere. Nothing is assumed about what they hold.
    pub assigned: Vec<Arc<str>>,
    /// What `return` gives. `None` where there can be no `return`.
    pub returns: Option<Ty>,
    pub rule: Option<RuleFrame>,
    pub erasures: Vec<Span>,
    pub replacements: Vec<Span>,
    /// Where the outermost enclosing `at` saved the place of building.
    pub saved_point: Option<Local>,
    /// Inside a loop that can be left: where the outermost `at` within it saved the place of building, if there is one.
    pub in_loop: Option<Option<Local>>,
    /// For each variable whose items are assigned, a local that holds the same list for as long as nothing else does.
    pub owners: Vec<(Arc<str>, Local)>,
    /// The layout whose fields are being laid out.
    pub layout: Option<super::layout::LayoutFrame>,
}

#[derive(Clone)]
pub(super) struct RuleFrame {
    pub name: String,
    /// The root op's declaration. The op itself is local 0.
    pub root: Option<u32>,
    /// The body of a rule that starts from an interface, or from any op, is being checked.
    pub is_open: bool,
    pub converts_types: bool,
    /// The pattern only matches an op without results.
    pub has_no_results: bool,
}

#[derive(Clone)]
pub(super) struct Variable {
    pub name: Arc<str>,
    pub value: Typed,
    pub origin: VariableOrigin,
    is_used: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum VariableOrigin {
    Written,
    /// A part of the op being declared, or a narrower view of another variable. It need not be used.
    Implied,
}

impl Checker<'_> {
    pub(super) fn reserve_function(&mut self) -> FunctionId {
        self.functions.push(Function::default());
        self.function_types.push((Vec::new(), Ty::Void));
        self.functions.len() as FunctionId - 1
    }

    /// Checks a function's body in a frame of its own. The parameters are its first locals, and have no names yet.
    pub(super) fn define(
        &mut self,
        id: FunctionId,
        name: &str,
        span: Span,
        parameters: &[Ty],
        body: impl FnOnce(&mut Self) -> (Expr, Ty),
    ) {
        let frame = FunctionFrame { locals: vec![String::new(); parameters.len()], ..FunctionFrame::default() };
        let outer = std::mem::replace(&mut self.frame, frame);
        let faults = self.diagnostics.len();
        let (body, result) = self.scoped(body);
        let body = self.limited_code(body, span);
        let is_faulty = result == Ty::Error
            || parameters.contains(&Ty::Error)
            || self.diagnostics[faults..].iter().any(|fault| fault.is_error());
        let FunctionFrame { locals, erasures, replacements, .. } = std::mem::replace(&mut self.frame, outer);
        let count = parameters.len() as u32;
        self.functions[id as usize] = Function {
            name: name.to_owned(),
            span,
            parameters: count,
            locals,
            body,
            is_faulty,
            erasures,
            replacements,
            ..Function::default()
        };
        self.function_types[id as usize] = (parameters.to_vec(), result);
    }

    pub(super) fn new_function(
        &mut self,
        name: &str,
        span: Span,
        parameters: &[Ty],
        body: impl FnOnce(&mut Self) -> (Expr, Ty),
    ) -> FunctionId {
        let id = self.reserve_function();
        self.define(id, name, span, parameters, body);
        id
    }

    pub(super) fn helper(
        &mut self,
        key: Helper,
        name: &str,
        parameters: &[Ty],
        body: impl FnOnce(&mut Self) -> (Expr, Ty),
    ) -> FunctionId {
        if let Some(&id) = self.helpers.get(&key) {
            return id;
        }
        let id = self.new_function(name, Span::default(), parameters, body);
        self.helpers.insert(key, id);
        id
    }

    pub(super) fn temporary(&mut self) -> Local {
        self.frame.locals.push(String::new());
        self.frame.locals.len() as Local - 1
    }

    /// Makes a value safe to use twice, or later, by storing it in one of `steps`.
    pub(super) fn hold(&mut self, value: Typed, steps: &mut Vec<Expr>) -> Typed {
        let is_stable = match value.expr {
            Expr::Local(local) => !self.frame.assigned.iter().any(|name| **name == *self.frame.locals[local as usize]),
            Expr::Word(_) | Expr::String(_) => true,
            _ => false,
        };
        if is_stable {
            return value;
        }
        let local = self.temporary();
        steps.push(Expr::set(local, value.expr));
        Typed { expr: Expr::Local(local), ..value }
    }

    /// Variables defined in `body` end with it.
    pub(super) fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.frame.scope.len();
        let result = body(self);
        for variable in self.frame.scope.split_off(start) {
            let name = &variable.name;
            if variable.origin == VariableOrigin::Written && !variable.is_used && !name.starts_with('_') {
                let warning = self.error(Code::Unused, variable.value.span, format!("`${name}` is never used"));
                warning.help("write `_` if that is meant").suggestion = Some("_".to_owned());
            }
        }
        result
    }

    /// Takes the variables that `body` defines out of scope without reporting them, and returns them.
    pub(super) fn captured<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> (T, Vec<Variable>) {
        let start = self.frame.scope.len();
        (body(self), self.frame.scope.split_off(start))
    }

    pub(super) fn restore(&mut self, variable: Variable) {
        self.frame.scope.push(variable);
    }

    /// Names a local that holds a value already, such as a parameter.
    pub(super) fn name_local(&mut self, name: &Ident, local: Local, ty: Ty) {
        if let Some(first) = self.peek(&name.text).filter(|first| first.origin == VariableOrigin::Written) {
            self.defined_twice(&format!("${}", name.text), name.span, first.value.span);
        }
        self.frame.locals[local as usize] = name.text.to_string();
        self.note_variable(&name.text, name.span, Some(name.span), &ty);
        let value = Typed::new(Expr::Local(local), ty, name.span);
        self.frame.scope.push(Variable {
            name: name.text.clone(),
            value,
            origin: VariableOrigin::Written,
            is_used: false,
        });
    }

    /// Defines a variable, and returns the step that sets it.
    pub(super) fn bind(&mut self, name: &Ident, value: Typed) -> Expr {
        let local = self.temporary();
        let ty = if self.frame.assigned.contains(&name.text) { value.ty.widened() } else { value.ty };
        self.name_local(name, local, ty);
        Expr::set(local, value.expr)
    }

    /// Gives a name to an expression, which is evaluated wherever the name is used.
    pub(super) fn imply(&mut self, name: &str, value: Typed) {
        self.frame.scope.push(Variable { name: name.into(), value, origin: VariableOrigin::Implied, is_used: false });
    }

    pub(super) fn peek(&self, name: &str) -> Option<&Variable> {
        self.frame.scope.iter().rfind(|variable| *variable.name == *name)
    }

    /// Reads a variable. A list that is read whole may be held elsewhere from then on.
    pub(super) fn variable(&mut self, name: &str, span: Span) -> Typed {
        let value = self.glance(name, span);
        match self.owner(name).filter(|_| matches!(value.ty, Ty::List(_))) {
            Some(owner) => value.after(vec![Expr::set(owner, Expr::NOTHING)]),
            None => value,
        }
    }

    pub(super) fn owner(&self, name: &str) -> Option<Local> {
        self.frame.owners.iter().find(|owner| *owner.0 == *name).map(|owner| owner.1)
    }

    /// Reads a variable only to take a part of it.
    pub(super) fn glance(&mut self, name: &str, span: Span) -> Typed {
        self.frame
            .scope
            .iter_mut()
            .filter(|variable| *variable.name == *name)
            .for_each(|variable| variable.is_used = true);
        if let Some(variable) = self.peek(name) {
            // A narrower view of a variable has no place of its own.
            let written = self.frame.scope.iter().rfind(|it| *it.name == *name && it.origin == VariableOrigin::Written);
            self.note_variable(name, span, written.map(|it| it.value.span), &variable.value.ty);
            return Typed { span, ..variable.value.clone() };
        }
        let known: Vec<String> = self.frame.scope.iter().map(|variable| format!("${}", variable.name)).collect();
        let error = self.error(Code::Unbound, span, format!("`${name}` is not bound"));
        error.help("bind it in the pattern, or define it with `let`").suggest(&format!("${name}"), known);
        // A slip in a name must not also be reported as an unused one.
        self.use_everything();
        Typed::error(span)
    }

    pub(super) fn use_everything(&mut self) {
        self.frame.scope.iter_mut().for_each(|variable| variable.is_used = true);
    }

    /// Notes which variables these statements assign.
    pub(super) fn find_assigned(&mut self, statements: &[Statement]) {
        for statement in statements {
            match &statement.kind {
                StatementKind::Assign(target, value) => {
                    self.find_assigned_in(value);
                    let Some(name) = root_variable(target) else { continue };
                    self.frame.assigned.push(name.clone());
                    if !matches!(target.kind, ExprKind::Var(_)) && self.owner(name).is_none() {
                        let owner = self.temporary();
                        self.frame.owners.push((name.clone(), owner));
                    }
                }
                StatementKind::If(_, then, otherwise) => {
                    [then, otherwise].into_iter().for_each(|block| self.find_assigned(block))
                }
                StatementKind::Foreach(_, body) | StatementKind::While(_, body) | StatementKind::At(_, body) => {
                    self.find_assigned(body)
                }
                StatementKind::Expr(value) | StatementKind::Let { value, .. } | StatementKind::Return(Some(value)) => {
                    self.find_assigned_in(value)
                }
                _ => {}
            }
        }
    }

    fn find_assigned_in(&mut self, expr: &ast::Expr) {
        match &expr.kind {
            ExprKind::Match(_, arms) => arms.iter().for_each(|arm| self.find_assigned_in(&arm.1)),
            ExprKind::Block(statements) => self.find_assigned(statements),
            _ => {}
        }
    }
}

/// The `$d` of `$d.sizes[0]`.
pub(super) fn root_variable(expr: &ast::Expr) -> Option<&Arc<str>> {
    match &expr.kind {
        ExprKind::Var(name) => Some(name),
        ExprKind::Field(inner, _) | ExprKind::Index(inner, _) => root_variable(inner),
        _ => None,
    }
}
