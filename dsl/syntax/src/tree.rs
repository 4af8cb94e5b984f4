//! The lossless tree, for tools that work on a file as it is written. It exists for any text.
//!
//! Every byte is in one token, so the tokens spell the file. The grammar's nodes lie over them. A top-level definition
//! that does not parse is one node, [`Kind::tokens`], with nothing but tokens in it.

use std::ops::Range;

use pest::Parser as _;

use super::grammar::Grammar;
/// A rule of `grammar.pest`.
pub use super::grammar::Rule as Kind;
use super::recover::{self, Segment};
use patternc_schema::diagnostic::Diagnostic;

pub struct Tree<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
    /// Each before those inside it. The first is the whole file.
    nodes: Vec<SyntaxNode>,
    pub errors: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Space,
    Comment,
    String,
    /// `[{ text }]`
    RawString,
    Variable,
    Number,
    /// A keyword or a name, with its dots.
    Name,
    /// The word after the dot in `$op.lhs`.
    Field,
    /// One character of anything else.
    Mark,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub bytes: Range<usize>,
    /// The innermost node that holds it.
    pub parent: NodeId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u32);

#[derive(Clone, Debug)]
pub struct SyntaxNode {
    pub kind: Kind,
    /// Positions among the tokens. Except in the root, the first and the last are not trivia.
    pub tokens: Range<usize>,
    pub parent: Option<NodeId>,
    /// The first node that comes after this one and is not inside it.
    after: u32,
}

impl Token {
    pub fn is_trivia(&self) -> bool {
        matches!(self.kind, TokenKind::Space | TokenKind::Comment)
    }
}

impl std::ops::Index<NodeId> for Tree<'_> {
    type Output = SyntaxNode;

    fn index(&self, node: NodeId) -> &SyntaxNode {
        &self.nodes[node.0 as usize]
    }
}

impl<'a> Tree<'a> {
    pub const ROOT: NodeId = NodeId(0);

    /// The errors' places are in file 0.
    pub fn parse(text: &'a str) -> Self {
        let mut tree = Self { text, tokens: lex(text), nodes: Vec::new(), errors: Vec::new() };
        tree.nodes.push(SyntaxNode { kind: Kind::file, tokens: 0..tree.tokens.len(), parent: None, after: 0 });
        for segment in recover::segments(0, text, &mut tree.errors) {
            match segment {
                Segment::Broken(bytes) => tree.add(Kind::tokens, bytes),
                Segment::Item { base, pair } => {
                    for part in [pair.clone()].into_iter().chain(pair.into_inner().flatten()) {
                        tree.add(part.as_rule(), base + part.as_span().start()..base + part.as_span().end());
                    }
                }
            }
        }
        tree.link();
        tree
    }

    fn add(&mut self, kind: Kind, bytes: Range<usize>) {
        let start = self.tokens.partition_point(|token| token.bytes.end <= bytes.start);
        let end = self.tokens.partition_point(|token| token.bytes.start < bytes.end).max(start);
        let is_code = |&token: &usize| !self.tokens[token].is_trivia();
        if let Some((first, last)) = (start..end).find(is_code).zip((start..end).rfind(is_code)) {
            self.nodes.push(SyntaxNode { kind, tokens: first..last + 1, parent: None, after: 0 });
        }
    }

    /// Gives each node and token its parent.
    fn link(&mut self) {
        let (mut open, mut next) = (vec![0], 1);
        for token in 0..self.tokens.len() {
            while let Some(closed) = open.pop_if(|node| self.nodes[*node].tokens.end <= token) {
                self.nodes[closed].after = next as u32;
            }
            while self.nodes.get(next).is_some_and(|node| node.tokens.start <= token) {
                self.nodes[next].parent = open.last().map(|&node| NodeId(node as u32));
                open.push(next);
                next += 1;
            }
            self.tokens[token].parent = NodeId(open.last().map_or(0, |&node| node as u32));
        }
        open.into_iter().for_each(|node| self.nodes[node].after = next as u32);
    }

    pub fn spelling(&self, token: usize) -> &'a str {
        self.tokens.get(token).map_or("", |token| &self.text[token.bytes.clone()])
    }

    pub fn bytes(&self, node: NodeId) -> Range<usize> {
        let tokens = &self.tokens[self[node].tokens.clone()];
        tokens.first().zip(tokens.last()).map_or(0..0, |(first, last)| first.bytes.start..last.bytes.end)
    }

    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let within = move |child: u32| (child < self[node].after).then_some(NodeId(child));
        std::iter::successors(within(node.0 + 1), move |&child| within(self[child].after))
    }

    pub fn child(&self, node: NodeId, kind: Kind) -> Option<NodeId> {
        self.children(node).find(|&child| self[child].kind == kind)
    }

    /// The node itself, and all that are inside it.
    pub fn descendants(&self, node: NodeId) -> impl Iterator<Item = NodeId> + use<> {
        (node.0..self[node].after).map(NodeId)
    }

    /// The node itself, and then those around it.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self[node].parent)
    }

    /// The token that holds this byte.
    pub fn token_at(&self, offset: usize) -> Option<usize> {
        Some(self.tokens.partition_point(|token| token.bytes.end <= offset)).filter(|&it| it < self.tokens.len())
    }

    /// The nearest token before this one that is not trivia.
    pub fn code_before(&self, token: usize) -> Option<usize> {
        (0..token).rfind(|&earlier| !self.tokens[earlier].is_trivia())
    }

    pub fn code_after(&self, token: usize) -> Option<usize> {
        (token + 1..self.tokens.len()).find(|&later| !self.tokens[later].is_trivia())
    }
}

fn lex(text: &str) -> Vec<Token> {
    let pairs = Grammar::parse(Kind::tokens, text).into_iter().flatten().flat_map(|all| all.into_inner());
    let tokens = pairs.map(|pair| {
        let kind = match pair.as_rule() {
            Kind::token_space => TokenKind::Space,
            Kind::token_comment => TokenKind::Comment,
            Kind::token_string => TokenKind::String,
            Kind::token_raw => TokenKind::RawString,
            Kind::var => TokenKind::Variable,
            Kind::float | Kind::number => TokenKind::Number,
            Kind::token_name => TokenKind::Name,
            Kind::token_field => TokenKind::Field,
            _ => TokenKind::Mark,
        };
        Token { kind, bytes: pair.as_span().start()..pair.as_span().end(), parent: Tree::ROOT }
    });
    tokens.collect()
}
