//! Turns pest's pairs into the syntax tree.

use std::iter::Peekable;

use super::ast::*;
use super::grammar::{MAX_LEVELS, Pair, Rule, too_deep};
use super::recover::{self, Segment};
use patternc_schema::diagnostic::{Code, Diagnostic};
use patternc_schema::source::Span;

type Pairs<'a> = Peekable<pest::iterators::Pairs<'a, Rule>>;

/// From the loosest to the tightest. `:` is the binding in `pattern:$name`.
const PRECEDENCE: [&[&str]; 12] = [
    &["where"],
    &["||"],
    &["&&"],
    &["==", "!=", "<", "<=", ">", ">=", "is"],
    &[":"],
    &["??"],
    &["|"],
    &["^"],
    &["&"],
    &["<<", ">>"],
    &["+", "-", "#"],
    &["*", "/", "%"],
];

/// The definitions that parse. Each that does not is an error.
pub fn parse(file: u32, text: &str, diagnostics: &mut Vec<Diagnostic>) -> Vec<Item> {
    let segments = recover::segments(file, text, diagnostics);
    let mut builder = Builder { file, base: 0, diagnostics, levels: 0, is_too_deep: false };
    let mut items = Vec::new();
    for segment in segments {
        if let Segment::Item { base, pair } = segment {
            builder.base = base;
            items.extend(builder.items([pair].into_iter()));
        }
    }
    items
}

struct Builder<'d> {
    file: u32,
    /// Where in the file the text of the pairs begins.
    base: usize,
    diagnostics: &'d mut Vec<Diagnostic>,
    levels: usize,
    is_too_deep: bool,
}

fn children(pair: Pair) -> Pairs {
    pair.into_inner().peekable()
}

fn next<'a>(pairs: &mut Pairs<'a>) -> Pair<'a> {
    pairs.next().expect("the grammar requires this part")
}

fn take<'a>(pairs: &mut Pairs<'a>, rule: Rule) -> Option<Pair<'a>> {
    pairs.next_if(|pair| pair.as_rule() == rule)
}

fn operator(text: &str) -> (usize, &'static str) {
    let all = PRECEDENCE.iter().enumerate().flat_map(|(level, row)| row.iter().map(move |&operator| (level, operator)));
    all.chain([(PRECEDENCE.len(), "!")]).find(|entry| entry.1 == text).expect("the grammar has no other operator")
}

