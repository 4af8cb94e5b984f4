//! Interfaces, and the ops that implement them.
//!
//! A method is an ordinary function of the op, which asks the engine for the op's own version. Which ops have an
//! interface is not settled here, because a library that is loaded later may add some.

use std::hash::BuildHasher;

use patternc_schema::diagnostic::Code;
use patternc_schema::natives::Native;
use patternc_schema::program::Expr;
use patternc_schema::source::Span;
use patternc_schema::{FunctionId, ImplementationDef};
use patternc_syntax::ast::{self, ExprKind, Parameter};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::names::Named;
use super::print::joined;
use super::{Checker, Typed, leak, leak_str};
use crate::expand::methods::{SOLE_METHOD, is_trait};
use crate::record::Record;
use crate::types::Ty;

pub(super) struct InterfaceDecl<'a> {
    pub record: &'a Record,
    /// See [`ImplementationDef::interface`].
    pub key: &'static str,
    /// The parameter and result types of each of the record's methods.
    types: Vec<(Vec<Ty>, Ty)>,
}

impl<'a> InterfaceDecl<'a> {
    pub fn new(record: &'a Record) -> Self {
        Self { record, key: "", types: Vec::new() }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn declare_interface(&mut self, id: usize) {
        let (record, mut shown) = (self.interfaces[id].record, Vec::new());
        for (position, method) in record.methods.iter().enumerate() {
            if let Some(first) = record.methods[..position].iter().find(|first| first.name() == method.name()) {
                self.defined_twice(method.name(), method.span, first.span);
            }
            self.declare_function(method);
            let (parameters, result) = self.types_of(method);
            // What a shape is called depends on which constraints the program happens to have.
            shown.push(format!(
                "{} {} {}",
                method.name(),
                self.show(&Ty::Tuple(parameters.clone()).widened()),
                self.show(&result.widened())
            ));
            self.interfaces[id].types.push((parameters, result));
        }
        self.interfaces[id].key = leak_str(&format!("{} {:x}", record.name(), FxBuildHasher.hash_one(shown)));
    }

    pub(super) fn interface_named(&self, expr: &ast::Expr) -> Option<u32> {
        if let Named::Interface(id) = self.find(expr.name()?, expr.span)? { Some(id) } else { None }
    }

    pub(super) fn implements(&mut self, op: Expr, interface: u32) -> Expr {
        Expr::native(Native::Implements, [op, self.string(self.interfaces[interface as usize].key)])
    }

    /// Fails unless the op, which may be evaluated twice, has the interface.
    pub(super) fn require_interface(&mut self, op: Expr, interface: u32) -> Expr {
        let rest = format!("` does not implement `{}`", self.interfaces[interface as usize].record.name());
        let reason = joined([self.string("`"), Expr::native(Native::OpName, [op.clone()]), self.string(&rest)]);
        Expr::choose(self.implements(op, interface), Expr::NOTHING, Expr::Fail(Box::new(reason)))
    }

    /// If the function is a method: the steps before its default, which hand the call to the op's own version.
    pub(super) fn dispatch(&mut self, function: &Record) -> Option<Vec<Expr>> {
        let (interface, position) = (0..).zip(&self.interfaces).find_map(|(id, decl)| {
            Some((id, decl.record.methods.iter().position(|method| std::ptr::eq(method, function))?))
        })?;
        let key = self.string(self.interfaces[interface as usize].key);
        let method = vec![Expr::Local(0), key, Expr::number(position)];
        let arguments = Expr::List((0..function.parameters.len() as u32).map(Expr::Local).collect());
        let call = Expr::Native(Native::CallMethod, [method.clone(), vec![arguments]].concat());
        let has_own = Expr::Native(Native::HasMethod, method);
        let forward = Expr::choose(has_own, Expr::Return(Box::new(call)), Expr::NOTHING);
        Some(vec![forward, self.require_interface(Expr::Local(0), interface)])
    }

    pub(super) fn define_implementations(&mut self, records: Vec<&'a Record>) -> &'static [ImplementationDef] {
        let (mut defs, mut places) = (Vec::new(), FxHashMap::default());
        for record in records {
            let Some((op, interfaces)) = self.implemented(record) else { continue };
            self.check_method_names(record, &interfaces);
            let own = !self.files.sources.file(record.span).is_builtin;
            for interface in interfaces {
                let InterfaceDecl { record: declared, key, .. } = self.interfaces[interface as usize];
                if let Some(first) = places.insert((op, interface, own), record.span) {
                    let name = format!("{}` of `{}", declared.name(), self.ops[op as usize].def.name);
                    self.defined_twice(&name, record.span, first);
                }
                let methods = (0..declared.methods.len()).map(|method| self.method(record, op, interface, method));
                defs.push(ImplementationDef { op, interface: key, methods: leak(methods), own });
            }
        }
        defs.sort_by_key(|def| (def.interface, def.op));
        leak(defs)
    }

    /// The op and the interfaces that a declaration or an `Implementation` names, unless it has a mistake or none.
    fn implemented(&mut self, record: &Record) -> Option<(u32, Vec<u32>)> {
        if record.base == "Op" {
            let listed = self.literal_list(record.arguments.first());
            let interfaces = listed.iter().filter(|item| !is_trait(item)).map(|item| self.interface_named(item));
            let interfaces = interfaces.collect::<Option<Vec<u32>>>().filter(|all| !all.is_empty())?;
            return Some((self.ops.iter().position(|op| std::ptr::eq(op.record, record))? as u32, interfaces));
        }
        let [op, listed] = &record.arguments[..] else { return None };
        let listed = if let ExprKind::List(items) = &listed.kind { &items[..] } else { std::slice::from_ref(listed) };
        let pick = |item| if let Named::Interface(id) = item { Some(id) } else { None };
        let interfaces = listed.iter().map(|name| self.resolve_as(name, "interface", pick)).collect::<Option<_>>();
        self.resolve_op(op).zip(interfaces)
    }

    fn check_method_names(&mut self, record: &Record, interfaces: &[u32]) {
        let declared = interfaces.iter().map(|&id| self.interfaces[id as usize].record);
        let known: Vec<&str> = declared.clone().flat_map(|it| &it.methods).map(Record::name).collect();
        let owners = declared.map(Record::name).collect::<Vec<_>>().join("` or `");
        let fields = crate::record::BASES.iter().filter(|base| base.0 == record.base).flat_map(|base| base.1);
        for method in record.methods.iter().filter(|method| !known.contains(&method.name())) {
            if method.name() == SOLE_METHOD {
                if known.len() != 1 {
                    self.error(Code::Declaration, method.span, "statements here need an interface with one method")
                        .help("put them in a method: `def name { ... }`");
                }
                continue;
            }
            self.error(Code::UnknownField, method.span, format!("`{}` is no method of `{owners}`", method.name()))
                .suggest(method.name(), known.iter().chain(fields.clone()));
        }
    }

    /// The op's own version of a method, if the record gives one.
    fn method(&mut self, record: &'a Record, op: u32, interface: u32, position: usize) -> Option<FunctionId> {
        let decl = &self.interfaces[interface as usize];
        let (owner, declared) = (decl.record.name(), &decl.record.methods[position]);
        let ((types, result), op_name) = (decl.types[position].clone(), self.ops[op as usize].def.name);
        let is_sole = decl.record.methods.len() == 1;
        let is_version = |given: &&Record| given.name() == declared.name() || (is_sole && given.name() == SOLE_METHOD);
        let Some(given) = record.methods.iter().rfind(is_version) else {
            if declared.body.is_empty() {
                let message = format!("`{op_name}` lacks the method `{}` of `{owner}`", declared.name());
                self.error(Code::Declaration, record.span, message)
                    .related(declared.span, "it has no default")
                    .help(format!("add `let {} = ...;`", declared.name()));
            }
            return None;
        };
        let parameters = self.method_parameters(given, declared, &types[1..], &result)?;
        let name = format!("{} of {op_name}", declared.name());
        Some(self.new_function(&name, given.span, &types, |checker| {
            let itself = Typed::new(Expr::Local(0), Ty::Op(Some(op)), given.span);
            checker.imply_parts(op, &itself);
            checker.imply("self", itself);
            checker.name_parameters(given, (1..).zip(parameters.iter().zip(&types[1..])), &result);
            // The interface chose them, so they need not be used.
            checker.use_everything();
            (checker.function_body(given, &result), result)
        }))
    }

    /// A version may leave out its parameters and its result. What it does state must be as the interface has it.
    fn method_parameters(
        &mut self,
        given: &'a Record,
        declared: &'a Record,
        parameters: &[Ty],
        result: &Ty,
    ) -> Option<&'a [Parameter]> {
        let stated = self.types_of(given);
        if (given.parameters.is_empty() || stated.0 == parameters) && (given.base.is_empty() || stated.1 == *result) {
            return Some(if given.parameters.is_empty() { &declared.parameters[1..] } else { &given.parameters });
        }
        let (parameters, result) = (self.show(&Ty::Tuple(parameters.to_vec())), self.show(result));
        let message = format!("`{}` must take {parameters} and give `{result}`", given.name());
        self.error(Code::TypeMismatch, given.span, message).related(declared.span, "as it is declared here");
        None
    }

    /// The interface that a rule's pattern starts from, or `Some(None)` if it starts from any op.
    pub(super) fn open_root(&self, pattern: &ast::Expr) -> Option<Option<&'static str>> {
        match &pattern.kind {
            ExprKind::Bind(inner, _) | ExprKind::Binary("where", inner, _) => self.open_root(inner),
            _ if self.is_any_op(pattern) => Some(None),
            _ => Some(Some(self.interfaces[self.interface_named(pattern)? as usize].key)),
        }
    }

    pub(super) fn is_any_op(&self, pattern: &ast::Expr) -> bool {
        pattern.name() == Some("Op") && self.find("Op", pattern.span).is_none()
    }

    /// `keep()`, which ends a rule and leaves its op where it is.
    pub(super) fn keep(&mut self, span: Span) -> Typed {
        if self.frame.returns.is_none() || !self.frame.rule.as_ref().is_some_and(|it| it.is_open || it.root.is_some()) {
            self.error(Code::Syntax, span, "`keep()` ends a rule, so it belongs in a rule's own body");
            return Typed::error(span);
        }
        Typed::new(Expr::Return(Box::new(Expr::native(Native::Keep, []))), Ty::Never, span)
    }
}
