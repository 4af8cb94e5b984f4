//! Putting the text of a named format in the place of each use, and its variables and equations into the op.

use std::sync::Arc;

use patternc_schema::diagnostic::{Code, counted};
use patternc_schema::source::Span;
use patternc_schema::{Arity, AttributeDef, Equation, MAX_ATTRIBUTES, Part, VariableDef, format};
use patternc_syntax::ast::{Argument, Expr, ExprKind, Ident, Statement, StatementKind};

use super::tokens::{self, FormatToken};
use crate::checker::{Checker, leak, leak_str};
use crate::record::Record;
use crate::types::Ty;

const MAX_DEPTH: usize = 16;
/// Formats that use each other twice double in length at each level.
const MAX_TOKENS: usize = 100_000;
const MAX_EQUATIONS: usize = 255;

/// What the `$names` of a named format stand for.
type FormatArguments = Vec<(Arc<str>, Vec<FormatToken>)>;

pub(super) struct Expansion<'c, 'a> {
    checker: &'c mut Checker<'a>,
    /// `None` for a type or an attribute.
    op: Option<usize>,
    depth: usize,
    /// How many tokens have been made. Past the limit, nothing more is.
    made: usize,
}

impl<'c, 'a> Expansion<'c, 'a> {
    pub fn new(checker: &'c mut Checker<'a>, op: Option<usize>) -> Self {
        Self { checker, op, depth: 0, made: 0 }
    }

    pub fn whole(mut self, tokens: &[FormatToken]) -> Vec<FormatToken> {
        self.elements(tokens, &FormatArguments::new(), None)
    }

    /// `home` is where names are looked up, if that is not where the tokens are.
    fn elements(&mut self, mut rest: &[FormatToken], scope: &FormatArguments, home: Option<Span>) -> Vec<FormatToken> {
        let mut result: Vec<FormatToken> = Vec::new();
        while let Some(first) = rest.first().filter(|_| self.made <= MAX_TOKENS) {
            let holds_elements = first.is("(") || first.is("oilist(");
            let (element, after) = rest.split_at(if holds_elements { 1 } else { tokens::extent(rest).unwrap_or(1) });
            let is_value = result.last().is_some_and(|last| last.is("="));
            let named = if is_value { None } else { self.named(element, home.unwrap_or(first.span)) };
            let text = match named {
                Some(record) => self.use_of(record, element, scope, home),
                None => element.iter().flat_map(|token| substituted(token, scope)).cloned().collect(),
            };
            self.spend(text.len(), first.span);
            let is_modified = after.first().is_some_and(|next| matches!(&*next.text, "^" | "?" | "*"));
            let is_one_element = tokens::extent(&text) == Some(text.len());
            let needs_group = is_modified && (named.is_some() || (first.variable().is_some() && !is_one_element));
            result.extend(needs_group.then(|| FormatToken::new("(", first.span)));
            result.extend(text);
            result.extend(needs_group.then(|| FormatToken::new(")", first.span)));
            rest = after;
        }
        result
    }

    fn spend(&mut self, tokens: usize, span: Span) {
        if self.made <= MAX_TOKENS && self.made + tokens > MAX_TOKENS {
            self.checker.error(Code::Limit, span, format!("this format expands to more than {MAX_TOKENS} tokens"));
        }
        self.made += tokens;
    }

