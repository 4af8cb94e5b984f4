//! How far a line is indented. That follows from the lines above it, and never from how it was indented before.

use std::collections::HashSet;

use crate::tree::{Kind, NodeId, Tree};

const STEP: usize = 2;

/// Where a token is in the output.
#[derive(Clone, Copy, Default)]
pub(super) struct TokenPlace {
    /// That of its line.
    pub indent: usize,
    pub column: usize,
    /// The outermost node whose alignment has moved its line to the right.
    pub aligned_in: Option<NodeId>,
}

enum Indent {
    /// So much deeper than the line of an earlier token.
    Deeper(usize, usize),
    /// So far to the right of an earlier token.
    Under(usize, usize),
}

/// The start of the line that begins with `first`. `code` is `first`, or the token after it if it is a comment. In the
/// nodes that are `hanging`, nothing is aligned.
pub(super) fn of(
    tree: &Tree,
    code: usize,
    first: usize,
    places: &[TokenPlace],
    hanging: &HashSet<NodeId>,
) -> TokenPlace {
    let is_begun = |&node: &NodeId| node != Tree::ROOT && tree[node].tokens.start < code;
    let Some(node) = tree.ancestors(tree.tokens[code].parent).find(is_begun) else { return TokenPlace::default() };
    let is_last = code == first && code + 1 == tree[node].tokens.end;
    let line = Line { tree, code, first, closes: is_last && [")", "]", "}", ">"].contains(&tree.spelling(code)) };
    let (token, indent, aligned_in) = match line.inside(node) {
        Indent::Deeper(token, by) => (token, places[token].indent + by, None),
        Indent::Under(token, by) if hanging.contains(&node) => {
            (token, (places[token].indent + 2 * STEP).min(places[token].column + by), None)
        }
        Indent::Under(token, by) => (token, places[token].column + by, Some(node)),
    };
    TokenPlace { indent, column: 0, aligned_in: places[token].aligned_in.or(aligned_in) }
}

struct Line<'a> {
    tree: &'a Tree<'a>,
    code: usize,
    first: usize,
    /// It begins with the bracket that closes the node.
    closes: bool,
}

impl Line<'_> {
    /// `node` is the innermost one that began on an earlier line.
    fn inside(&self, node: NodeId) -> Indent {
        let Self { tree, code, .. } = *self;
        let (start, word) = (tree[node].tokens.start, tree.spelling(code));
        let step = if self.closes { 0 } else { STEP };
        match tree[node].kind {
            Kind::block | Kind::items => Indent::Deeper(tree[tree[node].parent.unwrap_or(node)].tokens.start, step),
            _ if word == "{" || (word == "else" && tree[node].kind == Kind::if_statement) => Indent::Deeper(start, 0),
            Kind::dag => self.listed(start, self.first_argument(node)),
            Kind::group | Kind::list | Kind::index | Kind::tuple_binder => self.listed(start, start + 1),
            Kind::call_arguments | Kind::angle_arguments | Kind::parameters => self.listed(start, start + 1),
            Kind::parents | Kind::require | Kind::dag_results => {
                self.listed(start, tree.children(node).next().map_or(start + 1, |first| tree[first].tokens.start))
            }
            Kind::expr | Kind::angle_expr => Indent::Under(start, if self.is_one_of_several(node) { STEP } else { 0 }),
            Kind::strings => {
                let mut around = tree.ancestors(node).map(|outer| &tree[outer]);
                let whole = around.find(|outer| matches!(outer.kind, Kind::expr | Kind::angle_expr));
                Indent::Under(whole.map_or(start, |whole| whole.tokens.start), 0)
            }
            Kind::if_expr => {
                Indent::Under(self.first_if(node), if ["then", "else"].contains(&word) { 0 } else { STEP })
            }
            Kind::def | Kind::class | Kind::defm | Kind::method => Indent::Deeper(start, 2 * STEP),
            Kind::private | Kind::if_statement if word == "if" || word == "def" => Indent::Deeper(start, 0),
            _ => Indent::Deeper(start, step),
        }
    }

    /// Items stand under the first one, if that is on the line of the token that opens the list.
    fn listed(&self, opener: usize, from: usize) -> Indent {
        let item = self.tree.code_after(from - 1).filter(|&item| item < self.first);
        let is_beside = |&item: &usize| (opener..item).all(|token| !self.tree.spelling(token).contains('\n'));
        match item.filter(is_beside) {
            _ if self.closes => Indent::Deeper(opener, 0),
            Some(item) => Indent::Under(item, 0),
            None => Indent::Deeper(opener, STEP),
        }
    }

    /// Then its further lines must not look like the next item of the list.
    fn is_one_of_several(&self, node: NodeId) -> bool {
        let tokens = &self.tree[node].tokens;
        let neighbours = [self.tree.code_before(tokens.start), self.tree.code_after(tokens.end - 1)];
        neighbours.into_iter().flatten().any(|token| self.tree.spelling(token) == ",")
    }

    /// The token after a dag's operator and its binding.
    fn first_argument(&self, dag: NodeId) -> usize {
        let is_head = |&child: &NodeId| matches!(self.tree[child].kind, Kind::dag_operator | Kind::binding);
        let head = self.tree.children(dag).take_while(is_head).last();
        head.map_or(self.tree[dag].tokens.start + 1, |head| self.tree[head].tokens.end)
    }

    /// The `if` that begins a chain of `else if`.
    fn first_if(&self, node: NodeId) -> usize {
        let tree = self.tree;
        let chain = tree.ancestors(node).filter(|&outer| tree[outer].kind == Kind::if_expr);
        let mut start = tree[node].tokens.start;
        for outer in chain.skip(1) {
            if tree.code_before(start).is_none_or(|before| tree.spelling(before) != "else") {
                break;
            }
            start = tree[outer].tokens.start;
        }
        start
    }
}
