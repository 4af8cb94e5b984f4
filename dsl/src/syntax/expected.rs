//! Words a syntax error as an author would: what was expected, and what was found.

use std::collections::BTreeSet;

use pest::Parser as _;
use pest::error::InputLocation;

use super::parse::{Grammar, Rule};
use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;

const DEFINITIONS: [&str; 7] = ["def", "defm", "defvar", "class", "multiclass", "include", "foreach"];
const PUNCTUATION: [&str; 12] = [",", ";", ")", "]", "}", "{", "=", "=>", "in", "then", "else", "*/"];

/// Parses `text`, which is known not to parse, again. Only now does pest note the tokens that it tried, which is slow.
pub(super) fn explain(file: u32, text: &str) -> Diagnostic {
    pest::set_error_detail(true);
    let error = Grammar::parse(Rule::file, text).err();
    let (mut offset, tokens): (usize, BTreeSet<String>) = match error.as_ref().and_then(|error| error.parse_attempts())
    {
        Some(tried) => (tried.max_position, tried.expected_tokens().iter().map(ToString::to_string).collect()),
        None => match error.map(|error| error.location) {
            Some(InputLocation::Pos(offset) | InputLocation::Span((offset, _))) => (offset, BTreeSet::new()),
            None => (0, BTreeSet::new()),
        },
    };
    let rest = &text[offset..];
    let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').unwrap_or(rest.len());
    let mut length = word.max(rest.chars().next().map_or(0, char::len_utf8));
    let found = match &rest[..length] {
        "" => "the end of the file".to_owned(),
        "\n" | "\r" => "the end of the line".to_owned(),
        token => format!("`{token}`"),
    };
    let expected = describe(&tokens);
    // What is missing at the end of a line is shown there, not at the next line's first word.
    let before = text[..offset].trim_end();
    if tokens.contains(";") && text[before.len()..offset].contains('\n') || rest.is_empty() {
        (offset, length) = (before.len(), 0);
    }
    let span = Span { file, start: offset as u32, end: (offset + length) as u32 };
    Diagnostic::new(Code::Syntax, span, format!("expected {expected}, found {found}"))
}

fn describe(tokens: &BTreeSet<String>) -> String {
    let has = |token: &str| tokens.contains(token);
    let mut wanted: Vec<String> = Vec::new();
    if has("\\") {
        return "the closing `\"`".to_owned();
    } else if has("multiclass") {
        wanted.push(format!("a definition ({})", DEFINITIONS.map(|word| format!("`{word}`")).join(", ")));
    } else if has("require") {
        wanted.push("a statement".to_owned());
    } else if has("$") && has("[") && has("!") {
        wanted.push("an expression".to_owned());
    } else if has("$") {
        wanted.push("a `$name`".to_owned());
    } else if has("\"") && !has("+") {
        wanted.push("a string".to_owned());
    } else if has("a..z") && !PUNCTUATION.iter().any(|token| has(token)) && !has("+") && !has(":") {
        wanted.push("a name".to_owned());
    }
    // After an expression, `:` and `>` could go on with it, and are not what is missing.
    let closers = [(":", !has("+")), (">", !has(">="))].into_iter().filter(|entry| entry.1).map(|entry| entry.0);
    wanted.extend(closers.chain(PUNCTUATION).filter(|token| has(token)).map(|token| format!("`{token}`")));
    match wanted.split_last() {
        None => "something else".to_owned(),
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
    }
}
