//! Finds the fields that may follow a `.`, by finishing the definition so that the checker gets that far.

use patternc_check::index::CURSOR;
use patternc_schema::source::SourceFile;
use patternc_syntax::tree::Tree;

use crate::context;
use crate::file::File;
use crate::workspace::Workspace;

/// What an unfinished statement may lack, and then an unfinished argument.
const STATEMENT_ENDS: [&str; 3] = [";", " {}", " => 0"];
const EXPRESSION_ENDS: [&str; 4] = ["", " then 0 else 0", " else 0", " => 0"];

/// `word` is the bytes of the field's name so far, which may be none.
pub fn fields(workspace: &Workspace, file: &File, dot: usize, word: std::ops::Range<usize>) -> Vec<String> {
    let (tree, text) = (&file.tree, file.tree.text);
    let whole = tree.ancestors(tree.tokens[dot].parent).take_while(|&node| node != Tree::ROOT).last();
    let whole = whole.map_or(0..text.len(), |node| tree.bytes(node));
    let (head, rest) = (&text[whole.start..word.start], &text[word.end..whole.end.max(word.end)]);
    let kept = ["", ";", " {}"].map(|end| format!("{head}{CURSOR}{end}{rest}"));
    let closed = EXPRESSION_ENDS.iter().flat_map(|first| STATEMENT_ENDS.map(|end| closers(file, dot, first, end)));
    let mut attempts = kept.into_iter().chain(closed.map(|closers| format!("{head}{CURSOR}{closers}")));
    let Some(mended) = attempts.find(|attempt| Tree::parse(attempt).errors.is_empty()) else { return Vec::new() };
    let text = [&text[..whole.start], &mended, &text[whole.end.max(word.end)..]].concat();
    workspace.index_of(&SourceFile { text: text.into(), ..file.source.clone() }).fields_at_cursor
}

/// Closes what is open at a token. `statement_end` ends the statement in the innermost block.
fn closers(file: &File, token: usize, expression_end: &str, statement_end: &str) -> String {
    let (mut text, mut end) = (expression_end.to_owned(), statement_end);
    for bracket in context::brackets(&file.tree, token).iter().rev() {
        let head = bracket.head.map_or("", |head| file.tree.spelling(head));
        match file.tree.spelling(bracket.opener) {
            "(" => text.push(')'),
            "[" => text.push(']'),
            "<" if head == "Pat" && bracket.position == 0 => text.push_str(", []>"),
            "<" => text.push('>'),
            _ => {
                text = format!("{text}{end}}}");
                end = if end.contains("=>") { ";" } else { "" };
            }
        }
    }
    text + end
}
