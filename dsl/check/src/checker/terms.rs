//! Declarations of types, attributes and enums, and expressions that make a type or attribute.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::names::{Named, integer_type};
use super::{Checker, Typed, leak, leak_str};
use crate::record::Record;
use crate::types::Ty;
use patternc_schema::diagnostic::{Code, counted};
use patternc_schema::natives::Native;
use patternc_schema::program::Expr;
use patternc_schema::source::Span;
use patternc_schema::{EnumDef, EnumStorage, ParameterDef, ParameterKind, Scalar, TermDef, UNSET_INT};
use patternc_syntax::ast::{self, Argument, ExprKind, Ident};

pub(super) struct TermDecl<'a> {
    pub record: &'a Record,
    pub def: TermDef,
}

/// `kind:$name = default`, from an `(ins ...)` or `(outs ...)`.
pub(super) struct ListedPart {
    pub name: Ident,
    pub kind: ast::Expr,
    pub default: Option<ast::Expr>,
}

impl TermDecl<'_> {
    pub fn parameter(&self, name: &str) -> Option<usize> {
        self.def.parameters.iter().position(|parameter| parameter.name == name)
    }

    pub fn parameter_type(&self, position: usize) -> Ty {
        let parameter = &self.def.parameters[position];
        let item = match parameter.kind {
            ParameterKind::Int => Ty::Int,
            ParameterKind::Bool => Ty::Bool,
            ParameterKind::String => Ty::String,
            ParameterKind::Type => Ty::TYPE,
            ParameterKind::Attr => Ty::ATTR,
        };
        if parameter.list { Ty::list(item) } else { item }
    }
}

pub(super) fn parameter_kind(expr: &ast::Expr) -> Option<ParameterKind> {
    use ParameterKind::*;
    let kinds = [("int", Int), ("bool", Bool), ("string", String), ("Type", Type), ("Attr", Attr)];
    kinds.into_iter().find(|kind| expr.name() == Some(kind.0)).map(|kind| kind.1)
}

