//! The typed program: what both back ends run.
//!
//! Checking leaves no types behind: every value is one 64-bit word, and every operation on one is a call to a native
//! of the engine. A back end therefore only has to get control flow right.

use std::collections::{BTreeMap, BTreeSet};

use crate::example::Example;
use crate::natives::Native;
use crate::plan::Node;
use crate::source::Span;
use crate::{FunctionId, Schema};
use serde::{Deserialize, Serialize};

pub type Local = u32;

pub struct Program {
    pub schema: Schema,
    pub functions: Vec<Function>,
    pub examples: Vec<Example>,
    /// Each pass's decision tree, in the order of [`Schema::passes`].
    pub plans: Vec<Node>,
    /// The Rust functions that an embedder provides.
    pub externs: Vec<Extern>,
    /// Words for each call that the user wrote, by its place and its callee, to say where a failure came from.
    pub call_sites: BTreeMap<(Span, FunctionId), String>,
    pub outline: crate::outline::Outline,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    pub span: Span,
    /// The parameters are the first locals.
    pub parameters: u32,
    /// A name for each local, empty for a temporary.
    pub locals: Vec<String>,
    pub body: Expr,
    /// Its result depends on its arguments alone, and is worth remembering.
    pub memo: Option<Memo>,
    pub is_recursive: bool,
    /// If it is recursive or does much, the steps that a call counts as. Only such calls count towards the depth.
    pub steps: Option<u32>,
    /// For a rule with its operands in another order, the function of the order that was written.
    pub first_order: Option<FunctionId>,
    /// An error was found in it, so its body means nothing.
    pub is_faulty: bool,
    /// Where it calls `erase`, and where it gives a rule's replacement.
    pub erasures: Vec<Span>,
    pub replacements: Vec<Span>,
    /// It has no body here, and stands for a function of the built-in library.
    pub import: Option<Import>,
}

/// A function of the built-in library, with what its callers need to know of its body.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Import {
    pub function: FunctionId,
    /// Of types and numbers alone, it always gives the same result.
    pub is_pure: bool,
    /// It reads nothing of an op but its own types and declared attributes.
    pub is_local: bool,
    /// How much code a call runs through without counting it as steps.
    pub size: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Memo {
    Word,
    /// The result is a list, which must be interned to outlive the rewrite.
    List,
}

#[derive(Clone, Debug)]
pub struct Extern {
    /// A Rust path.
    pub path: String,
    pub parameters: Vec<ExternType>,
    pub result: ExternType,
    pub span: Span,
}

/// A type that can be handed to a Rust function, which sees nothing of the IR.
#[derive(Clone, Debug)]
pub enum ExternType {
    Void,
    Int,
    Bool,
    String,
    List(Box<ExternType>),
}

impl Program {
    /// These functions, and all that they call.
    pub fn reachable(&self, entries: impl IntoIterator<Item = FunctionId>) -> BTreeSet<FunctionId> {
        let mut stack = Vec::from_iter(entries);
        let mut found = BTreeSet::from_iter(stack.iter().copied());
        while let Some(id) = stack.pop() {
            self.functions[id as usize].body.walk(&mut |expr| match expr {
                Expr::Call(callee, ..) if found.insert(*callee) => stack.push(*callee),
                _ => {}
            });
        }
        found
    }

    /// The entries of [`Schema::ops`] that a function may build, itself or by a call.
    pub fn ops_built_by(&self, function: FunctionId) -> BTreeSet<u32> {
        let mut built = BTreeSet::new();
        for id in self.reachable([function]) {
            self.functions[id as usize].body.walk(&mut |expr| {
                if let Expr::Build(op, ..) = expr {
                    built.insert(*op);
                }
            });
        }
        built
    }
}

