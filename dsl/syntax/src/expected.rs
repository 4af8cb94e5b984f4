//! Words a syntax error as an author would: what was expected, and what was found.

use std::collections::BTreeSet;
use std::sync::Mutex;

use pest::Parser as _;
use pest::error::InputLocation;

use patternc_schema::diagnostic::{Code, Diagnostic};
use patternc_schema::source::{Span, look_alike};

use super::grammar::{Grammar, Rule};

const DEFINITIONS: [&str; 7] = ["def", "defm", "defvar", "class", "multiclass", "include", "foreach"];
const NOTHING_KNOWN: &str = "something else";
const PUNCTUATION: [&str; 12] = [",", ";", ")", "]", "}", "{", "=", "=>", "in", "then", "else", "*/"];

/// Parses `text`, which is known not to parse, again. Only now does pest note the tokens that it tried, which is slow.
/// Also gives the offset at which the parser gave up.
pub(super) fn explain(file: u32, text: &str) -> (Diagnostic, usize) {
    let (mut offset, mut tokens) = furthest(text);
    if let Some(earlier) = taken_for_method(&text[..offset]) {
        (offset, tokens) = earlier;
    }
    // The parser may have looked past the token that is wrong: a keyword that is no name, or `>` as a comparison.
    let before = &text[..offset];
    let word_start = before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').len();
    let is_closer = before.ends_with('>') && text[offset..].starts_with(';');
    if is_closer || describe(&tokens) == NOTHING_KNOWN {
        let start = if is_closer { offset - 1 } else { word_start };
        (offset, tokens) = (start, furthest(&format!("{}@", &text[..start])).1);
    }
    let (stop, rest) = (offset, &text[offset..]);
    let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').unwrap_or(rest.len());
    let mut length = word.max(rest.chars().next().map_or(0, char::len_utf8));
    let found = match &rest[..length] {
        "" => "the end of the file".to_owned(),
        "\n" | "\r" => "the end of the line".to_owned(),
        token => look_alike(token.as_bytes()).unwrap_or_else(|| format!("`{token}`")),
    };
    let expected = describe(&tokens);
    // What is missing at the end of a line is shown there, not at the next line's first word.
    let before = without_last_comments(&text[..offset]);
    if tokens.contains(";") && text[before.len()..offset].contains('\n') || rest.is_empty() {
        (offset, length) = (before.len(), 0);
    }
    let span = Span { file, start: offset as u32, end: (offset + length) as u32 };
    let mut fault = Diagnostic::new(Code::Syntax, span, format!("expected {expected}, found {found}"));
    advise(&mut fault, &text[..stop], rest, &tokens);
    (fault, stop)
}

/// After a body that lacks its `}`, the next definition reads as a method. One that is not indented is meant as none.
fn taken_for_method(parsed: &str) -> Option<(usize, BTreeSet<String>)> {
    let (open, _) = super::grammar::open_brackets(parsed);
    open.iter().filter(|bracket| bracket.1 == b'{').find_map(|&(brace, _)| {
        let start = brace + parsed[brace..].find("\ndef ")? + 1;
        let (offset, tokens) = furthest(&format!("{}@", &parsed[..start]));
        (offset == start && tokens.contains("require")).then_some((offset, tokens))
    })
}

/// How far the text parses, and the tokens that could come next.
fn furthest(text: &str) -> (usize, BTreeSet<String>) {
    // The setting holds for the whole process, and slows every parser in it.
    static SETTING: Mutex<()> = Mutex::new(());
    let turn = SETTING.lock();
    pest::set_error_detail(true);
    let error = Grammar::parse(Rule::file, text).err();
    pest::set_error_detail(false);
    drop(turn);
    match error.as_ref().and_then(|error| error.parse_attempts()) {
        Some(tried) => (tried.max_position, tried.expected_tokens().iter().map(ToString::to_string).collect()),
        None => match error.map(|error| error.location) {
            Some(InputLocation::Pos(offset) | InputLocation::Span((offset, _))) => (offset, BTreeSet::new()),
            None => (0, BTreeSet::new()),
        },
    }
}

