//! Follows docs/tutorial.md as a reader would: saves each listing, types each command, and compares what it prints.

#![cfg(unix)]

use std::path::Path;
use std::process::Command;

const TUTORIAL: &str = include_str!("../../docs/tutorial.md");

#[test]
fn the_tutorial_works_as_typed() {
    let (folder, mut commands) = (tempfile::tempdir().unwrap(), 0);
    for block in TUTORIAL.split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').unwrap();
        if language != "console" {
            let name = text.lines().next().and_then(|line| line.strip_prefix("// ")).expect("a listing has a name");
            std::fs::write(folder.path().join(name), text).unwrap();
            continue;
        }
        for step in text.strip_prefix("$ ").expect("a session starts with a command").split("\n$ ") {
            let lines: Vec<&str> = step.lines().collect();
            let output = run(lines[0], folder.path());
            let actual: Vec<&str> = output.lines().collect();
            assert!(fits(&lines[1..], &actual), "the tutorial has\n$ {step}\nbut the output is\n{output}");
            commands += 1;
        }
    }
    assert_eq!(commands, TUTORIAL.matches("\n$ ").count());
}

/// Both output streams, as a terminal would show them.
fn run(command: &str, folder: &Path) -> String {
    let binaries = Path::new(env!("CARGO_BIN_EXE_patternc")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("exec 2>&1; {command}")]).current_dir(folder).env("PATH", path).env("NO_COLOR", "1");
    String::from_utf8(shell.output().unwrap().stdout).unwrap()
}

/// A line of `...` stands for any lines.
fn fits(expected: &[&str], actual: &[&str]) -> bool {
    match expected {
        [] => actual.is_empty(),
        ["...", rest @ ..] => (0..=actual.len()).any(|skipped| fits(rest, &actual[skipped..])),
        [line, rest @ ..] => actual.first().is_some_and(|first| first.trim_end() == *line) && fits(rest, &actual[1..]),
    }
}