impl Function {
    /// Whether it fails without asking anything first.
    pub fn only_fails(&self) -> bool {
        self.body.has(|expr| matches!(expr, Expr::Fail(_)))
            && !self.body.has(|expr| matches!(expr, Expr::If(_) | Expr::While(_) | Expr::Foreach { .. }))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Expr {
    Word(i64),
    /// An index into [`Schema::strings`].
    String(u32),
    /// The engine's number for this entry of [`Schema::ops`].
    OpKind(u32),
    /// The engine's number for this entry of [`Schema::terms`].
    TermKind(u32),
    Local(Local),
    Set(Local, Box<Expr>),
    /// Gives the value of the last.
    Sequence(Vec<Expr>),
    If(Box<[Expr; 3]>),
    While(Box<[Expr; 2]>),
    Foreach {
        position: Option<Local>,
        item: Local,
        list: Box<Expr>,
        body: Box<Expr>,
    },
    /// A list or a tuple.
    List(Vec<Expr>),
    Return(Box<Expr>),
    /// Leaves the innermost loop.
    Break,
    /// Ends the turn of the innermost loop.
    Continue,
    /// Fails with this string. It is only evaluated if someone will read it.
    Fail(Box<Expr>),
    Call(FunctionId, Vec<Expr>, Span),
    Native(Native, Vec<Expr>),
    Extern(u32, Vec<Expr>),
    /// Builds this entry of [`Schema::ops`]. Operand groups, regions and successors are all there, in order.
    Build(u32, Vec<(Role, Expr)>, Span),
}

/// What a word is to an op being built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    /// A group of one value. If the group is optional, it may be `?`.
    Operand,
    Operands,
    /// A declared attribute.
    Attribute(u8),
    /// A dictionary of attributes, declared or not.
    Attributes,
    /// The type of a result group.
    Result(u8),
    Results(u8),
    /// The type to give a first result whose type is neither stated nor inferred.
    Expected,
    /// Likewise, for all results.
    AllExpected,
    Region,
    Regions,
    Successor,
    Successors,
}

/// How a native that searches or compares lists tells whether two items are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Word,
    Type,
    /// The high half of a value's or an op's word says what it points to, and does not count.
    Id,
}

impl Default for Expr {
    fn default() -> Self {
        Self::NOTHING
    }
}

impl Expr {
    /// Also `false`, and `?` in every type but `int`.
    pub const NOTHING: Self = Self::Word(0);
    pub const TRUE: Self = Self::Word(1);

    pub fn native<const N: usize>(native: Native, arguments: [Self; N]) -> Self {
        Self::Native(native, arguments.into())
    }

    pub fn number(number: usize) -> Self {
        Self::Word(number as i64)
    }

    pub fn set(local: Local, value: Self) -> Self {
        Self::Set(local, Box::new(value))
    }

    pub fn choose(condition: Self, then: Self, otherwise: Self) -> Self {
        match condition {
            Self::Word(0) => otherwise,
            Self::Word(_) => then,
            _ => Self::If(Box::new([condition, then, otherwise])),
        }
    }

    pub fn and(self, other: Self) -> Self {
        if matches!(other, Self::Word(1)) { self } else { Self::choose(self, other, Self::NOTHING) }
    }

    pub fn or(self, other: Self) -> Self {
        Self::choose(self, Self::TRUE, other)
    }

    /// Runs `steps`, then gives this value.
    pub fn after(self, mut steps: Vec<Self>) -> Self {
        if steps.is_empty() {
            return self;
        }
        steps.push(self);
        Self::Sequence(steps)
    }

    /// The `index`th part of a tuple.
    pub fn part(self, index: usize) -> Self {
        Self::native(Native::Item, [self, Self::number(index)])
    }

    /// Calls `visit` on this and every expression inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.for_each_inner(|inner| inner.walk(visit));
    }

    /// Whether this expression, or one inside it, passes the test.
    pub fn has(&self, test: impl Fn(&Self) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |expr| found |= test(expr));
        found
    }

    /// Calls `visit` on the expressions directly inside this.
    pub fn for_each_inner<'a>(&'a self, mut visit: impl FnMut(&'a Self)) {
        let inner: &[Self] = match self {
            Self::Word(_) | Self::String(_) | Self::OpKind(_) | Self::TermKind(_) | Self::Local(_) => &[],
            Self::Break | Self::Continue => &[],
            Self::Set(_, inner) | Self::Return(inner) | Self::Fail(inner) => std::slice::from_ref(inner),
            Self::Sequence(all)
            | Self::List(all)
            | Self::Call(_, all, _)
            | Self::Native(_, all)
            | Self::Extern(_, all) => all,
            Self::If(all) => &all[..],
            Self::While(all) => &all[..],
            Self::Foreach { list, body, .. } => return [&**list, body].into_iter().for_each(visit),
            Self::Build(_, parts, _) => return parts.iter().for_each(|part| visit(&part.1)),
        };
        inner.iter().for_each(visit);
    }
}
