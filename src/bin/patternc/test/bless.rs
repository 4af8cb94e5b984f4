//! Writes what an example gives into its file, as what it should give.

use std::ops::Range;
use std::path::Path;

use patternc_dsl::example::{Example, Expectation, Text};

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
    let place = |example: &Example| match example.expectation {
        Expectation::Output(expected) => Some(expected.span),
        _ => None,
    };
    let span = place(example).ok_or("it has no expected output")?;
    let (file, written) = (&runner.sources.file(span).text, runner.sources.text(span).trim_end());
    let is_one_string =
        written == "\"\"" || written.starts_with("[{") && written.find("}]") == Some(written.len() - "}]".len());
    if span.file != example.span.file || span == example.input.span || !is_one_string {
        return Err("its expected output is not written out in this file, as one `[{ }]`");
    }
    if all.iter().filter(|other| place(other) == Some(span)).count() > 1 {
        return Err("several examples share its expected output");
    }
    let text = escaped(output);
    let reads_back = runner.reprinted(Text { text: text.clone().leak(), span });
    if !reads_back.is_ok_and(|text| compare::is_same(&text, output)) {
        return Err("what it gives does not read back as the same MLIR");
    }
    let start = span.start as usize;
    let line = file[..start].rsplit('\n').next().unwrap_or_default();
    let indent = &line[..line.len() - line.trim_start().len()];
    let newline = if file.contains("\r\n") { "\r\n" } else { "\n" };
    let indented = |line: &str| if line.is_empty() { newline.to_owned() } else { format!("{indent}  {line}{newline}") };
    let lines: String = text.lines().map(indented).collect();
    Ok(Edit { range: start..start + written.len(), text: format!("[{{{newline}{lines}{indent}}}]") })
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
    let written =
        output::write_to(Some(path), |file| file.write_all(&bytes).map_err(|error| Failure::Io(String::new(), error)));
    written.map_err(|failure| match failure {
        Failure::Io(_, error) => refusal(&error.to_string()),
        _ => refusal("it cannot be written"),
    })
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
