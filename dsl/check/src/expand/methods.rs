//! Makes records of the methods that are written inside a definition.

use patternc_schema::Traits;
use patternc_schema::diagnostic::{Code, Diagnostic};
use patternc_schema::source::Sources;
use patternc_syntax::ast::*;

use super::folded;
use crate::record::Record;

/// What the statements of an `Implementation` are called. They are the body of its interface's only method.
pub(crate) const SOLE_METHOD: &str = "the body";

/// Moves a record's `def`s to its `methods`, and also each `let` that is none of `fields`: `let name = e;` is short for
/// a method that returns `e`. A method that leaves out its `: Fn<...>` has no `base`.
pub(super) fn take_methods(record: &mut Record, fields: &[&str], sources: &Sources, faults: &mut Vec<Diagnostic>) {
    match record.base {
        "Interface" => {}
        "Implementation" => take_settings(record, fields),
        "Op" if names_interface(record) => take_settings(record, fields),
        _ => return,
    }
    for statement in record.body.extract_if(.., |statement| matches!(statement.kind, StatementKind::Method(_))) {
        let StatementKind::Method(def) = statement.kind else { continue };
        let Def { name: Some(name), parameters, parents, mut body, span } = *def else { continue };
        // An empty body is a default, and none at all is not.
        if body.is_empty() && !sources.text(span).ends_with(';') {
            body.push(Statement { kind: StatementKind::Return(None), span: name.span });
        }
        let mut method = Record { parameters, ..method(name, body) };
        match (&parents[..], parents.first().and_then(Expr::applied)) {
            ([], _) if record.base != "Interface" => {}
            ([_], Some((class, result @ ([] | [_])))) if &*class.text == "Fn" => {
                (method.base, method.arguments) = ("Fn", result.iter().map(|it| it.value.clone()).collect());
            }
            _ => {
                let message = "a method is written `def name<parameters> : Fn<result type>`";
                faults.push(Diagnostic::new(Code::Declaration, method.span, message));
                continue;
            }
        }
        if record.base == "Interface" {
            let (ty, span) = (ExprKind::Name("Op".into()), method.span);
            let name = Ident { text: "self".into(), span };
            method.parameters.insert(0, Parameter { ty: Some(Expr { kind: ty, span }), name, default: None });
        }
        record.methods.push(method);
    }
    if record.base == "Implementation" && !record.body.is_empty() {
        let name = Ident { text: SOLE_METHOD.into(), span: record.span };
        record.methods.push(method(name, std::mem::take(&mut record.body)));
    }
}

fn method(name: Ident, body: Vec<Statement>) -> Record {
    let (span, parameters, arguments, fields, methods) = (name.span, Vec::new(), Vec::new(), Vec::new(), Vec::new());
    Record { name: Some(name), base: "", body, span, parameters, arguments, fields, methods, link: Default::default() }
}

fn take_settings(record: &mut Record, fields: &[&str]) {
    for FieldSetting { name, value } in record.fields.extract_if(.., |setting| !fields.contains(&&*setting.name.text)) {
        let statement = Statement { span: value.span, kind: StatementKind::Return(Some(value)) };
        record.methods.push(method(name, vec![statement]));
    }
}

/// Whether an op lists something that is no trait.
fn names_interface(op: &Record) -> bool {
    let Some(ExprKind::List(listed)) = op.arguments.first().map(|traits| folded(traits).kind) else { return false };
    !listed.iter().all(is_trait)
}

pub(crate) fn is_trait(item: &Expr) -> bool {
    item.name().is_some_and(|name| Traits::named(name.as_bytes()).is_some())
}
