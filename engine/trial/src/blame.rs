//! From programs that differ to verdicts.
//!
//! A program needs many rules, and any of a file's may be the wrong one. So it is first shrunk, until each rule that
//! still fires is needed for the difference. Of those, the one that is seen least in good programs is blamed.

use patternc_schema::diagnostic::counted;

use crate::judge::Difference;
use crate::listing::Listing;
use crate::lowering::Lowering;
use crate::search::Record;
use crate::{Bench, Verdict};

/// How many of a rule's failures are shrunk, in search of one that needs no other rule.
const MAX_SHRUNK: usize = 3;

struct Evidence<'a> {
    program: Listing,
    difference: Difference,
    lowering: &'a Lowering,
}

pub fn verdicts(bench: &Bench, records: &[Record]) -> Vec<Verdict> {
    // Ochiai's measure, but for a factor that all rules share.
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
        let is_blamed = |other: &usize| blamed[*other].is_some();
        let Some(evidence) = (!is_blamed(&rule)).then(|| evidence(bench, &records[rule], is_blamed)).flatten() else {
            continue;
        };
        // Of equals this takes the last in the program, which uses what the others made.
        let suspects = evidence.difference.suspects.iter().copied();
        if let Some(culprit) = suspects.max_by(|&a, &b| suspicions[a].total_cmp(&suspicions[b])) {
            blamed[culprit] = Some(accusation(bench, &evidence, culprit));
        }
    }
    blamed.into_iter().zip(records).map(|(verdict, record)| verdict.unwrap_or_else(|| unblamed(record))).collect()
}

/// A shrunk program that needs few rules, and none that has been blamed already.
fn evidence<'a>(bench: &Bench, record: &'a Record, is_blamed: impl Fn(&usize) -> bool) -> Option<Evidence<'a>> {
    let mut failures: Vec<_> = record.failures.iter().collect();
    failures.sort_by_key(|it| (it.fired.iter().any(&is_blamed), it.lowering.has_option, it.text.len()));
    let mut best: Option<Evidence> = None;
    for failure in failures.into_iter().take(MAX_SHRUNK) {
        let Some((program, difference)) = bench.shrunk(&failure.text, &failure.lowering) else { continue };
        let fired = difference.fired();
        if fired.iter().any(&is_blamed) {
            break;
        }
        if best.as_ref().is_none_or(|best| fired.len() < best.difference.fired().len()) {
            best = Some(Evidence { program, difference, lowering: &failure.lowering });
        }
        if fired.len() == 1 {
            break;
        }
    }
    best
}

fn unblamed(record: &Record) -> Verdict {
    Verdict::Untested(match (record.passed.len(), record.failures.len(), &record.unjudged, &record.unmade) {
        (programs @ 1.., others, ..) => return Verdict::Tested { programs, others },
        (_, 1.., ..) => "each program that it fired on went wrong through another rule".to_owned(),
        (.., Some(why), _) => format!("no program that it fired on could be judged: {why}"),
        (.., Some(why)) if record.attempts == 0 => format!("no program could be made: {why}"),
        _ => format!("it never fired, in {}", counted(record.attempts, "generated program")),
    })
}

fn accusation(bench: &Bench, Evidence { program, difference, lowering }: &Evidence, culprit: usize) -> Verdict {
    let width =
        if lowering.index_width == 64 { String::new() } else { format!(" --index-width {}", lowering.index_width) };
    let mut comments = vec![
        format!("before: {}", difference.before),
        format!("  patternc run{width} --declare {}", bench.trial.file),
        format!("after: {}", difference.after),
        format!("  patternc run{width} {}", lowering.flags),
    ];
    let others = difference.fired().into_iter().filter(|&it| it != culprit);
    let others: Vec<&str> = others.map(|it| bench.trial.subjects[it].name).collect();
    if !others.is_empty() {
        comments.push(format!("the mistake may also be in these rules, which it needs too: {}", others.join(", ")));
    }
    let comments = comments.iter().map(|comment| format!("// {}\n", comment.replace('\n', " ")));
    let counterexample = comments.chain([program.bare_text()]).collect();
    Verdict::Unsound { fault: difference.fault.to_owned(), counterexample, others }
}
