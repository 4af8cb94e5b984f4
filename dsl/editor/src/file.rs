//! One file, with the meaning of each name in it.

use std::collections::HashMap;

use patternc_check::index::{Definition, Index, Member};
use patternc_schema::source::{SourceFile, Span};
use patternc_syntax::tree::{Kind, NodeId, TokenKind, Tree};
use serde_json::Value;

use crate::context::{self, Bracket};
use crate::lines::LineIndex;

/// The words that give a name to what follows them.
pub const DEFINERS: [&str; 5] = ["def", "defm", "defvar", "class", "multiclass"];

#[rustfmt::skip]
pub const KEYWORDS: [&str; 28] = [
    "at", "break", "class", "const", "continue", "def", "defm", "defvar", "derive", "else", "false", "foreach", "if",
    "in", "include", "ins", "is", "let", "match", "multiclass", "outs", "private", "require", "return", "then", "true",
    "where", "while",
];

pub struct File<'a> {
    pub index: &'a Index,
    pub source: &'a SourceFile,
    pub tree: Tree<'a>,
    pub lines: LineIndex<'a>,
    by_name: HashMap<&'a str, Vec<&'a Definition>>,
    /// Each member and its owner, by the member's place.
    members: HashMap<Span, (&'a Definition, &'a Member)>,
}

/// What a name stands for.
#[derive(Clone, Copy)]
pub enum Referent<'a> {
    Definition(&'a Definition),
    Member(&'a Definition, &'a Member),
    /// With the place where it is bound.
    Variable(Span),
}

impl Referent<'_> {
    pub fn span(self) -> Span {
        match self {
            Self::Definition(definition) => definition.span,
            Self::Member(_, member) => member.span,
            Self::Variable(span) => span,
        }
    }
}

impl<'a> File<'a> {
    pub fn new(index: &'a Index) -> Self {
        let source = index.root_file();
        let (mut by_name, mut members) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
        for definition in index.definitions() {
            by_name.entry(&*definition.name).or_default().push(definition);
            for member in &definition.members {
                members.entry(member.span).or_insert((definition, member));
            }
        }
        Self { index, source, tree: Tree::parse(&source.text), lines: LineIndex::new(&source.text), by_name, members }
    }

    pub fn span(&self, token: usize) -> Span {
        let bytes = &self.tree.tokens[token].bytes;
        Span { file: self.index.root, start: bytes.start as u32, end: bytes.end as u32 }
    }

    pub fn range(&self, token: usize) -> Value {
        self.lines.range(self.tree.tokens[token].bytes.clone())
    }

    pub fn offset(&self, request: &Value) -> usize {
        self.lines.offset(&request["position"])
    }

    /// The name, variable or string that the cursor is in or touches.
    pub fn word_at(&self, offset: usize) -> Option<usize> {
        use TokenKind::{Field, Name, String, Variable};
        let touched =
            [Some(offset), offset.checked_sub(1)].into_iter().flatten().filter_map(|it| self.tree.token_at(it));
        touched.into_iter().find(|&token| matches!(self.tree.tokens[token].kind, Name | Field | Variable | String))
    }

