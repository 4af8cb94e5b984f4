//! `patternc check`: finds the mistakes in rule files.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use patternc_dsl::diagnostic::{Code, Diagnostic, counted};
use patternc_dsl::source::{SourceFile, Sources, Span};
use patternc_dsl::{Compiled, Resolver};
use rayon::prelude::*;

use crate::failure::Failure;

/// Find the mistakes in rule files, without running them
#[derive(clap::Args)]
pub struct Options {
    /// Rule files, and folders to search for them
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,

    /// Look for included rule files in this folder too
    #[arg(short = 'I', value_name = "FOLDER")]
    folders: Vec<PathBuf>,

    /// Also prove that the integer rules in these files are sound, with z3 if it is on PATH
    #[arg(long)]
    prove: bool,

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
        crate::prove::run(&files, &mut checked)?;
    }
    // A fault in an included file is found once for each file that includes it.
    let mut seen = HashSet::new();
    let (mut errors, mut warnings) = (0, 0);
    for Compiled { sources, diagnostics, .. } in &checked {
        for diagnostic in diagnostics.iter().filter(|diagnostic| seen.insert(identity(diagnostic, sources))) {
            *if diagnostic.is_error() { &mut errors } else { &mut warnings } += 1;
            // The exit status must be right even if nobody reads on.
            match show(diagnostic, sources, options.format) {
                Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                    return Err(Failure::Io("cannot write the report".to_owned(), error));
                }
                _ => {}
            }
        }
    }
    if options.format == Format::Human {
        _ = writeln!(io::stderr(), "{}", summary(files.len(), errors, warnings));
    }
    if errors > 0 { Err(Failure::Reported) } else { Ok(()) }
}

/// The files that are named, and the `.pdl` files under the folders that are, in a fixed order and each once.
pub fn rule_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let before = files.len();
        for entry in ignore::WalkBuilder::new(path).sort_by_file_name(Ord::cmp).build() {
            let cannot_search =
                |error| Failure::Io(format!("cannot search `{}`", path.display()), io::Error::other(error));
            let found = entry.map_err(cannot_search)?.into_path();
            if found.extension().is_some_and(|extension| extension == "pdl") && !found.is_dir() {
                files.push(found.strip_prefix(".").unwrap_or(&found).to_owned());
            }
        }
        if files.len() == before {
            return Err(Failure::Usage(format!("there is no `.pdl` file in `{}`", path.display())));
        }
    }
    let mut seen = HashSet::new();
    files.retain(|path| seen.insert(canonical(path)));
    Ok(files)
}

fn check_file(path: &Path, options: &Options) -> Compiled {
    let resolver = Resolver { folders: &options.folders, builtin: patternc_patterns::FILES };
    let builtin = path.to_str().filter(|_| !path.exists()).and_then(|name| resolver.builtin_file(name));
    match builtin.map_or_else(|| SourceFile::read(path), |file| Ok(SourceFile { is_builtin: false, ..file })) {
        Ok(source) => patternc_dsl::check(vec![source], resolver),
        Err(message) => {
            let name = path.display().to_string();
            let empty = SourceFile { name, path: Some(path.to_owned()), text: String::new(), is_builtin: false };
            let diagnostics = vec![Diagnostic::new(Code::Unreadable, Span::default(), message)];
            Compiled { sources: Sources { files: vec![empty] }, diagnostics, program: None }
        }
    }
}

/// A pass may get its rules from several files, so only a file that no other includes must have them all.
fn excuse_partial_passes(files: &[PathBuf], checked: &mut [Compiled]) {
    let mut included = HashSet::new();
    for (root, compiled) in files.iter().zip(&*checked) {
        let paths = compiled.sources.files.iter().filter_map(|file| file.path.as_deref());
        included.extend(paths.filter(|path| path != root).map(canonical));
    }
    for (_, compiled) in files.iter().zip(checked).filter(|(root, _)| included.contains(&canonical(root))) {
        compiled.diagnostics.retain(|diagnostic| diagnostic.code != Code::NoRule);
    }
}

fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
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
