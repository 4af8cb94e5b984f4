//! The syntax tree. Expressions, patterns and types share one form, and the checker tells them apart.

use std::sync::Arc;

use patternc_schema::packed::Text;
use patternc_schema::source::Span;
use serde::{Deserialize, Serialize};

/// A name, or a variable without its `$`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Ident {
    pub text: Arc<str>,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub enum Item {
    Include(String, Span),
    Def(Def),
    Class(Def),
    Multiclass(Ident, Vec<Parameter>, Vec<Item>),
    Defm(Option<Ident>, Vec<Expr>),
    Defvar(Ident, Expr),
    Foreach(LoopHead, Vec<Item>),
    /// Without items, it holds for the rest of the file.
    Let(Vec<FieldSetting>, Option<Vec<Item>>),
    /// Says that the definition before this, whose name is there, is for its own file alone.
    Private(Span),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Def {
    pub name: Option<Ident>,
    pub parameters: Vec<Parameter>,
    pub parents: Vec<Expr>,
    pub body: Vec<Statement>,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Parameter {
    pub ty: Option<Expr>,
    pub name: Ident,
    pub default: Option<Expr>,
}

/// `let name = value`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct FieldSetting {
    pub name: Ident,
    pub value: Expr,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct LoopHead {
    pub position: Option<Expr>,
    pub item: Expr,
    pub list: Expr,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub enum StatementKind {
    Setting(FieldSetting),
    Let {
        ty: Option<Expr>,
        binder: Expr,
        value: Expr,
    },
    Assign(Expr, Expr),
    If(Expr, Vec<Statement>, Vec<Statement>),
    Foreach(LoopHead, Vec<Statement>),
    While(Expr, Vec<Statement>),
    Require(Expr, Option<Expr>),
    Return(Option<Expr>),
    At(Expr, Vec<Statement>),
    Derive(Expr, Expr),
    Field(LayoutField),
    /// A `def` inside another: a method of an interface.
    Method(Box<Def>),
    Expr(Expr),
}

/// `ty name[count] -> pointee;`
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct LayoutField {
    pub ty: Expr,
    pub name: Ident,
    pub count: Option<Expr>,
    pub pointee: Option<Expr>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub enum ExprKind {
    Int(i64),
    /// As it is written, since its type decides how it is rounded.
    Float(Arc<str>),
    Bool(bool),
    String(Arc<[u8]>),
    Unset,
    Wildcard,
    /// `...`
    Rest,
    Var(Arc<str>),
    Name(Arc<str>),
    /// `Name<arguments>`
    Generic(Ident, Vec<Argument>),
    Call(Box<Expr>, Vec<Argument>),
    Field(Box<Expr>, Ident),
    Index(Box<Expr>, Box<Expr>),
    List(Vec<Expr>),
    Tuple(Vec<Expr>),
    Comprehension(Box<Expr>, Vec<Clause>),
    Unary(Text, Box<Expr>),
    /// `is` and `where` are operators too.
    Binary(Text, Box<Expr>, Box<Expr>),
    /// `pattern:$name`
    Bind(Box<Expr>, Ident),
    If(Box<Expr>, Box<Expr>, Box<Expr>),
    Match(Box<Expr>, Vec<(Expr, Expr)>),
    Block(Vec<Statement>),
    Dag(Box<Dag>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Argument {
    pub label: Option<Ident>,
    pub value: Expr,
    /// In a declaration's `int:$name = 0`.
    pub default: Option<Expr>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub enum Clause {
    Foreach(LoopHead),
    If(Expr),
}

/// `(operator:$binder arguments -> results)`
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Dag {
    /// A name, or until templates are expanded a variable.
    pub operator: Expr,
    pub binder: Option<Ident>,
    pub arguments: Vec<Argument>,
    pub results: Vec<Expr>,
    /// In a pattern, the first two arguments match the operands the other way round.
    pub is_swapped: bool,
}

impl Expr {
    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        }
    }

    /// The name and arguments of `Name` or `Name<arguments>`.
    pub fn applied(&self) -> Option<(Ident, &[Argument])> {
        match &self.kind {
            ExprKind::Name(name) => Some((Ident { text: name.clone(), span: self.span }, &[])),
            ExprKind::Generic(name, arguments) => Some((name.clone(), arguments)),
            _ => None,
        }
    }

    /// The one argument of `wrapper<argument>`.
    pub fn inside(&self, wrapper: &str) -> Option<&Expr> {
        match &self.kind {
            ExprKind::Generic(name, arguments) if &*name.text == wrapper && arguments.len() == 1 => {
                Some(&arguments[0].value)
            }
            _ => None,
        }
    }

    /// The argument of `(const argument)`.
    pub fn constant(&self) -> Option<&Expr> {
        match &self.kind {
            ExprKind::Dag(dag) if dag.operator.name() == Some("const") && dag.arguments.len() == 1 => {
                Some(&dag.arguments[0].value)
            }
            _ => None,
        }
    }

    /// Calls `visit` on this and every expression inside it, outer ones first, until it returns `false` for a branch.
    pub fn walk(&mut self, visit: &mut dyn FnMut(&mut Expr) -> bool) {
        if !visit(self) {
            return;
        }
        let mut all = |exprs: &mut dyn Iterator<Item = &mut Expr>| exprs.for_each(|expr| expr.walk(visit));
        match &mut self.kind {
            ExprKind::Int(_) | ExprKind::Bool(_) | ExprKind::String(_) | ExprKind::Var(_) | ExprKind::Name(_) => {}
            ExprKind::Float(_) | ExprKind::Unset | ExprKind::Wildcard | ExprKind::Rest => {}
            ExprKind::Generic(_, arguments) => all(&mut values(arguments)),
            ExprKind::Call(callee, arguments) => all(&mut [&mut **callee].into_iter().chain(values(arguments))),
            ExprKind::Field(inner, _) | ExprKind::Unary(_, inner) | ExprKind::Bind(inner, _) => inner.walk(visit),
            ExprKind::Index(a, b) | ExprKind::Binary(_, a, b) => all(&mut [&mut **a, b].into_iter()),
            ExprKind::List(items) | ExprKind::Tuple(items) => all(&mut items.iter_mut()),
            ExprKind::If(a, b, c) => all(&mut [&mut **a, b, c].into_iter()),
            ExprKind::Match(subject, arms) => {
                all(&mut [&mut **subject].into_iter().chain(arms.iter_mut().flat_map(|(a, b)| [a, b])))
            }
            ExprKind::Dag(dag) => {
                all(&mut [&mut dag.operator].into_iter().chain(values(&mut dag.arguments)).chain(&mut dag.results))
            }
            ExprKind::Block(statements) => statements.iter_mut().for_each(|statement| statement.walk(visit)),
            ExprKind::Comprehension(item, clauses) => {
                for clause in clauses {
                    match clause {
                        Clause::Foreach(head) => head.list.walk(visit),
                        Clause::If(condition) => condition.walk(visit),
                    }
                }
                item.walk(visit);
            }
        }
    }
}

fn values(arguments: &mut [Argument]) -> impl Iterator<Item = &mut Expr> {
    arguments.iter_mut().flat_map(|argument| [&mut argument.value].into_iter().chain(&mut argument.default))
}

/// The argument for a parameter: the one with its name as a label, or else the one without a label at its position.
pub fn argument_for<'a>(arguments: &'a [Argument], name: &str, position: usize) -> Option<&'a Expr> {
    let labelled = arguments.iter().find(|argument| argument.label.as_ref().is_some_and(|label| *label.text == *name));
    labelled.or(arguments.get(position).filter(|argument| argument.label.is_none())).map(|argument| &argument.value)
}

/// The fields that a body lays out, with those in both branches of each `if`.
pub fn layout_fields(statements: &[Statement]) -> Vec<&LayoutField> {
    let mut fields = Vec::new();
    for statement in statements {
        match &statement.kind {
            StatementKind::Field(field) => fields.push(field),
            StatementKind::If(_, then, otherwise) => {
                fields.extend([then, otherwise].into_iter().flat_map(|it| layout_fields(it)))
            }
            _ => {}
        }
    }
    fields
}

impl Statement {
    /// [`Expr::walk`] on every expression in the statement, other than the names that it defines.
    pub fn walk(&mut self, visit: &mut dyn FnMut(&mut Expr) -> bool) {
        let (exprs, blocks): ([Option<&mut Expr>; 3], [Option<&mut Vec<Statement>>; 2]) = match &mut self.kind {
            StatementKind::Setting(FieldSetting { value: a, .. }) | StatementKind::Expr(a) => {
                ([Some(a), None, None], [None, None])
            }
            StatementKind::Let { ty, value, .. } => ([ty.as_mut(), Some(value), None], [None, None]),
            StatementKind::Assign(a, b) | StatementKind::Derive(a, b) => ([Some(a), Some(b), None], [None, None]),
            StatementKind::If(a, then, otherwise) => ([Some(a), None, None], [Some(then), Some(otherwise)]),
            StatementKind::Foreach(LoopHead { list: a, .. }, body)
            | StatementKind::While(a, body)
            | StatementKind::At(a, body) => ([Some(a), None, None], [Some(body), None]),
            StatementKind::Require(a, b) => ([Some(a), b.as_mut(), None], [None, None]),
            StatementKind::Return(a) => ([a.as_mut(), None, None], [None, None]),
            StatementKind::Method(def) => {
                def.parameters.iter_mut().flat_map(|parameter| &mut parameter.ty).for_each(|ty| ty.walk(visit));
                ([def.parents.first_mut(), None, None], [Some(&mut def.body), None])
            }
            StatementKind::Field(field) => {
                ([Some(&mut field.ty), field.count.as_mut(), field.pointee.as_mut()], [None, None])
            }
        };
        exprs.into_iter().flatten().for_each(|expr| expr.walk(visit));
        blocks.into_iter().flatten().flatten().for_each(|statement| statement.walk(visit));
    }
}
