//! `patternc check --prove`: proves the rules of the files that were checked, or else tests them.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use patternc_dsl::Compiled;
use patternc_dsl::diagnostic::counted;
use patternc_dsl::prove::{Rule, Verdict, find_z3, rules};
use rayon::prelude::*;

use crate::failure::Failure;
use crate::trial::Finding;

/// Adds an error for each unsound rule, and prints every verdict and the counts on standard error.
pub fn run(files: &[PathBuf], folders: &[PathBuf], checked: &mut [Compiled], may_test: bool) -> Result<(), Failure> {
    let z3 = find_z3();
    let own: Vec<(usize, Rule)> = files
        .iter()
        .zip(&*checked)
        .enumerate()
        .flat_map(|(i, (path, compiled))| own_rules(path, compiled).into_iter().map(move |rule| (i, rule)))
        .collect();
    let verdicts = own.par_iter().with_max_len(1).map(|(_, rule)| rule.prove(z3.as_deref()));
    let mut verdicts: Vec<Verdict> =
        verdicts.collect::<io::Result<_>>().map_err(|error| Failure::Io("cannot use z3".to_owned(), error))?;
    let test = |(file, path): (usize, &PathBuf)| {
        let is_open =
            |&i: &usize| own[i].0 == file && own[i].1.can_be_run() && matches!(verdicts[i], Verdict::OutOfScope(_));
        let open: Vec<usize> = (0..own.len()).filter(is_open).collect();
        let identity = |i: usize| (own[i].0, own[i].1.span, own[i].1.name, own[i].1.pass_flag());
        let namesakes_before = |i: usize| (0..i).filter(|&other| identity(other) == identity(i)).count();
        let rules: Vec<(&Rule, usize)> = open.iter().map(|&i| (&own[i].1, namesakes_before(i))).collect();
        let tested =
            (may_test && !open.is_empty()).then(|| crate::trial::run(path, folders, &checked[file].sources, &rules));
        open.into_iter().zip(tested.flatten().unwrap_or_default()).collect()
    };
    let tested: Vec<Vec<(usize, Finding)>> = files.par_iter().enumerate().with_max_len(1).map(test).collect();
    let mut accomplices = vec![Vec::new(); own.len()];
    tested.into_iter().flatten().for_each(|(i, finding)| (verdicts[i], accomplices[i]) = finding);

    let (mut report, mut counts, mut errors) = (String::new(), [0; 4], Vec::new());
    for (((file, rule), verdict), others) in own.iter().zip(&verdicts).zip(accomplices) {
        let (kind, detail) = match verdict {
            Verdict::Proved(detail) => (0, detail),
            Verdict::Tested(detail) => (1, detail),
            Verdict::OutOfScope(detail) => (2, detail),
            Verdict::Unsound { fault, .. } => (3, fault),
        };
        counts[kind] += 1;
        let place = checked[*file].sources.location(rule.span);
        report += &format!("{:>12} {} ({place}): {detail}\n", KINDS[kind], rule.name);
        if let Some(mut error) = rule.diagnostic(verdict) {
            error.rules.extend(others.into_iter().map(str::to_owned));
            errors.push((*file, error));
        }
    }
    let counts: Vec<String> = counts.iter().zip(KINDS).map(|(count, kind)| format!("{count} {kind}")).collect();
    report += &format!("{}: {}\n", counted(own.len(), "rule"), counts.join(", "));
    if z3.is_none() {
        report += "z3 is not on PATH, so only small widths could be covered in full\n";
    }
    match checked.iter().filter(|compiled| compiled.program.is_none()).count() {
        0 => {}
        count => report += &format!("nothing was proved in {} with errors\n", counted(count, "file")),
    }
    _ = writeln!(io::stderr(), "{report}");
    errors.into_iter().for_each(|(file, error)| checked[file].diagnostics.push(error));
    Ok(())
}

const KINDS: [&str; 4] = ["proved", "tested", "out of scope", "unsound"];

/// The rules of the file itself, without those of the files that it includes.
fn own_rules<'a>(path: &Path, compiled: &'a Compiled) -> Vec<Rule<'a>> {
    let is_own = |rule: &Rule| {
        let file = compiled.sources.file(rule.span);
        file.path.as_ref().map_or(!file.is_builtin, |found| found == path)
    };
    compiled.program.iter().flat_map(rules).filter(is_own).collect()
}
