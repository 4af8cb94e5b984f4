//! Compares MLIR as the printer gives it.

use clap::builder::styling::{AnsiColor, Style};

/// The printer keeps undeclared types and attributes as they were spaced, so this does not compare bytes.
pub fn is_same(a: &str, b: &str) -> bool {
    squeezed(a) == squeezed(b)
}

/// Whether a report's own words have this part. The lines that it quotes from the input do not count.
pub fn says(report: &str, part: &str) -> bool {
    let is_quoted = |line: &&str| {
        let line = line.trim_start();
        line.starts_with("--> ") || line.split_once(" |").is_some_and(|(number, _)| number.parse::<usize>().is_ok())
    };
    report.lines().filter(|line| !is_quoted(line)).any(|line| line.contains(part))
}

pub fn diff(expected: &str, actual: &str) -> String {
    let diff = similar::TextDiff::from_lines(expected, actual).unified_diff().header("expected", "actual").to_string();
    let painted = diff.lines().map(|line| {
        let style = match line.bytes().next() {
            Some(b'-') => AnsiColor::Red.on_default(),
            Some(b'+') => AnsiColor::Green.on_default(),
            _ => Style::new(),
        };
        format!("{style}{line}{style:#}")
    });
    painted.collect::<Vec<_>>().join("\n")
}

/// Without the plain `module { }` that the reader would put around the ops anyway.
pub fn unwrapped(printed: &str) -> String {
    let lines: Vec<&str> = printed.lines().collect();
    let (start, end) = (lines.iter().position(|line| *line == "module {"), lines.iter().position(|line| *line == "}"));
    let Some((start, end)) = start.zip(end).filter(|(start, end)| start < end) else { return printed.to_owned() };
    let inside = lines[start + 1..end].iter().map(|line| line.strip_prefix("  ").unwrap_or(line));
    // A module alone would be read as the outer one, and a label belongs to the module's block.
    if inside.clone().any(|line| line.starts_with("module")) || lines[start + 1].starts_with('^') {
        return printed.to_owned();
    }
    let (before, after) = (lines[..start].iter().copied(), lines[end + 1..].iter().copied());
    before.chain(inside).chain(after).flat_map(|line| [line, "\n"]).collect()
}

/// Running a pass drops them, and only printing does not.
pub fn without_unused_aliases(printed: &str) -> String {
    let mut kept: Vec<&str> = Vec::new();
    for line in printed.split_inclusive('\n').rev() {
        let alias = line.split_once(" = ").map(|parts| parts.0).filter(|name| name.starts_with(['#', '!']));
        let names = |text: &str, alias: &str| {
            text.split(alias).skip(1).any(|rest| !rest.starts_with(|next: char| next.is_alphanumeric() || next == '_'))
        };
        if alias.is_none_or(|alias| kept.iter().any(|later| names(later, alias))) {
            kept.push(line);
        }
    }
    kept.into_iter().rev().collect()
}

/// Each character, and whether it is inside a string.
pub fn characters(text: &str) -> impl Iterator<Item = (char, bool)> {
    let (mut is_inside, mut is_escaped) = (false, false);
    text.chars().map(move |character| {
        is_inside ^= character == '"' && !is_escaped;
        is_escaped = is_inside && character == '\\' && !is_escaped;
        (character, is_inside)
    })
}

/// Without the spaces that separate nothing.
fn squeezed(text: &str) -> String {
    let is_word = |character: char| character.is_alphanumeric() || "_$.".contains(character);
    let (mut squeezed, mut is_after_space) = (String::new(), false);
    for (character, is_in_string) in characters(text) {
        let is_space = character.is_whitespace() && !is_in_string;
        if is_after_space && is_word(character) && squeezed.ends_with(is_word) {
            squeezed.push(' ');
        }
        squeezed.extend((!is_space).then_some(character));
        is_after_space = is_space;
    }
    squeezed
}
