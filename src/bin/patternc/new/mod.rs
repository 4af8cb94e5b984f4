//! `patternc new`: a rule file and its examples, to start from.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::failure::Failure;
use crate::output;

const RULES: &str = include_str!("rules.pdl");
const EXAMPLES: &str = include_str!("rules.test.pdl");

/// Write a small rule file, NAME.pdl, and its examples, NAME.test.pdl. No file is ever overwritten
#[derive(clap::Args)]
pub struct Options {
    /// The name, which may start with folders
    #[arg(default_value = "rules")]
    name: String,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let stem = options.name.strip_suffix(".pdl").unwrap_or(&options.name);
    let name = stem.rsplit(std::path::is_separator).next().unwrap_or_default();
    if name.is_empty() || name.starts_with('.') || name.ends_with(".test") || name.contains(['"', '\\', '\n']) {
        return Err(Failure::Usage(format!("`{}` cannot name a rule file; try a plain word", options.name)));
    }
    let [rules, examples] = ["pdl", "test.pdl"].map(|extension| PathBuf::from(format!("{stem}.{extension}")));
    if let Some(taken) = [&rules, &examples].into_iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(Failure::Message(format!("`{}` exists already, so nothing was written", taken.display())));
    }
    for (path, text) in [(&rules, RULES), (&examples, EXAMPLES)] {
        create(path, &text.replace("rules.pdl", &format!("{name}.pdl")))
            .map_err(|error| Failure::Io(format!("cannot write `{}`", path.display()), error))?;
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

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(text.as_bytes())
}
