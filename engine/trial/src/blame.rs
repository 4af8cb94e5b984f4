//! From programs that differ to verdicts.
//!
//! A program needs many rules, and any of a file's may be the wrong one. So it is first shrunk, until each rule that
//! still fires is needed for the difference. Of those, the one that is seen least in good programs is blamed.

use patternc_schema::diagnostic::counted;

use crate::judge::{Difference, Outcome};
use crate::lowering::Lowering;
use crate::{Bench, Record, Verdict};

/// How many programs one shrinking may try, and how many of a rule's failures are shrunk.
const MAX_TRIES: usize = 400;
const MAX_SHRUNK: usize = 2;

pub fn verdicts(bench: &Bench, records: &[Record]) -> Vec<Verdict> {
    let suspicion = |rule: usize| {
        let bad = records.iter().flat_map(|it| &it.failures).filter(|it| it.fired.contains(&rule)).count() as f64;
        let good = records.iter().flat_map(|it| &it.passed).filter(|fired| fired.contains(&rule)).count() as f64;
        bad / (bad + good).max(1.0).sqrt()
    };
    let suspicions: Vec<f64> = (0..records.len()).map(suspicion).collect();
    let mut order: Vec<usize> = (0..records.len()).collect();
    order.sort_by(|&a, &b| suspicions[b].total_cmp(&suspicions[a]));
    let mut blamed: Vec<Option<Verdict>> = records.iter().map(|_| None).collect();
    for rule in order {
        let mut failures: Vec<_> = records[rule].failures.iter().collect();
        failures.sort_by_key(|it| {
            (it.fired.iter().filter(|&&other| blamed[other].is_some()).count(), it.lowering != 0, it.text.len())
        });
        for failure in failures.into_iter().take(MAX_SHRUNK) {
            let lowering = &records[rule].lowerings[failure.lowering];
            let Some((text, difference)) =
                blamed[rule].is_none().then(|| shrunk(bench, &failure.text, lowering)).flatten()
            else {
                break;
            };
            // A check that lets through what it should stop is at fault, whatever goes wrong after it.
            let is_unguarded = !difference.guards.is_empty() && difference.fault != "it changes the result";
            let suspects = (if is_unguarded { &difference.guards } else { &difference.fired }).iter().copied();
            let culprit =
                suspects.max_by(|&a, &b| suspicions[a].total_cmp(&suspicions[b]).then((a == rule).cmp(&(b == rule))));
            if let Some(culprit) = culprit.filter(|_| difference.fired.iter().all(|&other| blamed[other].is_none())) {
                let counterexample = counterexample(bench, &text, lowering, &difference, culprit);
                blamed[culprit] = Some(Verdict::Unsound { fault: difference.fault.to_owned(), counterexample });
            }
        }
    }
    blamed.into_iter().zip(records).map(|(verdict, record)| verdict.unwrap_or_else(|| unblamed(record))).collect()
}

fn unblamed(record: &Record) -> Verdict {
    Verdict::Untested(match (record.passed.len(), record.failures.len(), &record.obstacle) {
        (programs @ 1.., others, _) => return Verdict::Tested { programs, others },
        (_, 1.., _) => "each program that it fired on went wrong through another rule".to_owned(),
        (_, _, Some(why)) if record.attempts == 0 => why.clone(),
        (_, _, Some(why)) => format!("no program that it fired on could be judged: {why}"),
        (_, _, None) => format!("it never fired, in {}", counted(record.attempts, "generated program")),
    })
}

/// Takes out one op after another, from the last, for as long as there is a difference.
fn shrunk(bench: &Bench, text: &str, lowering: &Lowering) -> Option<(String, Difference)> {
    let judge = |lines: &[&str]| match bench.judge(&lines.join("\n"), lowering, None) {
        Outcome::Differs(difference) => Some(difference),
        _ => None,
    };
    let mut lines: Vec<&str> = text.lines().collect();
    let (mut difference, mut tries, mut size) = (judge(&lines)?, 0, usize::MAX);
    while lines.len() < std::mem::replace(&mut size, lines.len()) {
        for start in (0..lines.len()).rev() {
            let indent = |line: &str| line.len() - line.trim_start().len();
            let own = indent(lines[start]);
            let is_part =
                |line: &&&str| indent(line) > own || (indent(line) == own && line[own..].starts_with(['}', '^']));
            let end = start + 1 + lines[start + 1..].iter().take_while(is_part).count();
            if tries == MAX_TRIES || lines[start][own..].starts_with(['}', '^']) || is_used(lines[start], &lines[end..])
            {
                continue;
            }
            tries += 1;
            let fewer = [&lines[..start], &lines[end..]].concat();
            if let Some(found) = judge(&fewer) {
                (lines, difference) = (fewer, found);
            }
        }
    }
    Some((lines.join("\n"), difference))
}

/// Whether a line defines a value that the rest of its function names.
fn is_used(line: &str, rest: &[&str]) -> bool {
    let Some(name) = line.trim_start().split([' ', ':', ',']).next().filter(|name| name.starts_with('%')) else {
        return false;
    };
    let names = |other: &&str| other.split(name).skip(1).any(|after| !after.starts_with(|c: char| c.is_ascii_digit()));
    rest.iter().take_while(|other| other.starts_with("   ")).any(names)
}

fn counterexample(bench: &Bench, text: &str, lowering: &Lowering, difference: &Difference, culprit: usize) -> String {
    let width =
        if lowering.index_width == 64 { String::new() } else { format!(" --index-width {}", lowering.index_width) };
    let mut comments = vec![
        format!("before: {}", difference.before),
        format!("  patternc run{width} --declare {}", bench.trial.file),
        format!("after: {}", difference.after),
        format!("  patternc run{width} {}", lowering.flags),
    ];
    let others: Vec<&str> =
        difference.fired.iter().filter(|&&it| it != culprit).map(|&it| bench.trial.subjects[it].name).collect();
    comments
        .extend((!others.is_empty()).then(|| format!("these rules of the file take part too: {}", others.join(", "))));
    // The reader supplies the outer module.
    let lines = text
        .lines()
        .filter(|&line| line != "module {" && line != "}")
        .map(|line| line.strip_prefix("  ").unwrap_or(line));
    let program = if text.lines().any(|line| line == "module {") {
        lines.collect::<Vec<_>>().join("\n")
    } else {
        text.to_owned()
    };
    comments.iter().map(|comment| format!("// {}\n", comment.replace('\n', " "))).chain([program]).collect()
}
