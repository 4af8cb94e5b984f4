//! `patternc fmt`: indents rule files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use patternc_dsl::source::{SourceFile, Sources};
use rayon::prelude::*;

use crate::failure::Failure;
use crate::{input, output};

/// Indent rule files, changing nothing but white space
#[derive(clap::Args)]
#[command(after_help = "Examples:
  patternc fmt rules/
  patternc fmt --check rules/
  patternc fmt - < my.pdl")]
pub struct Options {
    /// Rule files, and folders to search for them. `-` is standard input, which goes to standard output
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,

    /// Write nothing, but show what would change, and exit with 1 if anything would
    #[arg(long)]
    check: bool,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let files = input::rule_files(&options.paths)?;
    let tidied: Vec<_> = files.par_iter().map(|path| tidied(path)).collect();
    let mut has_failed = false;
    for (path, texts) in files.iter().zip(tidied) {
        let done = match texts {
            Ok((old, new)) => finish(path, &old, &new, options.check),
            Err(Refusal::Unread(failure)) => Err(failure),
            Err(Refusal::Syntax(errors)) => {
                _ = writeln!(anstream::stderr(), "{errors}");
                Err(Failure::Reported)
            }
        };
        has_failed |= done.map_err(Failure::report).is_err();
    }
    if has_failed { Err(Failure::Reported) } else { Ok(()) }
}

enum Refusal {
    Unread(Failure),
    /// The errors as they are shown.
    Syntax(String),
}

/// A file's text, and what it should be.
fn tidied(path: &Path) -> Result<(String, String), Refusal> {
    let name = input::name(path);
    let unread = |error| Refusal::Unread(input::unreadable(path, error));
    let refused = |message| Refusal::Unread(Failure::Message(message));
    let bytes = input::read(path).map_err(unread)?;
    let file = SourceFile::decode(Path::new(&name), bytes.clone()).map_err(refused)?;
    // Reading lets other bytes pass in a comment, but they could not be written back.
    let old = String::from_utf8(bytes).map_err(|_| refused(format!("`{name}` is not UTF-8; save it as UTF-8")))?;
    match patternc_dsl::tidy(&file.text) {
        Ok(new) if old.starts_with('\u{feff}') => Ok((old, format!("\u{feff}{new}"))),
        Ok(new) => Ok((old, new)),
        Err(errors) => {
            let sources = Sources { files: vec![file], copies: Vec::new() };
            Err(Refusal::Syntax(errors.iter().map(|error| error.render(&sources, true) + "\n").collect()))
        }
    }
}

fn finish(path: &Path, old: &str, new: &str, only_checks: bool) -> Result<(), Failure> {
    if only_checks && old != new {
        let (name, lines) = (input::name(path), similar::TextDiff::from_lines(old, new));
        Failure::unless_unread(write!(io::stdout(), "{}", lines.unified_diff().header(&name, &name)))?;
        Err(Failure::Reported)
    } else if only_checks || (old == new && path != Path::new("-")) {
        Ok(())
    } else {
        output::write_text(Some(path), new.as_bytes())
    }
}
