//! `patternc check --prove`, on the files of `tests/proofs`, where a comment above each rule gives its verdict.

use std::process::Command;

const KINDS: [&str; 4] = ["proved", "tested", "out of scope", "unsound"];

#[test]
fn a_search_refutes_no_sound_rule() {
    let report = prove(&["tests/proofs/sound.pdl"], false);
    assert_eq!(report.status, Some(0), "{}", report.errors);
    for expected in expectations("tests/proofs/sound.pdl") {
        assert!(["proved", "tested"].contains(&report.verdict(&expected).0), "{}: {}", expected.rule, report.errors);
    }
    assert!(report.errors.contains("proved Distribute ("), "{}", report.errors);
    let line = report.errors.lines().find(|line| line.contains("LowBits")).expect("it is listed");
    assert!(
        line.contains("tested") && line.ends_with("proved at widths 2-8; edge values only at widths 9-64"),
        "{line}"
    );
}

#[test]
fn a_search_refutes_the_unsound_rules() {
    check("tests/proofs/unsound.pdl", false);
}

#[test]
fn a_search_claims_no_more_than_it_has_shown() {
    check("tests/proofs/limits.pdl", false);
    let report = prove(&["tests/proofs/solver.pdl"], false);
    assert!(report.errors.contains("2 rules: 0 proved, 2 tested, 0 out of scope, 0 unsound"), "{}", report.errors);
}

#[test]
fn included_rules_are_left_to_their_own_files() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write("wrong.pdl", "include \"arith.pdl\"\ndef Wrong : Pat<(arith.subi $a, _), $a>;");
    write(
        "right.pdl",
        "include \"wrong.pdl\"\nforeach $n in [0, 1] in def : Pat<(arith.andi _, (const $n)) where $n == 0, (const 0)>;",
    );
    let report = prove(&[folder.path().join("right.pdl").to_str().unwrap()], false);
    assert!(report.errors.contains("2 rules: 1 proved, 0 tested, 1 out of scope, 0 unsound"), "{}", report.errors);
}

#[test]
fn a_search_refutes_no_built_in_rule() {
    let report = prove(&["patterns/lowerings/core/index-to-llvm.pdl"], false);
    assert!(report.errors.contains(" 0 out of scope, 0 unsound"), "{}", report.errors);
}

#[test]
#[cfg(feature = "z3")]
fn z3_proves_the_sound_rules() {
    check("tests/proofs/sound.pdl", true);
}

#[test]
#[cfg(feature = "z3")]
fn z3_refutes_the_unsound_rules_and_owns_up_to_its_limits() {
    for file in ["unsound", "solver", "limits"] {
        check(&format!("tests/proofs/{file}.pdl"), true);
    }
}

#[test]
#[cfg(feature = "z3")]
fn nine_in_ten_built_in_rules_are_proved_or_tested_and_none_is_unsound() {
    let folders = std::fs::read_dir("patterns/lowerings").unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<String> = folders.filter(|path| path.is_dir()).map(|path| path.display().to_string()).collect();
    paths.retain(|path| !["gpu", "spirv", "fir"].iter().any(|name| path.ends_with(name)));
    paths.push("patterns/canonical".to_owned());
    let report = prove(&Vec::from_iter(paths.iter().map(String::as_str)), true);
    assert_eq!(report.status, Some(0), "{}\n{:#?}", report.errors, report.faults);
    let of_kind = |kind| {
        let lines = report.errors.lines().filter(|line| line.trim_start().starts_with(kind));
        Vec::from_iter(lines.filter(|line| !line.ends_with("it only says why an op is refused")))
    };
    let (proved, tested, open) = (of_kind("proved "), of_kind("tested "), of_kind("out of scope "));
    assert!(proved.len() + tested.len() >= 9 * open.len(), "{}", open.join("\n"));
    // A rule on integers alone must be proved, not only searched.
    for line in tested {
        assert!(line.contains("generated program"), "{line}");
    }
    for rule in ["arith.addi", "arith.extsi", "FloorDivide", "MultiplyWideSigned", "index.divs", "LeadingZeros"] {
        assert!(report.errors.contains(&format!("proved {rule} (")), "{rule}: {}", report.errors);
    }
}

struct Report {
    status: Option<i32>,
    faults: Vec<serde_json::Value>,
    errors: String,
}

struct Expected {
    rule: String,
    kind: &'static str,
    text: String,
}

impl Report {
    /// The kind, and the rest of the line.
    fn verdict(&self, expected: &Expected) -> (&'static str, &str) {
        let found = self.errors.lines().find_map(|line| {
            let rest = |kind| line.trim_start().strip_prefix(&format!("{kind} {} (", expected.rule))?.split_once("): ");
            KINDS.into_iter().find_map(|kind| Some((kind, rest(kind)?.1)))
        });
        found.unwrap_or_else(|| panic!("`{}` is not listed:\n{}", expected.rule, self.errors))
    }
}

fn prove(paths: &[&str], has_z3: bool) -> Report {
    let mut command = Command::new(env!("CARGO_BIN_EXE_patternc"));
    if !has_z3 {
        command.env_remove("PATH");
    }
    let done = command.args(["check", "--prove", "--format", "json"]).args(paths).output().expect("patternc runs");
    let errors = String::from_utf8_lossy(&done.stderr).into_owned();
    assert_eq!(errors.contains("z3 is not on PATH"), !has_z3, "{errors}");
    let faults =
        String::from_utf8_lossy(&done.stdout).lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    Report { status: done.status.code(), faults, errors }
}

fn expectations(file: &str) -> Vec<Expected> {
    let text = std::fs::read_to_string(file).unwrap();
    let expected = |(comment, line): (&str, &str)| {
        let (kind, text) = comment.strip_prefix("// ")?.split_once(": ")?;
        let kind = KINDS.into_iter().find(|known| *known == kind)?;
        Some(Expected { rule: line.split(' ').nth(1)?.to_owned(), kind, text: text.to_owned() })
    };
    let all: Vec<Expected> = text.lines().zip(text.lines().skip(1)).filter_map(expected).collect();
    assert_eq!(all.len(), text.matches(": Pat<").count() + text.matches(": Rule<").count(), "a rule has no verdict");
    all
}

fn check(file: &str, has_z3: bool) {
    let report = prove(&[file], has_z3);
    for expected in expectations(file) {
        let ((kind, detail), rule) = (report.verdict(&expected), &expected.rule);
        assert_eq!(kind, expected.kind, "{rule}: {detail}");
        match kind {
            "proved" => assert_eq!(detail, expected.text, "{rule}"),
            "unsound" => {
                let (fault, part) = expected.text.split_once(": ").unwrap();
                let error = report
                    .faults
                    .iter()
                    .find(|error| error["code"] == "unsound" && error["rules"][0] == **rule)
                    .unwrap();
                let counterexample = error["counterexample"].as_str().unwrap();
                assert!(detail == fault && counterexample.contains(part), "{rule}: {detail}\n{counterexample}");
                assert_eq!(report.status, Some(1));
            }
            _ => assert!(detail.contains(&expected.text), "{rule}: {detail}"),
        }
    }
}
