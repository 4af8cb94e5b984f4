//! Writes what an example gives into its file, as what it should give.

use std::ops::Range;
use std::path::Path;

use patternc_dsl::example::{Example, ExampleText, Expectation};

use super::compare;
use super::example::Runner;
use crate::failure::Failure;
use crate::output;

pub struct Edit {
    range: Range<usize>,
    text: String,
}

/// The change to the example's file, or why there is none that is safe.
pub fn edit(runner: &Runner, example: &Example, all: &[Example], output: &str) -> Result<Edit, &'static str> {
    let expected = |example: &Example| match example.expectation {
        Expectation::Output(expected) | Expectation::Prints(expected) => Some(expected),
        _ => None,
    };
    let ExampleText { text: old, span } = expected(example).ok_or("it has no expected output")?;
    let file = &runner.sources.file(span).text;
    let is_own = span.file == example.span.file && span != example.input.span;
    let length = literal_length(runner.sources.text(span), old).filter(|_| is_own);
    let length = length.ok_or("its expected output is not written out in this file, as one `[{ }]`")?;
    if all.iter().filter_map(expected).filter(|other| other.span == span).count() > 1 {
        return Err("several examples share its expected output");
    }
    let text = escaped(output);
    let reads_back = || runner.reprinted(ExampleText { text: text.clone().leak(), span });
    if matches!(example.expectation, Expectation::Prints(_)) {
        if text != output {
            return Err("what it prints would end the string");
        }
    } else if !reads_back().is_ok_and(|text| compare::is_same(&text, output)) {
        return Err("what it gives does not read back as the same MLIR");
    }
    let start = span.start as usize;
    let line = file[..start].rsplit('\n').next().unwrap_or_default();
    let indent = &line[..line.len() - line.trim_start().len()];
    let newline = if file.contains("\r\n") { "\r\n" } else { "\n" };
    let indented = |line: &str| if line.is_empty() { newline.to_owned() } else { format!("{indent}  {line}{newline}") };
    let lines: String = text.lines().map(indented).collect();
    Ok(Edit { range: start..start + length, text: format!("[{{{newline}{lines}{indent}}}]") })
}

/// `text` is the file as it was compiled.
pub fn write(path: &Path, text: &str, edits: &[Edit]) -> Result<(), String> {
    let refusal = |reason: &str| format!("cannot bless `{}`: {reason}", path.display());
    let mut bytes = std::fs::read(path).map_err(|error| refusal(&error.to_string()))?;
    let start = match bytes.strip_suffix(text.as_bytes()) {
        Some(mark @ (b"" | b"\xef\xbb\xbf")) => mark.len(),
        _ => return Err(refusal("it is not UTF-8, or has changed since it was read")),
    };
    let mut edits: Vec<&Edit> = edits.iter().collect();
    edits.sort_by_key(|edit| std::cmp::Reverse(edit.range.start));
    for edit in edits {
        bytes.splice(start + edit.range.start..start + edit.range.end, edit.text.bytes());
    }
    output::write_text(Some(path), &bytes).map_err(|failure| match failure {
        Failure::Io(_, error) => refusal(&error.to_string()),
        _ => refusal("it cannot be written"),
    })
}

/// The length of the string at the start of an expression, if that string alone gives `value`. Comments may follow it.
fn literal_length(expression: &str, value: &str) -> Option<usize> {
    let (open, close) = if expression.starts_with('"') { ("\"", "\"") } else { ("[{", "}]") };
    let (inside, _) = expression.strip_prefix(open)?.split_once(close)?;
    (inside.replace("\r\n", "\n") == value).then_some(open.len() + inside.len() + close.len())
}

/// The same MLIR without a `}]`, which would end the string.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for (character, is_in_string) in compare::characters(text) {
        match character {
            ']' if escaped.ends_with('}') => escaped += if is_in_string { "\\5D" } else { " ]" },
            _ => escaped.push(character),
        }
    }
    escaped
}
