//! `patternc check`: finds the mistakes in rule files.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use patternc_dsl::Compiled;
use patternc_dsl::diagnostic::{Code, Diagnostic, counted};
use patternc_dsl::source::{SourceFile, Sources, Span};
use rayon::prelude::*;

use crate::failure::Failure;
use crate::input::{canonical, is_test, rule_files};

/// Find the mistakes in rule files, without running them
#[derive(clap::Args)]
#[command(after_help = "Examples:
  patternc check rules/
  patternc check --prove my.pdl
  patternc check --format json -I common/ my.pdl")]
pub struct Options {
    /// Rule files, and folders to search for them
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,

    /// Look for included rule files in this folder too
    #[arg(short = 'I', value_name = "FOLDER")]
    folders: Vec<PathBuf>,

    /// Also prove the integer rules in these files, with z3 if it is on PATH, and test the others on generated programs
    #[arg(long)]
    prove: bool,

    /// With `--prove`, only prove, and run no rule on generated programs
    #[arg(long, requires = "prove")]
    no_programs: bool,

    /// How to show faults
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// With the source, on standard error
    Human,
    /// One object a line, on standard output
    Json,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let files = rule_files(&options.paths)?;
    let mut checked: Vec<Compiled> = files.par_iter().map(|path| check_file(path, options)).collect();
    excuse_partial_passes(&files, &mut checked);
    if options.prove {
        crate::prove::run(&files, &options.folders, &mut checked, !options.no_programs)?;
    }
    // A fault in an included file is found once for each file that includes it.
    let mut seen = HashSet::new();
    let (mut errors, mut warnings) = (0, 0);
    for Compiled { sources, diagnostics, .. } in &checked {
        for diagnostic in diagnostics.iter().filter(|diagnostic| seen.insert(identity(diagnostic, sources))) {
            *if diagnostic.is_error() { &mut errors } else { &mut warnings } += 1;
            Failure::unless_unread(show(diagnostic, sources, options.format))?;
        }
    }
    if options.format == Format::Human {
        _ = writeln!(io::stderr(), "{}", summary(files.len(), errors, warnings));
    }
    if errors > 0 { Err(Failure::Reported) } else { Ok(()) }
}

fn check_file(path: &Path, options: &Options) -> Compiled {
    let resolver = patternc_baked::resolver(&options.folders);
    match resolver.open(path) {
        Ok(source) => patternc_baked::interface().analyse(vec![source], resolver, patternc_dsl::lint),
        Err(message) => {
            let name = path.display().to_string();
            let empty = SourceFile { name, path: Some(path.to_owned()), text: "".into(), is_builtin: false };
            let diagnostics = vec![Diagnostic::new(Code::Unreadable, Span::default(), message)];
            let sources = Sources { files: vec![empty], copies: Vec::new() };
            Compiled { sources, diagnostics, program: None, storage: Default::default(), is_separate: false }
        }
    }
}

/// A pass may get its rules from several files, so only a file that no other includes must have them all. A file of
/// examples does not count.
fn excuse_partial_passes(files: &[PathBuf], checked: &mut [Compiled]) {
    let mut included = HashSet::new();
    for (root, compiled) in files.iter().zip(&*checked).filter(|entry| !is_test(entry.0)) {
        included.extend(compiled.sources.paths().filter(|path| path != root).map(canonical));
    }
    for (root, Compiled { sources, diagnostics, .. }) in files.iter().zip(checked) {
        let is_included = included.contains(&canonical(root));
        let is_excused = |pass: Span| is_included || (is_test(root) && sources.file(pass).path.as_ref() != Some(root));
        diagnostics.retain(|diagnostic| diagnostic.code != Code::NoRule || !is_excused(diagnostic.span));
    }
}

/// The same for one fault, by whichever path its file was reached.
fn identity(diagnostic: &Diagnostic, sources: &Sources) -> (PathBuf, u32, Code, String) {
    let file = sources.file(diagnostic.span);
    let path = file.path.as_deref().map_or_else(|| PathBuf::from(&file.name), canonical);
    (path, diagnostic.span.start, diagnostic.code, diagnostic.message.clone())
}

fn show(diagnostic: &Diagnostic, sources: &Sources, format: Format) -> io::Result<()> {
    match format {
        Format::Human => writeln!(anstream::stderr(), "{}\n", diagnostic.render(sources, true)),
        Format::Json => writeln!(io::stdout(), "{}", json(diagnostic, sources)),
    }
}

fn json(diagnostic: &Diagnostic, sources: &Sources) -> serde_json::Value {
    let (line, column) = sources.line_and_column(diagnostic.span);
    let mut object = serde_json::json!({
        "severity": if diagnostic.is_error() { "error" } else { "warning" },
        "code": diagnostic.code.name(),
        "message": diagnostic.message,
        "file": sources.file(diagnostic.span).name,
        "line": line,
        "column": column,
        "rules": diagnostic.rules,
    });
    for (key, text) in [("suggestion", &diagnostic.suggestion), ("counterexample", &diagnostic.counterexample)] {
        if let Some(text) = text {
            object[key] = text.as_str().into();
        }
    }
    object
}

fn summary(files: usize, errors: usize, warnings: usize) -> String {
    let found = match (errors, warnings) {
        (0, 0) => "no faults".to_owned(),
        (_, 0) => counted(errors, "error"),
        (0, _) => counted(warnings, "warning"),
        _ => format!("{} and {}", counted(errors, "error"), counted(warnings, "warning")),
    };
    format!("checked {}: {found}", counted(files, "file"))
}