    /// Those of this name, in sight or not.
    pub fn all_named(&self, name: &str) -> impl Iterator<Item = &'a Definition> {
        self.by_name.get(name).into_iter().flatten().copied()
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &'a Definition> {
        self.all_named(name).filter(|definition| self.index.is_in_sight(definition))
    }

    /// Where the checker found a name to be defined.
    fn checked_definition(&self, token: usize) -> Option<Span> {
        self.index.uses.get(&self.span(token))?.definition
    }

    /// The type that the checker gave a variable or a field.
    pub fn checked_type(&self, token: usize) -> Option<&'a str> {
        self.index.uses.get(&self.span(token))?.ty.as_deref()
    }

    /// The checker says what a name means. Where it has not looked, as in a broken rule, the spelling must do.
    pub fn referent(&self, token: usize) -> Option<Referent<'a>> {
        let (span, name) = (self.span(token), self.tree.spelling(token));
        let checked = self.checked_definition(token);
        let member = |span| self.members.get(&span).map(|&(owner, member)| Referent::Member(owner, member));
        match self.tree.tokens[token].kind {
            TokenKind::Variable => {
                let bound = self.template_binder(token).or(checked).unwrap_or_else(|| self.likely_binder(token));
                Some(member(bound).unwrap_or(Referent::Variable(bound)))
            }
            TokenKind::Name if self.is_label(token) => {
                let around = context::brackets(&self.tree, token).pop()?;
                let owners = self.owners(&around);
                owners.iter().find_map(|owner| {
                    owner.members.iter().find(|it| *it.name == *name).map(|member| Referent::Member(owner, member))
                })
            }
            TokenKind::Name | TokenKind::Field => {
                let defined = checked.unwrap_or(span);
                let exact = self.all_named(name).find(|definition| definition.span == defined);
                let known = exact.map(Referent::Definition).or_else(|| member(defined));
                let is_guessable = checked.is_none() && !self.is_setting(token) && !KEYWORDS.contains(&name);
                known.or_else(|| self.likely_definition(token).filter(|_| is_guessable).map(Referent::Definition))
            }
            _ => None,
        }
    }

    /// What a bracket gives arguments to: the one that the checker chose, or else each of its name.
    pub fn owners(&self, bracket: &Bracket) -> Vec<&'a Definition> {
        let Some(head) = bracket.head else { return Vec::new() };
        let checked = self.checked_definition(head);
        let fits = |it: &&Definition| checked.map_or(it.base != "Dialect" && !it.is_rule(), |span| it.span == span);
        self.named(self.tree.spelling(head)).filter(fits).collect()
    }

    /// As `callee` is in `(func.call callee = $f)`.
    fn is_label(&self, token: usize) -> bool {
        let mut nodes = self.tree.ancestors(self.tree.tokens[token].parent).take(2).map(|node| self.tree[node].kind);
        match nodes.next() {
            Some(Kind::tokens) => context::is_followed_by_equals(&self.tree, token) && !self.is_setting(token),
            _ => nodes.next() == Some(Kind::label),
        }
    }

    /// As `format` is in `let format = ""`.
    pub fn is_setting(&self, token: usize) -> bool {
        let parent = self.tree[self.tree.tokens[token].parent].parent;
        parent.is_some_and(|node| self.tree[node].kind == Kind::setting)
            || (self.before(token) == "let" && context::is_followed_by_equals(&self.tree, token))
    }

    /// The spelling of the code before a token.
    pub fn before(&self, token: usize) -> &'a str {
        self.tree.code_before(token).map_or("", |before| self.tree.spelling(before))
    }

    fn likely_definition(&self, token: usize) -> Option<&'a Definition> {
        let is_call = self.tree.tokens[token].kind == TokenKind::Field || self.tree.spelling(token + 1) == "(";
        let is_pasted = token > 0 && self.tree.spelling(token - 1) == "#" || self.tree.spelling(token + 1) == "#";
        let candidates = self.named(self.tree.spelling(token)).filter(|_| !is_pasted);
        let candidates = candidates.filter(|it| it.is_function() || self.tree.tokens[token].kind == TokenKind::Name);
        candidates.min_by_key(|it| (it.is_function() != is_call, it.base == "Dialect", it.is_rule()))
    }

    /// The variables that the `foreach`, `class` and `multiclass` around a token bind, innermost first.
    pub fn template_variables(&self, token: usize) -> impl Iterator<Item = usize> {
        let tree = &self.tree;
        let heads = tree.ancestors(tree.tokens[token].parent).filter_map(move |node| match tree[node].kind {
            Kind::each => tree.child(node, Kind::loop_head),
            Kind::class | Kind::multiclass => tree.child(node, Kind::parameters),
            _ => None,
        });
        let binds = move |&node: &NodeId| {
            let parent = tree[node].parent.map(|parent| tree[parent].kind);
            tree[node].kind == Kind::var
                && matches!(parent, Some(Kind::loop_head | Kind::tuple_binder | Kind::parameter))
        };
        heads.flat_map(|head| tree.descendants(head)).filter(binds).map(move |node| tree[node].tokens.start)
    }

    fn template_binder(&self, token: usize) -> Option<Span> {
        let mut binders = self.template_variables(token);
        binders.find(|&binder| self.tree.spelling(binder) == self.tree.spelling(token)).map(|binder| self.span(binder))
    }

    /// The innermost definition around a token, or the broken text there.
    pub fn definition_around(&self, token: usize) -> NodeId {
        let is_definition = |&node: &NodeId| {
            matches!(self.tree[node].kind, Kind::def | Kind::class | Kind::defm | Kind::defvar | Kind::method)
                || self.tree[node].parent.is_none_or(|parent| parent == Tree::ROOT)
        };
        self.tree.ancestors(self.tree.tokens[token].parent).find(is_definition).unwrap_or(Tree::ROOT)
    }

    /// What the definition around a token defines.
    pub fn defined_around(&self, token: usize) -> Option<&'a Definition> {
        let name = self.tree.code_after(self.tree[self.definition_around(token)].tokens.start)?;
        self.all_named(self.tree.spelling(name)).find(|definition| definition.span == self.span(name))
    }

    /// A part of the op that is being declared, or else the first variable of this name.
    fn likely_binder(&self, token: usize) -> Span {
        let name = self.tree.spelling(token);
        let mut parts = self.defined_around(token).into_iter().flat_map(|definition| &definition.members);
        if let Some(part) = parts.find(|part| *part.name == name[1..]) {
            return part.span;
        }
        let same = self.tree[self.definition_around(token)].tokens.clone().filter(|&it| self.tree.spelling(it) == name);
        let first = same.min_by_key(|&other| self.before(other) != ":").unwrap_or(token);
        self.checked_definition(first).unwrap_or(self.span(first))
    }
}
