//! Runs the files under `tests/cases` and `tests/syntax`.
//!
//! A case is a file with `// RUN:` lines; one without is an input of another. Each directive is about the run above it:
//!
//! - `RUN: opt --pass %s | opt` gives patternc's arguments, and may pipe one run into another. `%s` is the file, `%S` its
//!   folder and `%t` a scratch path. Single quotes keep spaces.
//! - `STATUS: 1` is the exit status, if it is not 0.
//! - `CHECK: text` must be in a later line of standard output than the last check; `CHECK-NEXT:` in the very next;
//!   `CHECK-SAME:` further on in the same; `CHECK-NOT:` in none at all. `{{.*}}` stands for any text.
//! - `ERROR: text` and its three kin do the same for standard error.
//! - `expected-error @below {{text}}`, anywhere, wants an error with that text at the next line that is no comment. No
//!   other error may come, and the status must be 1.
//!
//! A file directly in `tests/syntax` must print as it is written, also by way of the generic form. Those in
//! `tests/syntax/invalid` are split, and have `expected-error` lines.

use std::path::Path;

use crate::support::{Outcome, files, opt, patternc, read};
use libtest_mimic::{Failed, Trial};

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    let mut add = |path: std::path::PathBuf, test: fn(&Path) -> Result<(), Failed>| {
        trials.push(Trial::test(path.display().to_string(), move || test(&path)))
    };
    files("tests/cases").into_iter().filter(|path| read(path).contains("// RUN:")).for_each(|path| add(path, case));
    for path in files("tests/syntax") {
        let is_invalid = path.starts_with("tests/syntax/invalid");
        add(path, if is_invalid { invalid_syntax } else { round_trip });
    }
    trials
}

fn case(path: &Path) -> Result<(), Failed> {
    let (text, scratch) = (read(path), tempfile::tempdir()?);
    let directives: Vec<(&str, &str)> =
        text.lines().filter_map(|line| line.trim().strip_prefix("// ")?.split_once(": ")).collect();
    for group in directives.chunk_by(|_, next| next.0 != "RUN").filter(|group| group[0].0 == "RUN") {
        let folder = path.parent().unwrap_or(path).to_string_lossy();
        let command = group[0]
            .1
            .replace("%s", &path.to_string_lossy())
            .replace("%S", &folder)
            .replace("%t", &scratch.path().join("t").to_string_lossy());
        let outcome = run(&command)?;
        check(&text, group, &outcome)
            .map_err(|problem| format!("{problem}\n$ patternc {command}\n{}{}", outcome.output, outcome.errors))?;
    }
    Ok(())
}

fn run(command: &str) -> Result<Outcome, String> {
    let mut outcome = Outcome { status: Some(0), output: String::new(), errors: String::new() };
    for step in command.split(" | ") {
        if outcome.status != Some(0) {
            return Err(format!("a run before `{step}` failed:\n{}", outcome.errors));
        }
        let words = step
            .split('\'')
            .enumerate()
            .flat_map(|(i, part)| if i % 2 == 1 { vec![part] } else { part.split_whitespace().collect() });
        outcome = patternc(&words.collect::<Vec<_>>(), outcome.output.as_bytes());
    }
    Ok(outcome)
}

fn check(text: &str, directives: &[(&str, &str)], outcome: &Outcome) -> Result<(), String> {
    if text.contains("// expected-error") {
        expected_errors(text, outcome)?;
    } else {
        let status = directives
            .iter()
            .find(|directive| directive.0 == "STATUS")
            .map_or(Some(0), |directive| directive.1.parse().ok());
        if outcome.status != status {
            return Err(format!("the status is {:?}, not {status:?}", outcome.status));
        }
    }
    check_lines("CHECK", directives, &outcome.output)?;
    check_lines("ERROR", directives, &outcome.errors)
}

fn check_lines(prefix: &str, directives: &[(&str, &str)], text: &str) -> Result<(), String> {
    // What is left of the last line that matched, and the lines after it.
    let (mut rest, mut lines) = ("", text.lines());
    for &(name, pattern) in directives {
        let found = match name.strip_prefix(prefix) {
            None => continue,
            Some("") => lines.find_map(|line| after(line, pattern)),
            Some("-NEXT") => lines.next().and_then(|line| after(line, pattern)),
            Some("-SAME") => after(rest, pattern),
            Some("-NOT") => text.lines().all(|line| after(line, pattern).is_none()).then_some(rest),
            Some(_) => return Err(format!("there is no directive `{name}`")),
        };
        rest = found.ok_or_else(|| format!("this does not hold: {name}: {pattern}"))?;
    }
    Ok(())
}

/// What follows the pattern in the line.
fn after<'a>(line: &'a str, pattern: &str) -> Option<&'a str> {
    pattern.trim().split("{{.*}}").try_fold(line, |rest, part| Some(&rest[rest.find(part)? + part.len()..]))
}

fn expected_errors(text: &str, outcome: &Outcome) -> Result<(), String> {
    let lines: Vec<&str> = text.lines().collect();
    let expected = lines.iter().enumerate().filter_map(|(i, line)| {
        let message = line.trim().strip_prefix("// expected-error @below {{")?.strip_suffix("}}")?;
        Some((message, 1 + i + lines[i..].iter().position(|line| !line.trim().starts_with("//"))?))
    });
    let errors = format!("\n{}", outcome.errors);
    let mut reports: Vec<&str> = errors.split("\nerror").skip(1).filter(|report| report.contains("--> ")).collect();
    for (message, line) in expected {
        let is_there = |report: &str| {
            report.lines().find(|line| line.contains("--> ")).is_some_and(|place| place.contains(&format!(":{line}:")))
        };
        let found = reports.iter().position(|report| report.contains(message) && is_there(report));
        reports.remove(found.ok_or_else(|| format!("no error at line {line} says: {message}"))?);
    }
    match (reports.first(), outcome.status) {
        (Some(report), _) => Err(format!("this was not expected: error{report}")),
        (None, Some(1)) => Ok(()),
        (None, status) => Err(format!("the status is {status:?}, not 1")),
    }
}

/// Each part runs alone, with blank lines before it, because one run shows only so many errors.
fn invalid_syntax(path: &Path) -> Result<(), Failed> {
    let mut before = String::new();
    for part in read(path).split_inclusive("// -----\n") {
        let text = before.clone() + part;
        let outcome = patternc(&["opt"], text.as_bytes());
        expected_errors(&text, &outcome).map_err(|problem| format!("{problem}\n{}", outcome.errors))?;
        before.extend(part.matches('\n'));
    }
    Ok(())
}

fn round_trip(path: &Path) -> Result<(), Failed> {
    let code = |text: &str| {
        text.lines()
            .filter(|line| !line.trim().is_empty() && !line.trim().starts_with("//"))
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let text = read(path);
    let generic = opt(&["--split-input-file", "--mlir-print-op-generic"], &text);
    for (form, input) in [("custom", &text), ("generic", &generic)] {
        let (written, printed) = (code(&text), code(&opt(&["--split-input-file"], input)));
        if let Some(i) = (0..written.len().max(printed.len())).find(|&i| written.get(i) != printed.get(i)) {
            return Err(format!("by way of the {form} form,\n{:?} became\n{:?}", written.get(i), printed.get(i)).into());
        }
    }
    Ok(())
}
