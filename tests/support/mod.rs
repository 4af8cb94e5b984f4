//! Running the `patternc` binary, for the end-to-end tests.

#![allow(dead_code, reason = "each test binary uses its own part")]

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const LOWER: [&str; 3] = ["--convert-scf-to-cf", "--convert-to-llvm", "--reconcile-unrealized-casts"];

#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub status: Option<i32>,
    pub output: String,
    pub errors: String,
}

pub fn patternc(arguments: &[&str], input: &[u8]) -> Outcome {
    outcome_of(Command::new(env!("CARGO_BIN_EXE_patternc")).args(arguments), input)
}

pub fn outcome_of(command: &mut Command, input: &[u8]) -> Outcome {
    command.env("NO_COLOR", "1").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().expect("patternc starts");
    let mut stdin = child.stdin.take().expect("it was piped");
    let done = std::thread::scope(|scope| {
        // The child need not read it.
        scope.spawn(move || _ = stdin.write_all(input));
        child.wait_with_output().expect("patternc ends")
    });
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Outcome { status: done.status.code(), output: text(&done.stdout), errors: text(&done.stderr) }
}

/// The output of `patternc opt`, which must succeed.
pub fn opt(arguments: &[&str], input: &str) -> String {
    let outcome = patternc(&[&["opt"], arguments].concat(), input.as_bytes());
    assert_eq!(outcome.status, Some(0), "patternc opt {arguments:?}:\n{}", outcome.errors);
    outcome.output
}

/// The files under a folder of the package, at any depth, sorted.
pub fn files(folder: &str) -> Vec<PathBuf> {
    fn walk(folder: &Path, found: &mut Vec<PathBuf>) {
        for entry in std::fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display())) {
            let path = entry.expect("the folder can be read").path();
            if path.is_dir() { walk(&path, found) } else { found.push(path) }
        }
    }
    let mut found = Vec::new();
    walk(Path::new(folder), &mut found);
    found.sort();
    found
}

pub fn read(path: &Path) -> String {
    String::from_utf8_lossy(&std::fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display())))
        .into_owned()
}
