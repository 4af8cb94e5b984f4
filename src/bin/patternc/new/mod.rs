//! `patternc new`: a rule file and its examples, to start from.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::failure::Failure;
use crate::output;
use crate::scratch::Scratch;

const RULES: &str = include_str!("rules.pdl");
const EXAMPLES: &str = include_str!("rules.test.pdl");

/// Write a small rule file, NAME.pdl, and its examples, NAME.test.pdl. No file is ever overwritten
#[derive(clap::Args)]
#[command(after_help = "Examples:
  patternc new
  patternc new rules/strength")]
pub struct Options {
    /// The name, which may start with folders
    #[arg(default_value = "rules")]
    name: String,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let stem = options.name.strip_suffix(".pdl").unwrap_or(&options.name);
    let name = stem.rsplit(std::path::is_separator).next().unwrap_or_default();
    if name.is_empty()
        || name.starts_with('.')
        || name.ends_with(".test")
        || name.contains(|c: char| c == '"' || c == '\\' || c.is_control())
    {
        return Err(Failure::Usage(format!("`{}` cannot name a rule file; try a plain word", options.name)));
    }
    let [rules, examples] = ["pdl", "test.pdl"].map(|extension| PathBuf::from(format!("{stem}.{extension}")));
    if let Some(taken) = [&rules, &examples].into_iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(Failure::Message(format!("`{}` exists already, so nothing was written", taken.display())));
    }
    let failed = |path: &Path, error| Failure::Io(format!("cannot write `{}`", path.display()), error);
    // Both are written before either is named, so that a full disk leaves neither.
    let [first, second] = [(&rules, RULES), (&examples, EXAMPLES)]
        .map(|(path, text)| write(path, &text.replace("rules.pdl", &format!("{name}.pdl"))));
    let written = [first.map_err(|error| failed(&rules, error))?, second.map_err(|error| failed(&examples, error))?];
    for (scratch, path) in written.into_iter().zip([&rules, &examples]) {
        scratch.create_target().map_err(|error| failed(path, error))?;
    }
    let (rules, examples) = (rules.display(), examples.display());
    let advice = format!(
        "wrote {rules} and {examples}; now try\n  \
         patternc check {rules}\n  \
         patternc test {rules}\n  \
         patternc opt --rules {rules} INPUT.mlir\n"
    );
    output::write_text(None, advice.as_bytes())
}

fn write(path: &Path, text: &str) -> io::Result<Scratch> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut scratch = Scratch::new(path.to_owned())?;
    scratch.file.write_all(text.as_bytes()).map(|()| scratch)
}
