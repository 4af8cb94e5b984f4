//! Words the error for a pass or flag that `mlir-opt` has and patternc lacks.

use std::path::Path;

use patternc::Rules;

use crate::failure::Failure;
use crate::pass_flags::Step;

/// The names that `mlir-opt` 22 lists.
const PASSES: &str = include_str!("mlir-opt-passes.txt");

/// How its flags start that are no passes.
const FLAGS: [&str; 11] = [
    "mlir-",
    "emit-bytecode",
    "dump-pass-pipeline",
    "irdl-file",
    "list-passes",
    "load-dialect-plugin",
    "load-pass-plugin",
    "no-implicit-module",
    "run-reproducer",
    "show-dialects",
    "verify-roundtrip",
];

/// Fails if a step is one that only `mlir-opt` can run.
pub fn check(steps: &[Step], loaded: &[Rules], input: Option<&Path>) -> Result<(), Failure> {
    let is_ours = |flag: &str| has_pass(loaded, flag);
    let is_theirs = |flag: &str| PASSES.split_whitespace().any(|pass| pass == flag);
    let lacked = |step: &'_ Step| step.flag().is_some_and(|flag| !is_ours(flag) && is_theirs(flag));
    let mut unknown = steps.iter().filter_map(Step::flag).filter(|&flag| !is_ours(flag));
    match unknown.next() {
        Some(flag) if is_theirs(flag) => Err(Failure::Advised(
            format!("`--{flag}` is a pass of mlir-opt that patternc does not have"),
            format!("run that step through mlir-opt:\n{}", piped(steps, lacked, input)),
        )),
        Some(flag) if FLAGS.iter().any(|start| flag.starts_with(start)) => Err(Failure::Advised(
            format!("patternc does not have mlir-opt's flag `--{flag}`"),
            "`patternc opt --help` lists the flags; for this one, pipe the result through mlir-opt".to_owned(),
        )),
        _ => Ok(()),
    }
}

pub fn has_pass(loaded: &[Rules], flag: &str) -> bool {
    loaded.iter().chain([Rules::builtin()]).flat_map(Rules::passes).any(|pass| pass.flag() == flag)
}

/// The command that runs each step with the tool that has it.
fn piped(steps: &[Step], is_lacked: impl Fn(&Step) -> bool, input: Option<&Path>) -> String {
    let mut commands: Vec<Vec<String>> = Vec::new();
    for run in steps.chunk_by(|first, second| is_lacked(first) == is_lacked(second)) {
        let tool = if is_lacked(&run[0]) { "mlir-opt" } else { "patternc opt" };
        commands.push(std::iter::once(tool.to_owned()).chain(arguments(run)).collect());
    }
    commands[0].extend(input.map(|path| quoted(&path.to_string_lossy())));
    commands.iter().map(|words| words.join(" ")).collect::<Vec<_>>().join(" | ")
}

/// `mlir-opt` takes a pipeline or single passes, but not both.
fn arguments(steps: &[Step]) -> Vec<String> {
    let is_nested = steps.iter().any(|step| matches!(step, Step::Pass { anchors, .. } if !anchors.is_empty()));
    let mut words = Vec::new();
    for run in steps.chunk_by(|first, second| is_nested && first.flag().and(second.flag()).is_some()) {
        words.push(match &run[0] {
            Step::Rules(path) => format!("--rules {}", quoted(&path.to_string_lossy())),
            Step::Pass { .. } if is_nested => {
                let passes: Vec<String> = run.iter().map(nested).collect();
                format!("--pass-pipeline={}", quoted(&format!("builtin.module({})", passes.join(","))))
            }
            Step::Pass { flag, options, .. } if options.is_empty() => format!("--{flag}"),
            Step::Pass { flag, options, .. } => format!("--{flag}={}", quoted(options)),
        });
    }
    words
}

fn nested(step: &Step) -> String {
    let Step::Pass { flag, options, anchors } = step else { return String::new() };
    let pass = if options.is_empty() { flag.clone() } else { format!("{flag}{{{options}}}") };
    anchors.iter().rev().fold(pass, |inner, anchor| format!("{anchor}({inner})"))
}

/// As a shell takes it for one word.
fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "-_./=,".contains(c));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
