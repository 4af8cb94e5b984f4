//! `--verify-diagnostics`: holds the faults that were found against the `expected-error` comments of the input.

use std::collections::BTreeMap;

use patternc_dsl::source::{line_starts, lines_at};
use patternc_engine::fault::Fault;
use patternc_engine::ir::Loc;
use regex_lite::Regex;

const DIRECTIVE: &str =
    r"expected-(error|warning|note|remark)(-re)? *(?:@([+-][0-9]+|above|below|unknown))? *\{\{(.*)\}\}\s*$";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Strictness {
    /// Every error must be expected
    #[value(aliases = ["true", "1"])]
    All,
    /// Other errors may come too
    OnlyExpected,
    #[value(aliases = ["false", "0"], hide = true)]
    Off,
}

struct Expectation {
    at: Loc,
    kind: String,
    text: String,
    /// For `-re`. Otherwise the message must contain the text.
    pattern: Option<Regex>,
    is_met: bool,
}

/// What is wrong: the faults that nobody expects, and the expectations that no fault meets.
pub fn judge(input: &[u8], faults: Vec<Fault>, strictness: Strictness) -> Vec<Fault> {
    if strictness == Strictness::Off {
        return faults;
    }
    let starts = line_starts(input);
    let (mut expected, mut wrong) = expectations(input, &starts);
    let mut meet = |at: Loc, kind: &str, message: &str| {
        let line = starts.partition_point(|&start| start <= at.0 as usize) as i64 - 1;
        let fitting = expected.get_mut(&line).into_iter().flatten().filter(|it| it.fits(kind, message));
        // As in MLIR, one comment may stand for several messages.
        fitting.min_by_key(|it| it.is_met).map(|it| it.is_met = true).is_some()
    };
    for mut fault in faults {
        // Notes may be expected, but need not be: ours are more than MLIR's, and name lines of rule files.
        fault.related.iter().for_each(|(at, label)| _ = meet(*at, "note", label));
        fault.notes.iter().chain(&fault.help).for_each(|note| _ = meet(fault.at, "note", note));
        if !meet(fault.at, "error", &fault.message) && strictness == Strictness::All {
            fault.message = format!("unexpected error: {}", fault.message);
            wrong.push(fault);
        }
    }
    let unmet = expected.into_values().flatten().filter(|it| !it.is_met);
    wrong.extend(unmet.map(|it| *Fault::new(it.at, format!("expected {} \"{}\" was not produced", it.kind, it.text))));
    wrong.sort_by_key(|fault| fault.at);
    wrong
}

impl Expectation {
    fn fits(&self, kind: &str, message: &str) -> bool {
        self.kind == kind
            && self.pattern.as_ref().map_or_else(|| message.contains(&self.text), |it| it.is_match(message))
    }
}

/// The expectations by the line that they are about, counted from 0, and the faults of those that cannot be read.
fn expectations(input: &[u8], starts: &[usize]) -> (BTreeMap<i64, Vec<Expectation>>, Vec<Fault>) {
    const NOWHERE: i64 = -1;
    let directive = Regex::new(DIRECTIVE).expect("the pattern is valid");
    let (mut expected, mut faults) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
    // `@above` and `@below` mean the nearest line that has no expectation itself.
    let (mut above, mut waiting) = (NOWHERE, Vec::new());
    for ((number, line), start) in (0i64..).zip(lines_at(input, starts)).zip(starts) {
        let text = String::from_utf8_lossy(line);
        let Some(parts) = text.find("expected-").and_then(|at| directive.captures_at(&text, at)) else {
            if !waiting.is_empty() {
                expected.entry(number).or_default().append(&mut waiting);
            }
            above = number;
            continue;
        };
        let at = Loc((start + parts.get(0).map_or(0, |whole| whole.start()).min(line.len() - 1)) as u32);
        let pattern = match parts.get(2).map(|_| pattern(&parts[4])).transpose() {
            Ok(pattern) => pattern,
            Err(why) => {
                faults.push(*Fault::new(at, format!("this expectation's pattern is not valid: {why}")));
                continue;
            }
        };
        let list = match parts.get(3).map(|place| place.as_str()) {
            None => expected.entry(number).or_default(),
            Some("below") => &mut waiting,
            Some("above") => expected.entry(above).or_default(),
            Some(offset) => expected.entry(offset.parse().map_or(NOWHERE, |n| number.saturating_add(n))).or_default(),
        };
        list.push(Expectation { at, kind: parts[1].to_owned(), text: parts[4].to_owned(), pattern, is_met: false });
    }
    expected.entry(NOWHERE).or_default().append(&mut waiting);
    (expected, faults)
}

/// Text, in which each `{{...}}` is a regular expression.
fn pattern(mut text: &str) -> Result<Regex, String> {
    let mut pattern = String::new();
    while let Some((plain, rest)) = text.split_once("{{") {
        let (inner, rest) = rest.split_once("}}").ok_or("a `{{` has no `}}`")?;
        pattern += &format!("{}(?:{inner})", regex_lite::escape(plain));
        text = rest;
    }
    Regex::new(&(pattern + &regex_lite::escape(text))).map_err(|error| error.to_string())
}
