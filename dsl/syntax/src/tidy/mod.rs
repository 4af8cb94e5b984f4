//! The formatter. It keeps the author's line breaks and the spaces that align a table, and changes nothing but white
//! space: it indents each line, and puts a space where one is missing.

mod indent;
mod spacing;

use std::collections::HashSet;

use super::tree::{NodeId, TokenKind, Tree};
use indent::TokenPlace;
use patternc_schema::diagnostic::Diagnostic;

/// Lines are aligned under what they continue, unless that takes one past this column.
const WIDTH: usize = 120;
/// Each round gives up one more alignment in each line that is too long.
const MAX_ROUNDS: usize = 4;

/// The text as `patternc fmt` leaves it, or else its syntax errors.
pub fn tidy(text: &str) -> Result<String, Vec<Diagnostic>> {
    let tree = Tree::parse(text);
    if !tree.errors.is_empty() {
        return Err(tree.errors);
    }
    let mut hanging = HashSet::new();
    let mut writer = TidyWriter::write(&tree, &hanging);
    for _ in 0..MAX_ROUNDS {
        if writer.too_far_right.is_empty() {
            break;
        }
        hanging.extend(writer.too_far_right);
        writer = TidyWriter::write(&tree, &hanging);
    }
    Ok(writer.text)
}

#[derive(Default)]
struct TidyWriter {
    text: String,
    /// Where each token so far was put.
    places: Vec<TokenPlace>,
    here: TokenPlace,
    /// The nodes whose alignment has made a line too long.
    too_far_right: Vec<NodeId>,
}

impl TidyWriter {
    fn write(tree: &Tree, hanging: &HashSet<NodeId>) -> Self {
        let mut writer = Self::default();
        let is_crlf = tree.text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
        let newline = if is_crlf { "\r\n" } else { "\n" };
        // The token that the last comment came before. It spares a run of comments a search each.
        let mut next_code = None;
        for (position, token) in tree.tokens.iter().enumerate() {
            let spelling = tree.spelling(position);
            if token.kind == TokenKind::Space {
                writer.places.push(writer.here);
                let breaks = spelling.matches('\n').count();
                if position == 0 || position + 1 == tree.tokens.len() {
                    continue;
                } else if breaks == 0 {
                    writer.put(spelling);
                    continue;
                }
                writer.text.push_str(&newline.repeat(breaks.min(2)));
                next_code = next_code.filter(|&code| code > position).or_else(|| tree.code_after(position));
                let start = next_code.map(|code| indent::of(tree, code, position + 1, &writer.places, hanging));
                writer.here = start.unwrap_or_default();
                writer.put(&" ".repeat(writer.here.indent));
                continue;
            }
            if position > 0 && spacing::is_missing(tree, position) {
                writer.put(" ");
            }
            writer.places.push(writer.here);
            writer.put(if token.kind == TokenKind::Comment { spelling.trim_end() } else { spelling });
            if writer.here.column > WIDTH && !token.is_trivia() {
                writer.too_far_right.extend(writer.here.aligned_in);
            }
        }
        if !writer.text.is_empty() {
            writer.text.push_str(newline);
        }
        writer
    }

    /// A token of several lines is left as it is inside.
    fn put(&mut self, text: &str) {
        self.text.push_str(text);
        match text.rsplit_once('\n') {
            Some((_, last)) => self.here.column = last.chars().count(),
            None => self.here.column += text.chars().count(),
        }
    }
}