    /// The named format that an element uses, if it is no directive of the engine's.
    fn named(&mut self, element: &[FormatToken], home: Span) -> Option<&'a Record> {
        let (checker, count) = (&mut *self.checker, tokens::arguments(element).len());
        let (written, span) = (element[0].name()?, element[0].span);
        let same_name = checker.formats.get(&*written.replace('-', "_")).map_or(&[][..], Vec::as_slice);
        let fitting: Vec<_> = same_name.iter().filter(|entry| entry.1.parameters.len() == count).copied().collect();
        if let Some(found) = checker.files.visibility.nearest(home.file, &fitting).next() {
            return Some(found.1);
        }
        if written == "error" || format::directives().any(|name| name == written) {
            return None;
        }
        let seen = |at: Span| checker.files.visibility.sees(home.file, at.file);
        if let Some(&(_, other)) = same_name.iter().find(|entry| seen(entry.0)) {
            let message = format!("the format `{written}` takes {}", counted(other.parameters.len(), "argument"));
            checker.error(Code::Count, span, message).related(other.span, "defined here");
        } else if element[0].opens() {
            let named = checker.formats.iter().filter(|entry| entry.1.iter().any(|other| seen(other.0)));
            let mut known: Vec<&str> = named.map(|entry| *entry.0).collect();
            known.sort_unstable();
            format::directives().for_each(|name| known.push(name));
            let elsewhere = same_name.first().map(|entry| entry.0);
            let name = Span { end: span.end.min(span.start + written.len() as u32), ..span };
            checker.unknown("directive or format", written, name, elsewhere, known);
        }
        None
    }

    fn use_of(
        &mut self,
        record: &'a Record,
        call: &[FormatToken],
        outer: &FormatArguments,
        home: Option<Span>,
    ) -> Vec<FormatToken> {
        let (site, errors) = (call[0].span, self.checker.diagnostics.len());
        if self.depth == MAX_DEPTH {
            let message =
                format!("the format `{}` uses itself, or formats nest more than {MAX_DEPTH} deep", record.name());
            self.checker.error(Code::Declaration, site, message);
            self.made = MAX_TOKENS + 1;
            return Vec::new();
        }
        self.depth += 1;
        let mut scope = FormatArguments::new();
        for (parameter, argument) in record.parameters.iter().zip(tokens::arguments(call)) {
            scope.push((parameter.name.text.clone(), self.elements(argument, outer, home)));
        }
        let equations = self.add_formulas(record, &mut scope, site);
        let mut text = self.checker.format_tokens(&record.arguments[0]);
        if !is_balanced(&text) {
            self.checker.error(Code::Declaration, record.arguments[0].span, "the groups of this format do not pair up");
        }
        // What a user has got wrong is shown in their own file.
        if self.checker.files.sources.file(record.span).is_builtin {
            text.iter_mut().for_each(|token| token.span = site);
        }
        let mut text = self.elements(&text, &scope, Some(record.span));
        for position in equations {
            text.extend(["equation(", &position.to_string(), ")"].map(|token| FormatToken::new(token, site)));
        }
        self.depth -= 1;
        for fault in self.checker.diagnostics[errors..].iter_mut().filter(|fault| fault.span != site && self.depth == 0)
        {
            fault.related(site, "in this use of a format");
        }
        text
    }

    /// Adds the format's variables to the op and to the scope, and gives the positions of its equations.
    fn add_formulas(&mut self, record: &Record, scope: &mut FormatArguments, site: Span) -> Vec<usize> {
        let variables = self.checker.entries(record, "variables");
        if variables.is_empty() && record.body.is_empty() {
            return Vec::new();
        }
        let Some(op) = self.op else {
            let message = format!("the format `{}` computes something, which only that of an op can", record.name());
            self.checker.error(Code::Declaration, site, message);
            return Vec::new();
        };
        let def = self.checker.ops[op].def;
        if def.slots().count() + variables.len() > MAX_ATTRIBUTES
            || def.equations.len() + record.body.len() > MAX_EQUATIONS
        {
            let limits =
                format!("{MAX_ATTRIBUTES} attributes and variables, and {MAX_EQUATIONS} `derive`s and `require`s");
            self.checker.error(Code::Limit, site, format!("with its formats, an op can have at most {limits}"));
            self.made = MAX_TOKENS + 1;
            return Vec::new();
        }
        for entry in variables {
            let Some(value) = &entry.default else {
                let error = self.checker.error(Code::Declaration, entry.name.span, "this variable needs its value");
                error.help("say what is printed, as in `Int<i64>:$rank = $input.type.rank`");
                continue;
            };
            let value = self.bound(value, scope, op);
            let checker = &mut *self.checker;
            let (attribute, ty) = checker.attribute_def(&entry);
            let attribute = checker.with_test(attribute, entry.kind.inside("Optional").unwrap_or(&entry.kind));
            let value = checker.formula_over(op, &value, Some(ty.clone().widened()), true).0;
            let decl = &mut checker.ops[op];
            let name = leak_str(&format!("{}#{}", attribute.name, decl.def.variables.len()));
            let variable = VariableDef { attribute: AttributeDef { name, ..attribute }, value };
            decl.def.variables = leak(decl.def.variables.iter().copied().chain([variable]));
            decl.attribute_types.push(ty);
            scope.push((entry.name.text.clone(), vec![FormatToken::new(&format!("${name}"), site)]));
        }
        let added: Vec<Equation> =
            record.body.iter().filter_map(|statement| self.equation(op, statement, scope)).collect();
        let all = &mut self.checker.ops[op].def.equations;
        let start = all.len();
        *all = leak(all.iter().copied().chain(added));
        (start..all.len()).collect()
    }

    fn equation(&mut self, op: usize, statement: &Statement, scope: &FormatArguments) -> Option<Equation> {
        let span = statement.span;
        let expr = |kind| Expr { kind, span };
        let (target, value) = match &statement.kind {
            StatementKind::Derive(written, value) => {
                let target = self.bound(written, scope, op);
                let part = self.checker.ops[op].part_or_region(&target);
                let Some(part) = part.filter(|part| !matches!(part, Part::OperandPointee(_) | Part::ResultPointee(_)))
                else {
                    let message = "expected an attribute of the op, a region, `$group.type` or `$group.types`";
                    self.checker.error(Code::Declaration, written.span, message);
                    return None;
                };
                (Some(part), value.clone())
            }
            StatementKind::Require(condition, reason) => {
                let quoted = format!("needs `{}`", self.checker.quoted(condition.span));
                let value = reason.clone().unwrap_or(expr(ExprKind::String(quoted.as_bytes().into())));
                let callee = Box::new(expr(ExprKind::Name("fail".into())));
                let failure = expr(ExprKind::Call(callee, vec![Argument { label: None, value, default: None }]));
                let [condition, holds, failure] =
                    [condition.clone(), expr(ExprKind::Bool(true)), failure].map(Box::new);
                (None, expr(ExprKind::If(condition, holds, failure)))
            }
            _ => {
                let message = "the body of a `Format` has only `let variables`, `derive` and `require`";
                self.checker.error(Code::Declaration, span, message).help("put the rest in a function");
                return None;
            }
        };
        let value = self.bound(&value, scope, op);
        let wanted = target.map_or(Ty::Bool, |part| self.checker.ops[op].part_type(part).widened());
        Some(Equation { target, formula: self.checker.formula_over(op, &value, Some(wanted), false).0 })
    }

    /// An expression of a named format, with its arguments and variables filled in.
    fn bound(&mut self, expr: &Expr, scope: &FormatArguments, op: usize) -> Expr {
        let mut expr = expr.clone();
        expr.walk(&mut |expr| {
            let ExprKind::Var(name) = &expr.kind else { return true };
            let Some((_, argument)) = scope.iter().rfind(|entry| entry.0 == *name) else { return false };
            match self.value_of(argument, expr.span, op) {
                Some(kind) => expr.kind = kind,
                None => {
                    let span = argument.first().map_or(expr.span, |token| token.span);
                    let message = "expected a `$part`, a `type($part)`, a number, a name or a text in backquotes";
                    self.checker.error(Code::TypeMismatch, span, message).related(expr.span, "to compute with here");
                }
            }
            false
        });
        expr
    }

    fn value_of(&self, argument: &[FormatToken], span: Span, op: usize) -> Option<ExprKind> {
        Some(match argument {
            [open, inner @ .., _] if open.is("ref(") || open.is("qualified(") => return self.value_of(inner, span, op),
            [open, group, _] if open.is("type(") => {
                let (def, name) = (&self.checker.ops[op].def, group.variable()?);
                let arity = def.operands.iter().chain(def.results).find(|group| group.name == name)?.arity;
                let field = Ident { text: if arity == Arity::Variadic { "types" } else { "type" }.into(), span };
                ExprKind::Field(Box::new(Expr { kind: ExprKind::Var(name.into()), span }), field)
            }
            [token] if token.is("true") || token.is("false") => ExprKind::Bool(token.is("true")),
            [token] if token.is("[]") => ExprKind::List(Vec::new()),
            [token] => match (token.variable(), token.name(), token.text.strip_prefix('`')) {
                (Some(name), ..) => ExprKind::Var(name.into()),
                (_, Some(name), _) => ExprKind::Name(name.into()),
                (.., Some(text)) => ExprKind::String(text.strip_suffix('`')?.as_bytes().into()),
                _ => ExprKind::Int(token.text.parse().ok()?),
            },
            _ => return None,
        })
    }
}

fn substituted<'t>(token: &'t FormatToken, scope: &'t FormatArguments) -> &'t [FormatToken] {
    let argument = token.variable().and_then(|name| scope.iter().rfind(|entry| *entry.0 == *name));
    argument.map_or(std::slice::from_ref(token), |entry| &entry.1)
}

fn is_balanced(mut tokens: &[FormatToken]) -> bool {
    while let Some(length) = tokens::extent(tokens).filter(|_| !tokens[0].is(")") && !tokens[0].is("|")) {
        tokens = &tokens[length..];
    }
    tokens.is_empty()
}
