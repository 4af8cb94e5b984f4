//! What a run did to all its files: for a person, and as JSON.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use patternc_dsl::diagnostic::counted;
use serde_json::{Value, json};

use super::outcome::{Kind, Outcome, State};

/// The rarer causes are only counted. The JSON has them all.
const MAX_CAUSES: usize = 20;

/// What is left, by cause, and then the counts of files. `verb` says what has become of one that changes.
pub fn text(outcomes: &[Outcome], verb: &str) -> String {
    // For each cause: how often it comes, in how many files, and the last of those.
    let mut causes: BTreeMap<String, (usize, usize, Option<usize>)> = BTreeMap::new();
    for (file, outcome) in outcomes.iter().enumerate() {
        for finding in &outcome.findings {
            let cause = match finding.kind {
                Kind::NotChecked => format!("undeclared parts of `{}` were not checked", finding.message),
                _ => without_particulars(&finding.message),
            };
            let (places, files, last) = causes.entry(cause).or_default();
            *places += 1;
            *files += usize::from(last.replace(file) != Some(file));
        }
    }
    let mut causes: Vec<_> = causes.into_iter().collect();
    causes.sort_by_key(|cause| Reverse(cause.1.0));
    let mut text = if causes.is_empty() { String::new() } else { "What is left, by cause:\n".to_owned() };
    for (cause, (places, files, _)) in causes.iter().take(MAX_CAUSES) {
        text += &format!("{places:>7} in {:<10} {cause}\n", counted(*files, "file"));
    }
    if causes.len() > MAX_CAUSES {
        text += &format!("and {} more\n", counted(causes.len() - MAX_CAUSES, "cause"));
    }

    let count = |state, is_checked| {
        outcomes.iter().filter(|it| it.state == state && it.has(Kind::NotChecked) != is_checked).count()
    };
    let any = |state| count(state, true) + count(state, false);
    let (changed, unchanged) = (count(State::Changed, true), count(State::Unchanged, true));
    text += &format!("{}: {changed} {verb}, {unchanged} unchanged, ", counted(outcomes.len(), "file"));
    match (count(State::Changed, false), count(State::Unchanged, false)) {
        (0, 0) => {}
        (changed, unchanged) => text += &format!("{} not fully checked ({changed} {verb}), ", changed + unchanged),
    }
    if any(State::NeedsRelease) > 0 {
        text += &format!("{} left for want of --from, ", any(State::NeedsRelease));
    }
    let warnings = counted(outcomes.iter().map(|outcome| outcome.warnings).sum(), "warning");
    text + &format!("{} failed; {warnings}", any(State::Failed))
}

/// One cause is met with many names of values, symbols and captures.
fn without_particulars(message: &str) -> String {
    let is_particular = |quoted: &str| quoted.starts_with(['%', '@', '^', '[']);
    let parts =
        message.split('`').enumerate().map(|(i, part)| if i % 2 == 1 && is_particular(part) { "..." } else { part });
    parts.collect::<Vec<_>>().join("`")
}

pub fn json(outcome: &Outcome) -> Value {
    let listed = |kind, key: &str| -> Vec<Value> {
        let findings = outcome.findings.iter().filter(|finding| finding.kind == kind);
        findings.map(|it| json!({ "line": it.line, "column": it.column, key: it.message })).collect()
    };
    json!({
        "file": outcome.name,
        "status": match outcome.state {
            State::Unchanged => "unchanged",
            State::Changed => "changed",
            State::NeedsRelease => "needs-release",
            State::Failed => "failed",
        },
        "changed": outcome.changed_lines,
        "left": listed(Kind::Left, "message"),
        "not_checked": listed(Kind::NotChecked, "dialect"),
        "errors": listed(Kind::Error, "message"),
    })
}