/// Says what to do about the slips that are common.
fn advise(fault: &mut Diagnostic, before: &str, rest: &str, tokens: &BTreeSet<String>) {
    let has = |token: &str| tokens.contains(token);
    let (word, is_at_end) = (first_word(rest), fault.span.start == fault.span.end);
    let last = before.trim_end().chars().next_back();
    let is_value = |c: char| c.is_alphanumeric() || "$(_\"".contains(c);
    if let Some(name) = rest.strip_prefix('%').map(first_word).filter(|name| !name.is_empty()) {
        fault.span.end += name.len() as u32;
        fault.help("a name begins with `$` here, not with `%`").suggestion = Some(format!("${name}"));
    } else if has("multiclass") && rest.starts_with(['#', ';']) {
        fault.help(if rest.starts_with('#') {
            "a comment begins with `//`"
        } else {
            "remove it: no `;` follows a `}`"
        });
    } else if has("multiclass") && !word.is_empty() {
        fault.help("a rule is written `def Name : Pat<pattern, replacement>;`").suggest(word, DEFINITIONS);
    } else if has(";") && (is_at_end || rest.starts_with('}')) {
        fault.help("add `;`").suggestion = is_at_end.then(|| ";".to_owned());
    } else if let Some(operator) = bare_operator(before).filter(|_| has(",") && rest.starts_with(is_value)) {
        fault.help(match patternc_schema::diagnostic::nearest(operator, ["const"]) {
            Some(_) => "did you mean `const`?".to_owned(),
            None => format!("an op's name begins with its dialect, as in `arith.{operator}`"),
        });
    } else if has(",") && rest.starts_with(is_value) && !starts_definition(rest) && last.is_some_and(|c| c != ',') {
        fault.help("put a `,` between the two");
    } else if let Some((opened, closer)) = unclosed(before).filter(|(_, closer)| has(closer)) {
        let span = Span { start: opened as u32, end: opened as u32 + 1, ..fault.span };
        let comparison = if closer == ">" { "; to compare instead, put a space before the `<`" } else { "" };
        fault.related(span, "this is still open").help(format!("close it with `{closer}`{comparison}"));
    }
}

/// The innermost bracket that is open at the end of the text, and what closes it.
fn unclosed(text: &str) -> Option<(usize, &'static str)> {
    let (open, _) = super::grammar::open_brackets(text);
    let closers = [(b'(', ")"), (b'[', "]"), (b'{', "}"), (b'<', ">")];
    open.last().and_then(|&(offset, bracket)| Some((offset, closers.iter().find(|pair| pair.0 == bracket)?.1)))
}

/// The word after `(` that the text ends in.
fn bare_operator(text: &str) -> Option<&str> {
    let word = text.rsplit_once('(')?.1.trim();
    (word.starts_with(char::is_alphabetic) && word == first_word(word)).then_some(word)
}

/// The text up to its last token.
fn without_last_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_end();
        let line = text.rfind('\n').map_or(0, |newline| newline + 1);
        let is_outside_strings =
            |&(at, _): &(usize, &str)| text[line..line + at].matches('"').count().is_multiple_of(2);
        match text[line..].match_indices("//").find(is_outside_strings) {
            Some((comment, _)) => text = &text[..line + comment],
            None => return text,
        }
    }
}

fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

pub(super) fn starts_definition(text: &str) -> bool {
    let word = first_word(text);
    word == "let" || word == "private" || DEFINITIONS.contains(&word)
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
    // Likewise `=`, which may give an argument a default.
    let is_wanted = |token: &&str| has(token) && !(*token == "=" && has("+"));
    wanted.extend(closers.chain(PUNCTUATION).filter(is_wanted).map(|token| format!("`{token}`")));
    match wanted.split_last() {
        None => NOTHING_KNOWN.to_owned(),
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
    }
}
