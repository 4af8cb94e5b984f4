//! `check --prove` finds each mistake that the files of `tests/proofs/slips` describe, and blames the rule that has it.

use std::path::Path;

use rayon::prelude::*;

use crate::support::patternc;

/// With the code that makes and prints its values.
const MAX_COUNTEREXAMPLE_LINES: usize = 40;

struct Slip {
    rule: String,
    /// A rule file with the mistake in it.
    text: String,
}

/// Other rules are left out, which is quicker, unless they lower the file's own dialect.
fn slips_of(file: &Path) -> Vec<Slip> {
    let (text, mut slips) = (std::fs::read_to_string(file).unwrap(), Vec::new());
    let is_needed = |paragraph: &str| !paragraph.contains("// Slip") || text.contains(": Dialect;");
    for paragraph in text.split("\n\n") {
        for comment in paragraph.lines().filter_map(|line| line.strip_prefix("// Slip ")) {
            let (rule, change) = comment.split_once(": ").unwrap();
            let (right, wrong) = change.split_once(" => ").unwrap();
            let code = &paragraph[paragraph.find("\ndef ").unwrap()..];
            assert!(code.contains(right), "{comment}");
            let planted = code.replacen(right, wrong, 1);
            let kept = |other| if other == paragraph { Some(&*planted) } else { is_needed(other).then_some(other) };
            let text = Vec::from_iter(text.split("\n\n").filter_map(kept)).join("\n\n");
            slips.push(Slip { rule: rule.to_owned(), text });
        }
    }
    assert!(!slips.is_empty(), "{}", file.display());
    slips
}

#[test]
#[cfg_attr(debug_assertions, ignore = "it takes minutes without `--release`")]
fn each_planted_mistake_is_found() {
    let files = std::fs::read_dir("tests/proofs/slips").unwrap();
    let slips: Vec<Slip> = files.flat_map(|entry| slips_of(&entry.unwrap().path())).collect();
    slips.par_iter().for_each(|Slip { rule, text }| {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("planted.pdl");
        std::fs::write(&path, text).unwrap();
        let outcome = patternc(&["check", "--prove", "--format", "json", path.to_str().unwrap()], b"");
        let faults = outcome.output.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        let errors: Vec<_> = faults.filter(|fault| fault["severity"] == "error").collect();
        assert!(errors.len() == 1 && errors[0]["rules"][0] == **rule, "{text}\n{}\n{errors:#?}", outcome.errors);
        let counterexample = errors[0]["counterexample"].as_str().unwrap();
        assert!(counterexample.lines().count() <= MAX_COUNTEREXAMPLE_LINES, "{counterexample}");
    });
}

#[test]
#[cfg_attr(debug_assertions, ignore = "it takes minutes without `--release`")]
fn without_the_mistakes_each_rule_is_tested() {
    let outcome = patternc(&["check", "--prove", "tests/proofs/slips"], b"");
    assert!(outcome.errors.contains(" 0 out of scope, 0 unsound"), "{}", outcome.errors);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "it takes a minute without `--release`")]
fn a_wrong_start_of_a_signed_reduction_is_found() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lower-affine.pdl");
    let text = include_str!("../../patterns/lowerings/affine/lower-affine.pdl");
    std::fs::write(&path, text.replace("$type.width - 1", "$type.width + 1")).unwrap();
    let outcome = patternc(&["check", "--prove", path.to_str().unwrap()], b"");
    assert!(outcome.errors.contains("unsound Parallel ("), "{}", outcome.errors);
}
