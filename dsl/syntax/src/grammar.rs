//! The parser that pest makes of `grammar.pest`, and the limits on how deep its input may nest.

use patternc_schema::diagnostic::{Code, Diagnostic};
use patternc_schema::source::Span;

#[derive(pest_derive::Parser)]
#[grammar = "grammar.pest"]
pub struct Grammar;

pub(super) type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// Every later stage recurses over the tree, so its depth is bounded here.
pub(super) const MAX_NESTING: usize = 100;

/// Chains need no brackets, but nest all the same: each operator, `else`, arm and clause is one level.
pub(super) const MAX_LEVELS: usize = 2000;

/// The brackets that are open at the end, and the place of the first that opens too deep. Angle brackets count when
/// they touch a name.
pub(super) fn open_brackets(text: &str) -> (Vec<(usize, u8)>, Option<usize>) {
    let (bytes, mut open, mut i) = (text.as_bytes(), Vec::new(), 0);
    let skip_to = |from: usize, end: &str| text[from..].find(end).map_or(text.len(), |at| from + at + end.len() - 1);
    while i < bytes.len() {
        match (bytes[i], bytes.get(i + 1)) {
            (b'/', Some(b'/')) => i = skip_to(i, "\n"),
            (b'/', Some(b'*')) => i = skip_to(i, "*/"),
            (b'[', Some(b'{')) => i = skip_to(i, "}]"),
            (b'"', _) => {
                i += 1;
                while i < bytes.len() && !matches!(bytes[i], b'"' | b'\n') {
                    i += if bytes[i] == b'\\' { 2 } else { 1 };
                }
            }
            (b'(' | b'[' | b'{', _) => open.push((i, bytes[i])),
            (b'<', _) if i > 0 && bytes[i - 1].is_ascii_alphanumeric() => open.push((i, b'<')),
            (b'>', _) => drop(open.pop_if(|last| last.1 == b'<')),
            (b')' | b']' | b'}', _) => while open.pop().is_some_and(|last| last.1 == b'<') {},
            _ => {}
        }
        if open.len() > MAX_NESTING {
            return (open, Some(i));
        }
        i += 1;
    }
    (open, None)
}

pub(super) fn too_deep(span: Span) -> Diagnostic {
    let message = format!("this has more than {MAX_LEVELS} operators, arms, clauses or branches inside one another");
    Diagnostic::new(Code::Limit, span, message)
}