impl<'a> Checker<'a> {
    pub(super) fn term_decl(&mut self, record: &'a Record) -> TermDecl<'a> {
        let (name, is_type) = (self.literal_string(&record.arguments[0]), record.base == "Type");
        if !name.contains('.') {
            self.error(
                Code::Declaration,
                record.arguments[0].span,
                "the name begins with its dialect, as in \"acme.slice\"",
            );
        }
        if let Some(first) = self.terms.iter().rfind(|term| term.def.name == name && term.def.is_type == is_type) {
            self.defined_again(name, record.span, first.record.span);
        }
        let entries = self.entries(record, "parameters");
        let parameters = leak(entries.iter().map(|entry| self.parameter_def(entry)));
        let mut def = TermDef { name, is_type, parameters, format: "", fingerprint: 0 };
        self.define_term_format(record, &mut def);
        def.fingerprint = FxBuildHasher.hash_one((parameters, def.format));
        TermDecl { record, def }
    }

    pub(super) fn enum_def(&mut self, record: &Record) -> EnumDef {
        let flags = record.base == "Flags";
        let mut next = i64::from(flags);
        let cases = self.literal_list(record.arguments.first());
        let cases = leak(cases.iter().map(|case| {
            let (name, value) = match &case.kind {
                ExprKind::Tuple(pair) if pair.len() == 2 => (self.literal_string(&pair[0]), self.literal_int(&pair[1])),
                _ => (self.literal_string(case), next),
            };
            next = match flags {
                true if value.count_ones() == 1 => value << 1,
                true => next,
                false => value.saturating_add(1),
            };
            (name, value)
        }));
        let storage = match record.field("storage") {
            None => EnumStorage::Integer(Scalar::Integer(32)),
            Some(storage) if storage.name().is_some() => EnumStorage::Integer(self.scalar(storage)),
            Some(storage) => {
                let (before, after) = self.literal_string(storage).split_once("...").unwrap_or_else(|| {
                    self.error(
                        Code::Declaration,
                        storage.span,
                        "expected an integer type, or a text with `...` where the cases go",
                    );
                    ("", "")
                });
                EnumStorage::Text { before, after }
            }
        };
        EnumDef { name: leak_str(record.name()), cases, flags, storage }
    }

    pub(super) fn scalar(&mut self, expr: &ast::Expr) -> Scalar {
        match expr.name().map(|name| (name, integer_type(name))) {
            Some(("index", _)) => Scalar::Index,
            Some((_, Some((width @ 1..=64, None)))) => Scalar::Integer(width as u32),
            _ => {
                self.error(Code::TypeMismatch, expr.span, "expected `index`, or an integer type from `i1` to `i64`");
                Scalar::Index
            }
        }
    }

    pub(super) fn entries(&mut self, record: &Record, field: &str) -> Vec<ListedPart> {
        let Some(written) = record.field(field) else { return Vec::new() };
        let arguments = match self.literal(written).kind {
            ExprKind::Dag(dag) if matches!(dag.operator.name(), Some("ins" | "outs")) => dag.arguments,
            _ => {
                self.error(Code::Declaration, written.span, "expected `(ins kind:$name, ...)` or `(outs ...)`");
                Vec::new()
            }
        };
        let entry = |Argument { value, default, .. }| match value.kind {
            ExprKind::Bind(kind, name) => Some(ListedPart { name, kind: *kind, default }),
            _ => {
                self.error(Code::Declaration, value.span, "this needs a name, as in `kind:$name`");
                None
            }
        };
        arguments.into_iter().filter_map(entry).collect()
    }

    /// `Name<arguments>` as an expression.
    pub(super) fn construct(&mut self, expr: &ast::Expr) -> Typed {
        let span = expr.span;
        let Some((name, arguments)) = expr.applied() else { return Typed::error(span) };
        let term = match self.resolve(&name.text, name.span, "type or attribute") {
            Some(Named::Term(term)) => term,
            Some(Named::Layout(layout)) => {
                return Typed::new(self.describe_layout(layout, expr).part(0), Ty::TYPE, span);
            }
            Some(_) => {
                self.error(
                    Code::TypeMismatch,
                    name.span,
                    format!("`{}` does not name one type or attribute", name.text),
                );
                return Typed::error(span);
            }
            None => return Typed::error(span),
        };
        let given = self.parameter_arguments(term, arguments);
        let mut values = Vec::new();
        for (position, parameter) in self.terms[term as usize].def.parameters.iter().enumerate() {
            values.push(match (given[position], parameter.default) {
                (Some(value), _) => self.expect(value, &self.terms[term as usize].parameter_type(position)),
                (None, Some(default)) => Expr::Word(default),
                (None, None) => {
                    self.error(Code::Count, span, format!("`{}` needs its `{}`", name.text, parameter.name));
                    return Typed::error(span);
                }
            });
        }
        let ty = self.shape_of(expr).unwrap_or_else(|| self.term_type(term, Vec::new()));
        Typed::new(Expr::native(Native::Term, [Expr::TermKind(term), Expr::List(values)]), ty, span)
    }

    /// The argument for each of a term's parameters.
    pub(super) fn parameter_arguments<'e>(
        &mut self,
        term: u32,
        arguments: &'e [Argument],
    ) -> Vec<Option<&'e ast::Expr>> {
        let TermDecl { record, def } = self.terms[term as usize];
        let mut given = vec![None; def.parameters.len()];
        for (i, Argument { label, value, .. }) in arguments.iter().enumerate() {
            match (label, label.as_ref().map_or(Some(i), |label| self.terms[term as usize].parameter(&label.text))) {
                (_, Some(position)) if position < given.len() => {
                    self.give(&mut given[position], value, def.parameters[position].name)
                }
                (Some(label), _) => {
                    let error = self.error(
                        Code::UnknownField,
                        label.span,
                        format!("`{}` has no parameter `{}`", record.name(), label.text),
                    );
                    error.suggest(&label.text, def.parameters.iter().map(|parameter| parameter.name));
                }
                (None, _) => {
                    _ = self.error(
                        Code::Count,
                        value.span,
                        format!("`{}` has {}", record.name(), counted(given.len(), "parameter")),
                    )
                }
            }
        }
        given
    }

    pub(super) fn give<'e>(&mut self, place: &mut Option<&'e ast::Expr>, value: &'e ast::Expr, name: &str) {
        if let Some(first) = place.replace(value) {
            self.given_twice(name, value.span, first.span);
        }
    }

    pub(super) fn given_twice(&mut self, name: &str, span: Span, first: Span) {
        self.error(Code::DefinedTwice, span, format!("`{name}` is given twice")).related(first, "first given here");
    }

    fn parameter_def(&mut self, entry: &ListedPart) -> ParameterDef {
        let (optional, list) = (entry.kind.inside("Optional"), entry.kind.inside("list"));
        let kind = parameter_kind(optional.or(list).unwrap_or(&entry.kind)).unwrap_or_else(|| {
            self.error(
                Code::Declaration,
                entry.kind.span,
                "a parameter is an `int`, `bool`, `string`, `Type` or `Attr`, or a list of one of those",
            );
            ParameterKind::Int
        });
        let default = match &entry.default {
            Some(default) if kind == ParameterKind::Int && list.is_none() => Some(self.literal_int(default)),
            Some(default) => {
                self.error(
                    Code::Declaration,
                    default.span,
                    "only an `int` has a default; another parameter can be `Optional<...>`",
                );
                None
            }
            None if optional.is_some() && kind == ParameterKind::Int => Some(UNSET_INT),
            None => (optional.is_some() || list.is_some() || kind == ParameterKind::Bool).then_some(0),
        };
        ParameterDef { name: leak_str(&entry.name.text), kind, list: list.is_some(), default }
    }
}
