//! Where two tokens that touch need a space between them. No space is ever taken away, as it may align a table.

use crate::tree::{Kind, TokenKind, Tree};

/// Whether a space is missing between this token and the one before it.
pub(super) fn is_missing(tree: &Tree, token: usize) -> bool {
    let before = token - 1;
    match (tree.spelling(before), tree.spelling(token)) {
        _ if tree.tokens[before].kind == TokenKind::Space => false,
        (_, "," | ";" | ")" | "]") | ("{", "}") => false,
        (",", closer) => closer != ">",
        (";" | "{", _) | (_, "{" | "}") => true,
        (_, comment) if comment.starts_with("//") => true,
        ("}", "else") => true,
        _ => {
            let (left, right) = (operator_at(tree, before), operator_at(tree, token));
            left != right
        }
    }
}

/// The first token of the operator that this one is a part of, if that has a space on each side.
fn operator_at(tree: &Tree, token: usize) -> Option<usize> {
    let node = &tree[tree.tokens[token].parent];
    match (node.kind, tree.spelling(token)) {
        // Beside `<` and `>`, a space can change what they mean.
        (Kind::infix, _) => Some(node.tokens.start).filter(|&first| tree.spelling(first) != "<"),
        (Kind::greater, _) => None,
        (_, "=") | (Kind::parents, ":") | (Kind::dag_results | Kind::layout_field, "-") => Some(token),
        (Kind::arm | Kind::dag_results | Kind::layout_field, ">") => Some(token - 1),
        _ => None,
    }
}
