//! The brackets that are open at a place. They are found among the tokens, as a rule that is being typed has no nodes.

use patternc_syntax::tree::{TokenKind, Tree};

pub struct Bracket {
    /// The token that opens it.
    pub opener: usize,
    /// The name of the op, function, class or type that it gives arguments to.
    pub head: Option<usize>,
    /// How many arguments without a label have been written.
    pub position: usize,
    /// The label of the argument that is being written.
    pub label: Option<usize>,
    /// The place is after the `->` of an op.
    pub is_in_results: bool,
}

/// The first token of the top-level definition that holds this one, or that comes before it.
pub fn definition_start(tree: &Tree, token: usize) -> usize {
    let starts = tree.children(Tree::ROOT).map(|node| tree[node].tokens.start);
    starts.take_while(|&start| start <= token).last().unwrap_or(0)
}

/// Those that are open before a token, outermost first.
pub fn brackets(tree: &Tree, end: usize) -> Vec<Bracket> {
    let kind = |token: usize| tree.tokens.get(token).map(|token| token.kind);
    let is_name = |token: usize| kind(token) == Some(TokenKind::Name);
    let mut open: Vec<Bracket> = Vec::new();
    // The name before the last `<...>`, as a layout's `(...)` follows that.
    let mut generic = None;
    for token in definition_start(tree, end)..end.min(tree.tokens.len()) {
        let before = token.wrapping_sub(1);
        let mut push =
            |head| open.push(Bracket { opener: token, head, position: 0, label: None, is_in_results: false });
        match tree.spelling(token) {
            "(" if is_name(before) => push(Some(before)),
            "(" if tree.spelling(before) == ">" => push(generic),
            "(" => push(tree.code_after(token).filter(|&it| is_name(it) && tree.spelling(it).contains('.'))),
            "[" | "{" => push(None),
            "<" if is_name(before) && !["<", "="].contains(&tree.spelling(token + 1)) => push(Some(before)),
            ">" if tree.spelling(before) == "-" => open.last_mut().into_iter().for_each(|it| it.is_in_results = true),
            ">" if tree.spelling(before) == "=" || tree.spelling(token + 1) == "=" => {}
            ">" if [before, token + 1].map(kind) == [Some(TokenKind::Space); 2] => {}
            ">" => generic = open.pop_if(|last| tree.spelling(last.opener) == "<").and_then(|closed| closed.head),
            ")" | "]" | "}" => while open.pop().is_some_and(|last| tree.spelling(last.opener) == "<") {},
            "," => open.last_mut().into_iter().for_each(|it| it.position += usize::from(it.label.take().is_none())),
            _ if is_name(token) && is_followed_by_equals(tree, token) => {
                open.last_mut().into_iter().for_each(|last| last.label = Some(token));
            }
            _ => {}
        }
    }
    open
}

pub fn is_followed_by_equals(tree: &Tree, token: usize) -> bool {
    tree.code_after(token)
        .is_some_and(|next| tree.spelling(next) == "=" && !["=", ">"].contains(&tree.spelling(next + 1)))
}
