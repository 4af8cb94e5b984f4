//! `patternc migrate`: moves files to MLIR 22, and changes nothing else in them.

mod diff;
mod file;
mod files;
mod outcome;
mod progress;
mod summary;

use std::io::Write;
use std::path::{Path, PathBuf};

use patternc::Rules;
use patternc_dsl::source::SourceFile;
use patternc_engine::library::{Library, Rulebook};
use patternc_engine::migrate::{Migration, TODAY};
use rayon::prelude::*;

use crate::failure::Failure;
use crate::threads;
use file::Action;
use outcome::{Outcome, State};
use progress::Progress;

const BUILTIN_RULES: &str = "migrations/to-mlir-22.pdl";

const OLDEST: i64 = 13;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Human,
    /// One object a file, each on a line of standard output
    Json,
}

/// Move MLIR 13 to 21, with its RUN and CHECK lines, to MLIR 22, and change nothing else
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  patternc migrate old.mlir -o new.mlir\n  \
                        patternc migrate --diff test/\n  patternc migrate --from 16 --write test/")]
#[command(group = clap::ArgGroup::new("action").args(["write", "diff", "check", "output"]))]
pub struct Options {
    /// Files, folders to search for `.mlir` and `.fir` files as `.gitignore` says, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// The MLIR release that the files are for. Without it, only what is certain is migrated
    #[arg(long, value_name = "RELEASE", value_parser = clap::value_parser!(i64).range(OLDEST..=TODAY))]
    from: Option<i64>,

    /// In folders, also take the files with these extensions
    #[arg(long, value_name = "EXTENSION", value_delimiter = ',')]
    ext: Vec<String>,

    /// How to report what was changed, left and not checked
    #[arg(long, default_value = "human")]
    format: Format,

    /// Replace each file, once its result has been read back and verified
    #[arg(long)]
    write: bool,

    /// Show what would change, as a unified diff
    #[arg(long)]
    diff: bool,

    /// Change nothing, and exit with 1 if anything would change
    #[arg(long)]
    check: bool,

    /// Where to write the result for a single file [default: standard output]
    #[arg(short, value_name = "OUTPUT")]
    output: Option<PathBuf>,

    /// The most threads to use [default: one a core]
    #[arg(short = 'j', value_name = "N")]
    threads: Option<usize>,

    /// Add the migrations in this rule file
    #[arg(long, value_name = "FILE")]
    rules: Vec<PathBuf>,

    /// Look for included rule files in this folder too
    #[arg(short = 'I', value_name = "FOLDER")]
    folders: Vec<PathBuf>,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let action = action(options)?;
    let migration = load(options)?;
    let pool = threads::pool(options.threads.unwrap_or(0))?;
    let files = files::find(&options.paths, &options.ext);
    let is_json = options.format == Format::Json;
    let progress = Progress::new(files.len());
    let migrate = |found: &files::Found| {
        let outcome = match found {
            Ok(path) => file::migrate(&migration, path, action, is_json),
            Err((folder, message)) => Outcome::failed(folder, message),
        };
        progress.advance();
        outcome
    };
    let outcomes: Vec<Outcome> = pool.install(|| files.par_iter().with_max_len(1).map(migrate).collect());
    progress.finish();

    // In the order of the files, whichever thread had them.
    for outcome in &outcomes {
        let line = is_json.then(|| format!("{}\n", summary::json(outcome)));
        if !is_json {
            _ = write!(anstream::stderr(), "{}", outcome.messages);
        }
        let (mut out, text) = (std::io::stdout().lock(), line.as_ref().map_or(&outcome.output[..], String::as_bytes));
        Failure::unless_unread(out.write_all(text).and_then(|()| out.flush()))?;
    }
    let count = |state| outcomes.iter().filter(|outcome| outcome.state == state).count();
    let (changed, failed) = (count(State::Changed), count(State::Failed));
    if !matches!(action, Action::Print(_)) && !is_json {
        let verb = if action == Action::Write { "migrated" } else { "to migrate" };
        _ = writeln!(std::io::stderr(), "{}", summary::text(&outcomes, verb));
    }
    if failed > 0 || (action == Action::Check && changed > 0) { Err(Failure::Reported) } else { Ok(()) }
}

fn action(options: &Options) -> Result<Action<'_>, Failure> {
    let usage = |message: &str| Err(Failure::Usage(message.to_owned()));
    match &options.paths[..] {
        paths if options.write && paths.iter().any(|path| path == Path::new("-")) => {
            usage("`--write` cannot replace standard input; leave it out to print the result")
        }
        _ if options.format == Format::Json && (options.diff || options.output.as_deref() == Some(Path::new("-"))) => {
            usage("`--format json` takes standard output, so a diff or the result cannot go there too")
        }
        _ if options.write => Ok(Action::Write),
        _ if options.diff => Ok(Action::Diff),
        _ if options.check => Ok(Action::Check),
        _ if options.format == Format::Json && options.output.is_none() => Ok(Action::Report),
        [path] if !path.is_dir() => Ok(Action::Print(options.output.as_deref())),
        _ => usage("for a folder or several files, give `--diff` to preview, `--write` to replace, or `--check`"),
    }
}

/// A user's rules must join the built-in pass, so they are loaded together with its file.
fn load(options: &Options) -> Result<Migration, Failure> {
    let mut libraries = vec![patternc::__private::library(Rules::builtin()).clone()];
    if !options.rules.is_empty() {
        libraries.push(with_own_rules(options)?);
    }
    Rulebook::new(libraries).and_then(|rulebook| Migration::new(rulebook, options.from)).map_err(Failure::Message)
}

fn with_own_rules(options: &Options) -> Result<Library, Failure> {
    let resolver = patternc_baked::resolver(&options.folders);
    let mut sources: Vec<SourceFile> = resolver.builtin_file(BUILTIN_RULES).into_iter().collect();
    for path in &options.rules {
        sources.push(SourceFile::read(path).map_err(Failure::Message)?);
    }
    let compiled = patternc_baked::interface().compile(sources, resolver).without_externs();
    let Some(program) = compiled.program else {
        for error in compiled.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()) {
            _ = writeln!(anstream::stderr(), "{}\n", error.render(&compiled.sources, true));
        }
        return Err(Failure::Reported);
    };
    Ok(Library::loaded(program))
}
