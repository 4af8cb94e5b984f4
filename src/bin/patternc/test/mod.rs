//! `patternc test`: runs the examples in rule files.

mod bless;
mod compare;
mod coverage;
mod example;
mod files;

use std::io::Write;
use std::path::{Path, PathBuf};

use patternc::__private::loaded;
use patternc_dsl::Compiled;
use patternc_dsl::diagnostic::counted;
use patternc_dsl::source::SourceFile;
use rayon::prelude::*;

use crate::failure::Failure;
use coverage::Coverage;
use example::Runner;

/// Run the examples in rule files, and list the rules that none of them fires
#[derive(clap::Args)]
#[command(after_help = "Examples:
  patternc test rules/
  patternc test --bless my.pdl")]
pub struct Options {
    /// Rule files, or folders of them. NAME.pdl stands for NAME.test.pdl too
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,

    /// Replace the expected output of each example that differs by what it gives now
    #[arg(long)]
    bless: bool,

    /// Look for included rule files in this folder too
    #[arg(short = 'I', value_name = "FOLDER")]
    folders: Vec<PathBuf>,
}

#[derive(Default)]
struct Results {
    passed: usize,
    blessed: usize,
    failed: usize,
    /// The files that cannot be read, compiled or written.
    broken: usize,
    reports: Vec<String>,
    coverage: Coverage,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let sources: Vec<(PathBuf, SourceFile)> = files::read_all(&options.paths)?;
    let mut all = Results { coverage: Coverage::of(sources.iter().map(|entry| &entry.1)), ..Results::default() };
    // Most other files are included by these, and need not be compiled again to learn their rules.
    let (likely, others): (Vec<_>, Vec<_>) = sources.iter().partition(|entry| crate::input::is_test(&entry.0));
    for group in [likely, others] {
        let group: Vec<_> = group.into_iter().filter(|entry| !all.coverage.is_settled(&entry.1)).collect();
        let results: Vec<Results> = group.par_iter().map(|(path, source)| test_file(options, path, source)).collect();
        results.into_iter().for_each(|results| all.add(results));
    }
    let unfired = all.coverage.unfired();
    if !unfired.is_empty() {
        all.reports.push(format!("no example fires these rules:\n{}", unfired.join("\n")));
    }
    all.reports.push(all.summary(unfired.len()));
    let written = writeln!(anstream::stdout(), "{}", all.reports.join("\n\n"));
    Failure::unless_unread(written)?;
    if all.failed + all.broken > 0 { Err(Failure::Reported) } else { Ok(()) }
}

fn test_file(options: &Options, path: &Path, source: &SourceFile) -> Results {
    let mut results = Results::default();
    // As a root of its own, the file under test is what `--rules` would run, even if it is a built-in one.
    let subject = files::subject_of(path).and_then(|subject| SourceFile::read(&subject).ok());
    let roots = subject.into_iter().chain([source.clone()]).collect();
    let Compiled { sources, diagnostics, program, is_separate, .. } =
        patternc_baked::interface().compile(roots, patternc_baked::resolver(&options.folders));
    let Some(mut program) = program else {
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        return Results { broken: 1, reports: errors.map(|error| error.render(&sources, true)).collect(), ..results };
    };
    results.coverage.declare(&program, &sources, is_separate);
    let mut examples = std::mem::take(&mut program.examples);
    examples.retain(|example| sources.file(example.span).text == source.text);
    let runner = Runner { rules: loaded(program), sources: &sources };
    let mut edits = Vec::new();
    for example in &examples {
        let Err(mismatch) = runner.run(example, &mut results.coverage) else {
            results.passed += 1;
            continue;
        };
        let mut report = mismatch.report;
        match mismatch.output.filter(|_| options.bless).map(|output| bless::edit(&runner, example, &examples, &output))
        {
            Some(Ok(edit)) => {
                edits.push(edit);
                continue;
            }
            Some(Err(reason)) => report += &format!("\nnot blessed: {reason}"),
            None => {}
        }
        results.failed += 1;
        results.reports.push(format!("FAILED {} ({})\n{report}", example.name, sources.location(example.span)));
    }
    if !edits.is_empty() {
        match bless::write(path, &source.text, &edits) {
            Ok(()) => results.blessed += edits.len(),
            Err(failure) => {
                results.failed += edits.len();
                results.reports.push(failure);
            }
        }
    }
    results
}

impl Results {
    fn add(&mut self, other: Self) {
        self.passed += other.passed;
        self.blessed += other.blessed;
        self.failed += other.failed;
        self.broken += other.broken;
        // A mistake in an included file is found through each file that includes it.
        for report in other.reports {
            if !self.reports.contains(&report) {
                self.reports.push(report);
            }
        }
        self.coverage.add(other.coverage);
    }

    fn summary(&self, unfired: usize) -> String {
        let mut parts = vec![format!("{} passed", counted(self.passed, "example"))];
        parts.extend((self.blessed > 0).then(|| format!("{} blessed", self.blessed)));
        parts.extend((self.failed > 0).then(|| format!("{} failed", self.failed)));
        parts.extend((self.broken > 0).then(|| format!("{} did not compile", counted(self.broken, "file"))));
        let rules = self.coverage.rule_count();
        format!("{}; {} of {} fired", parts.join(", "), rules - unfired, counted(rules, "rule"))
    }
}