impl Builder<'_> {
    fn span(&self, pair: &Pair) -> Span {
        let span = pair.as_span();
        Span {
            file: self.file,
            start: (self.base + span.start()) as u32,
            end: (self.base + span.start() + span.as_str().trim_end().len()) as u32,
        }
    }

    fn error(&mut self, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::new(Code::Syntax, span, message));
    }

    /// Builds a part of the tree, unless it would lie too deep.
    fn deeper<T>(&mut self, pair: Pair, build: impl FnOnce(&mut Self, Pair) -> T) -> Option<T> {
        let parts = || pair.clone().into_inner();
        let levels = match pair.as_rule() {
            Rule::expr | Rule::angle_expr => parts().filter(|part| part.as_rule() != Rule::operand).count(),
            Rule::operand => parts().len() - 1,
            Rule::match_expr => parts().len(),
            Rule::list => parts().filter(|part| part.as_rule() != Rule::expr).count() + 1,
            _ => 1,
        };
        if self.levels + levels > MAX_LEVELS {
            if !std::mem::replace(&mut self.is_too_deep, true) {
                self.diagnostics.push(too_deep(self.span(&pair)));
            }
            return None;
        }
        self.levels += levels;
        let built = build(self, pair);
        self.levels -= levels;
        Some(built)
    }

    fn ident(&self, pair: Pair) -> Ident {
        let text = if pair.as_rule() == Rule::var { &pair.as_str()[1..] } else { pair.as_str() };
        Ident { text: text.into(), span: self.span(&pair) }
    }

    fn items<'a>(&mut self, pairs: impl Iterator<Item = Pair<'a>>) -> Vec<Item> {
        let mut items = Vec::new();
        for pair in pairs {
            let (is_private, span) = (pair.as_rule() == Rule::private, self.span(&pair));
            items.extend(self.deeper(if is_private { next(&mut children(pair)) } else { pair }, Self::item));
            match items.last().filter(|_| is_private) {
                Some(Item::Def(Def { name: Some(name), .. }) | Item::Class(Def { name: Some(name), .. }))
                | Some(Item::Defvar(name, _)) => items.push(Item::Private(name.span)),
                Some(_) => self.error(span, "only a definition with a name can be `private`"),
                None => {}
            }
        }
        items
    }

    fn item(&mut self, pair: Pair) -> Item {
        let (rule, span) = (pair.as_rule(), self.span(&pair));
        let parts = &mut children(pair);
        match rule {
            Rule::include => {
                let path = next(parts);
                Item::Include(path.as_str().trim_matches('"').to_owned(), self.span(&path))
            }
            Rule::def => Item::Def(self.def(parts, span)),
            Rule::class => Item::Class(self.def(parts, span)),
            Rule::multiclass => Item::Multiclass(self.ident(next(parts)), self.parameters(parts), self.items(parts)),
            Rule::defm => Item::Defm(take(parts, Rule::def_name).map(|name| self.ident(name)), self.exprs(next(parts))),
            Rule::defvar => Item::Defvar(self.ident(next(parts)), self.expr(next(parts))),
            Rule::each => Item::Foreach(self.loop_head(next(parts)), self.items(children(next(parts)))),
            _ => {
                let settings =
                    std::iter::from_fn(|| take(parts, Rule::setting)).map(|pair| self.setting(pair)).collect();
                Item::Let(settings, parts.next().map(|items| self.items(children(items))))
            }
        }
    }

    fn def(&mut self, parts: &mut Pairs, span: Span) -> Def {
        let name = parts.next_if(|pair| matches!(pair.as_rule(), Rule::name | Rule::def_name | Rule::operator_name));
        Def {
            name: name.map(|name| self.ident(name)),
            parameters: self.parameters(parts),
            parents: take(parts, Rule::parents).map(|parents| self.exprs(parents)).unwrap_or_default(),
            body: parts.next().map(|block| self.block(block)).unwrap_or_default(),
            span,
        }
    }

    fn parameters(&mut self, parts: &mut Pairs) -> Vec<Parameter> {
        let parameters = take(parts, Rule::parameters).into_iter().flat_map(children);
        let parameter = |pair| {
            let parts = &mut children(pair);
            let ty = take(parts, Rule::operand).map(|ty| self.expr(ty));
            Parameter { ty, name: self.ident(next(parts)), default: self.optional(parts) }
        };
        parameters.map(parameter).collect()
    }

    fn setting(&mut self, pair: Pair) -> FieldSetting {
        let parts = &mut children(pair);
        FieldSetting { name: self.ident(next(parts)), value: self.expr(next(parts)) }
    }

    fn loop_head(&mut self, pair: Pair) -> LoopHead {
        let parts = &mut children(pair);
        let (first, second) = (self.expr(next(parts)), self.expr(next(parts)));
        match self.optional(parts) {
            Some(list) => LoopHead { position: Some(first), item: second, list },
            None => LoopHead { position: None, item: first, list: second },
        }
    }

    fn block(&mut self, pair: Pair) -> Vec<Statement> {
        match pair.as_rule() {
            Rule::block => pair.into_inner().filter_map(|pair| self.deeper(pair, Self::statement)).collect(),
            _ => Vec::from_iter(self.deeper(pair, Self::statement)),
        }
    }

    fn statement(&mut self, pair: Pair) -> Statement {
        let (rule, span) = (pair.as_rule(), self.span(&pair));
        let parts = &mut children(pair);
        let kind = match rule {
            Rule::let_statement => match take(parts, Rule::setting) {
                Some(setting) => StatementKind::Setting(self.setting(setting)),
                None => {
                    let ty = take(parts, Rule::operand).map(|ty| self.expr(ty));
                    StatementKind::Let { ty, binder: self.expr(next(parts)), value: self.expr(next(parts)) }
                }
            },
            Rule::if_statement => {
                let condition = self.expr(next(parts));
                if let Some(then) = take(parts, Rule::expr) {
                    let choice = ExprKind::If(Box::new(condition), Box::new(self.expr(then)), self.boxed(parts));
                    return Statement { kind: StatementKind::Expr(Expr { kind: choice, span }), span };
                }
                let then = self.block(next(parts));
                StatementKind::If(condition, then, parts.next().map(|block| self.block(block)).unwrap_or_default())
            }
            Rule::foreach => StatementKind::Foreach(self.loop_head(next(parts)), self.block(next(parts))),
            Rule::while_loop => StatementKind::While(self.expr(next(parts)), self.block(next(parts))),
            Rule::require => StatementKind::Require(self.expr(next(parts)), self.optional(parts)),
            Rule::return_statement => StatementKind::Return(self.optional(parts)),
            Rule::at => StatementKind::At(self.expr(next(parts)), self.block(next(parts))),
            Rule::method => StatementKind::Method(Box::new(self.def(parts, span))),
            Rule::derive => StatementKind::Derive(self.expr(next(parts)), self.expr(next(parts))),
            _ => {
                let first = self.expr(next(parts));
                match parts.next() {
                    None => StatementKind::Expr(first),
                    Some(value) if value.as_rule() == Rule::expr => StatementKind::Assign(first, self.expr(value)),
                    Some(field) => {
                        let parts = &mut children(field);
                        let name = self.ident(next(parts));
                        let count = take(parts, Rule::index).map(|count| self.expr(count));
                        StatementKind::Field(LayoutField { ty: first, name, count, pointee: self.optional(parts) })
                    }
                }
            }
        };
        Statement { kind, span }
    }

    fn optional(&mut self, parts: &mut Pairs) -> Option<Expr> {
        parts.next().map(|pair| self.expr(pair))
    }

    fn exprs(&mut self, pair: Pair) -> Vec<Expr> {
        pair.into_inner().map(|pair| self.expr(pair)).collect()
    }

    fn boxed(&mut self, parts: &mut Pairs) -> Box<Expr> {
        Box::new(self.expr(next(parts)))
    }

    fn expr(&mut self, pair: Pair) -> Expr {
        let span = self.span(&pair);
        self.deeper(pair, |builder, pair| builder.expr_at(pair, span)).unwrap_or(Expr { kind: ExprKind::Unset, span })
    }

    fn expr_at(&mut self, pair: Pair, span: Span) -> Expr {
        let kind = match pair.as_rule() {
            Rule::expr | Rule::angle_expr => return self.binary(&mut children(pair), 0),
            Rule::operand => return self.operand(&mut children(pair)),
            Rule::named => return self.named(&mut children(pair), span),
            Rule::index | Rule::filter | Rule::default | Rule::dag_operator => {
                return self.expr(next(&mut children(pair)));
            }
            Rule::var => ExprKind::Var(pair.as_str()[1..].into()),
            Rule::name => ExprKind::Name(pair.as_str().into()),
            Rule::unset => ExprKind::Unset,
            Rule::wildcard => ExprKind::Wildcard,
            Rule::rest => ExprKind::Rest,
            Rule::number => ExprKind::Int(self.number(pair.as_str(), span)),
            Rule::float => ExprKind::Float(pair.as_str().into()),
            Rule::strings => ExprKind::String(pair.into_inner().flat_map(|part| self.string(part)).collect()),
            Rule::block => ExprKind::Block(self.block(pair)),
            Rule::dag => self.dag(&mut children(pair)),
            Rule::list => self.list(&mut children(pair)),
            Rule::if_expr => {
                let parts = &mut children(pair);
                ExprKind::If(self.boxed(parts), self.boxed(parts), self.boxed(parts))
            }
            Rule::match_expr => {
                let parts = &mut children(pair);
                let subject = self.boxed(parts);
                let arms = parts.map(children).map(|mut arm| (self.expr(next(&mut arm)), self.expr(next(&mut arm))));
                ExprKind::Match(subject, arms.collect())
            }
            _ => match <[Expr; 1]>::try_from(self.exprs(pair)) {
                Ok([only]) => return only,
                Err(items) => ExprKind::Tuple(items),
            },
        };
        Expr { kind, span }
    }

    /// Precedence climbing.
    fn binary(&mut self, parts: &mut Pairs, lowest: usize) -> Expr {
        let mut left = self.unary(parts);
        while let Some(pair) = parts.peek() {
            let (level, text) = operator(if pair.as_rule() == Rule::binding { ":" } else { pair.as_str() });
            if level < lowest {
                break;
            }
            let pair = next(parts);
            left = if text == ":" {
                let name = self.ident(next(&mut children(pair)));
                Expr { span: left.span.to(name.span), kind: ExprKind::Bind(Box::new(left), name) }
            } else {
                let right = self.binary(parts, level + 1);
                Expr { span: left.span.to(right.span), kind: ExprKind::Binary(text, Box::new(left), Box::new(right)) }
            };
        }
        left
    }

    fn unary(&mut self, parts: &mut Pairs) -> Expr {
        let Some(prefix) = take(parts, Rule::prefix) else { return self.expr(next(parts)) };
        let inner = self.unary(parts);
        let span = self.span(&prefix).to(inner.span);
        match (operator(prefix.as_str()).1, &inner.kind) {
            ("-", &ExprKind::Int(number)) => Expr { kind: ExprKind::Int(-number), span },
            ("-", ExprKind::Float(digits)) if !digits.starts_with('-') => {
                Expr { kind: ExprKind::Float(format!("-{digits}").into()), span }
            }
            (text, _) => Expr { kind: ExprKind::Unary(text, Box::new(inner)), span },
        }
    }

    fn operand(&mut self, parts: &mut Pairs) -> Expr {
        let first = self.expr(next(parts));
        parts.fold(first, |subject, pair| Expr {
            span: subject.span.to(self.span(&pair)),
            kind: match pair.as_rule() {
                Rule::word => ExprKind::Field(Box::new(subject), self.ident(pair)),
                _ => ExprKind::Index(Box::new(subject), Box::new(self.expr(pair))),
            },
        })
    }

    fn named(&mut self, parts: &mut Pairs, span: Span) -> Expr {
        let name = self.ident(next(parts));
        let head = match (take(parts, Rule::angle_arguments), &*name.text) {
            (Some(arguments), _) => Expr {
                span: span.to(self.span(&arguments)),
                kind: ExprKind::Generic(name, self.arguments(&mut children(arguments))),
            },
            (None, text @ ("true" | "false")) => Expr { kind: ExprKind::Bool(text == "true"), span: name.span },
            (None, _) => Expr { kind: ExprKind::Name(name.text), span: name.span },
        };
        match parts.next() {
            Some(arguments) => {
                Expr { kind: ExprKind::Call(Box::new(head), self.arguments(&mut children(arguments))), span }
            }
            None => head,
        }
    }

    fn arguments(&mut self, parts: &mut Pairs) -> Vec<Argument> {
        let mut arguments = Vec::new();
        while parts.peek().is_some_and(|pair| pair.as_rule() != Rule::dag_results) {
            let label = take(parts, Rule::label).map(|label| self.ident(next(&mut children(label))));
            let value = self.expr(next(parts));
            arguments.push(Argument {
                label,
                value,
                default: take(parts, Rule::default).map(|default| self.expr(default)),
            });
        }
        arguments
    }

    fn dag(&mut self, parts: &mut Pairs) -> ExprKind {
        ExprKind::Dag(Box::new(Dag {
            operator: self.expr(next(parts)),
            binder: take(parts, Rule::binding).map(|binding| self.ident(next(&mut children(binding)))),
            arguments: self.arguments(parts),
            results: parts.next().map(|results| self.exprs(results)).unwrap_or_default(),
            is_swapped: false,
        }))
    }

    fn list(&mut self, parts: &mut Pairs) -> ExprKind {
        let mut items: Vec<Expr> = std::iter::from_fn(|| take(parts, Rule::expr)).map(|item| self.expr(item)).collect();
        let clause = |pair: Pair| match pair.as_rule() {
            Rule::loop_head => Clause::Foreach(self.loop_head(pair)),
            _ => Clause::If(self.expr(pair)),
        };
        let clauses: Vec<Clause> = parts.map(clause).collect();
        match items.pop_if(|_| !clauses.is_empty()) {
            Some(item) => ExprKind::Comprehension(Box::new(item), clauses),
            None => ExprKind::List(items),
        }
    }

    fn number(&mut self, text: &str, span: Span) -> i64 {
        let digits = text.replace('_', "");
        let number = digits.strip_prefix("0x").map_or_else(|| digits.parse(), |hex| i64::from_str_radix(hex, 16));
        number.unwrap_or_else(|_| {
            self.error(span, format!("`{text}` is not a number that fits an `int`"));
            0
        })
    }

    fn string(&mut self, pair: Pair) -> Vec<u8> {
        let text = pair.as_str();
        if text.contains(char::REPLACEMENT_CHARACTER) {
            self.error(self.span(&pair), "this string is not UTF-8; save the file as UTF-8");
        }
        if pair.as_rule() == Rule::raw_string {
            return text[2..text.len() - 2].replace("\r\n", "\n").into_bytes();
        }
        let (mut rest, mut bytes) = (&text.as_bytes()[1..text.len() - 1], Vec::new());
        let hex = |digit: u8| char::from(digit).to_digit(16).unwrap_or(0) as u8;
        loop {
            let (byte, length) = match *rest {
                [] => return bytes,
                [b'\\', b'n', ..] => (b'\n', 2),
                [b'\\', b't', ..] => (b'\t', 2),
                [b'\\', byte @ (b'\\' | b'"'), ..] => (byte, 2),
                [b'\\', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                    (hex(high) << 4 | hex(low), 3)
                }
                [b'\\', ..] => {
                    self.error(
                        self.span(&pair),
                        r#"unknown escape: a string may have \n, \t, \\, \" and \ with two hex digits"#,
                    );
                    return bytes;
                }
                [byte, ..] => (byte, 1),
            };
            bytes.push(byte);
            rest = &rest[length..];
        }
    }
}
