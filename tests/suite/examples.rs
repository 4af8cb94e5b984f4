//! `patternc test`, on the built-in rules and on files of its own.

use std::fs;

use crate::support::{Outcome, patternc};

const RULES: &str = r#"include "arith.pdl"
def MulByTwo : Pat<(arith.muli $x, (const 2)), (arith.shli $x, (const 1))>;
def SubSelf : Pat<(arith.subi $x, $x), (const 0)>;
"#;

const DOUBLE: &str = r#"[{
  %x = "test.source"() : () -> i8
  %two = arith.constant 2 : i8
  %y = arith.muli %x, %two : i8
  "test.sink"(%y) : (i8) -> ()
}]"#;

const SHIFT: &str = r#"[{
  %0 = "test.source"() : () -> i8
  %1 = arith.constant 1 : i8
  %2 = arith.shli %0, %1 : i8
  "test.sink"(%2) : (i8) -> ()
}]"#;

/// Tests a file, and gives what it holds afterwards too.
fn test(text: &str, flags: &[&str]) -> (Outcome, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my.pdl");
    fs::write(&path, text).unwrap();
    let outcome = patternc(&[&["test", path.to_str().unwrap()], flags].concat(), b"");
    (outcome, fs::read_to_string(&path).unwrap())
}

#[track_caller]
fn check(example: &str, status: i32, parts: &[&str]) {
    let outcome = test(&format!("{RULES}{example}"), &[]).0;
    assert_eq!(outcome.status, Some(status), "{}{}", outcome.output, outcome.errors);
    parts.iter().for_each(|part| assert!(outcome.output.contains(part), "no `{part}` in:\n{}", outcome.output));
}

#[test]
fn the_examples_of_the_built_in_rules_pass_and_fire_the_core_lowerings() {
    let outcome = patternc(&["test", "patterns"], b"");
    assert_eq!(outcome.status, Some(0), "{}{}", outcome.output, outcome.errors);
    let core =
        ["scf-to-cf", "cf-to-llvm", "func-to-llvm", "arith-to-llvm", "index-to-llvm", "math-to-llvm", "ub-to-llvm"];
    let memref = ["memref-access", "memref-allocation", "memref-casts", "memref-reshaping"];
    let core = core.iter().map(|file| ("lowerings/core", *file));
    let memref = memref.iter().map(|file| ("lowerings/memref", *file));
    for (folder, file) in core.chain(memref).chain([("transforms", "reconcile-casts")]) {
        let path: std::path::PathBuf = std::path::Path::new(&format!("patterns/{folder}/{file}.pdl")).iter().collect();
        assert!(path.is_file() && !outcome.output.contains(path.to_str().unwrap()), "{}", outcome.output);
    }
}

#[test]
fn names_spacing_and_form_do_not_count() {
    let expected = r#"[{ module { %a = "test.source"():()->i8  %b = arith.constant 1:i8 // one
        %c = "arith.shli"(%a,%b) : (i8, i8) -> i8 "test.sink"(%c) : (i8) -> () } }]"#;
    check(
        &format!("def : Example<{DOUBLE}, {expected}>;"),
        0,
        &["1 example passed; 1 of 2 rules fired", "  SubSelf ("],
    );
}

#[test]
fn spaces_count_in_a_string_but_not_in_an_undeclared_attribute() {
    let example = |a, b| {
        format!(r#"def : Example<[{{ "a.b"() {{x = {a}}} : () -> () }}], [{{ "a.b"() {{x = {b}}} : () -> () }}]>;"#)
    };
    check(&example("#a.c<1,2>", "#a.c< 1, 2 >"), 0, &[]);
    check(&example(r#""1,2""#, r#""1, 2""#), 1, &[]);
}

#[test]
fn swapped_operands_fail_with_a_diff() {
    let example = format!("def Wrong : Example<{DOUBLE}, {}>;", SHIFT.replace("%0, %1", "%1, %0"));
    check(&example, 1, &["FAILED Wrong (", "-%2 = arith.shli %1, %0 : i8\n+%2 = arith.shli %0, %1 : i8", "1 failed"]);
}

#[test]
fn unchanged_fails_if_a_rule_applies() {
    check(&format!("def : Unchanged<{SHIFT}>;"), 0, &["0 of 2 rules fired"]);
    check(&format!("def : Unchanged<{DOUBLE}>;"), 1, &["no rule should apply, but these do: `MulByTwo`"]);
}

#[test]
fn only_aliases_in_use_count() {
    check("def : Unchanged<[{ !unused = i8 }]>;", 0, &[]);
    let text = |attribute| format!("[{{ #x = #a.b<{attribute}>\n\"a.c\"() {{x = #a.d<#x>}} : () -> () }}]");
    check(&format!("def : Example<{}, {}>;", text(1), text(2)), 1, &["+#x = #a.b<1>"]);
}

#[test]
fn refused_needs_the_words_in_the_message_itself() {
    let example = |words| {
        format!(
            r#"def : Refused<[{{ func.func private @name(tensor<f32>) }}], "{words}"> {{ let pass = "convert-to-llvm"; }}"#
        )
    };
    check(&example("no counterpart"), 0, &[]);
    check(&example("@name"), 1, &["without the words", "my.pdl:4:18"]);
    check(&format!(r#"def : Refused<{SHIFT}, "x">;"#), 1, &["it should be refused"]);
    check(r#"def : Refused<[{}], "no pass"> { let pass = "nothing"; }"#, 1, &["there is no pass `--nothing`"]);
}

#[test]
fn a_mistake_in_an_example_is_an_error() {
    check("def : Example<[{}]>;", 1, &["write `Example<[{ input }], [{ expected output }]>`"]);
    check("def : Unchanged<[{}]> { let pass = Nothing; }", 1, &["there is no pass `Nothing`"]);
    check(r#"def : Unchanged<[{}]> { let options = "a"; }"#, 1, &["names no pass"]);
}

#[test]
fn bless_changes_only_the_outputs_that_differ() {
    let renamed = SHIFT.replace("%2", "%kept");
    let file = |expected| {
        format!(
            "\u{feff}{RULES}def A : Example<{DOUBLE},  {expected} /* é */ >; // after\ndef B : Example<{DOUBLE}, {renamed}>;"
        )
    };
    for newline in ["\n", "\r\n"] {
        let (outcome, after) = test(&file("[{ not even MLIR }]").replace('\n', newline), &["--bless"]);
        assert_eq!(outcome.status, Some(0), "{}", outcome.output);
        assert_eq!(after, file(SHIFT).replace('\n', newline));
    }
}

#[test]
fn blessed_output_never_ends_its_string() {
    let text = r#"def : Example<[{ "a.b"() {x = [{y} ], z = "}\5D"} : () -> () }], [{}]>;"#;
    let (outcome, after) = test(text, &["--bless"]);
    assert!(outcome.output.contains("1 blessed"), "{}", outcome.output);
    assert!(test(&after, &[]).0.output.starts_with("1 example passed;"), "{after}");
}

#[test]
fn bless_leaves_an_output_that_examples_share() {
    let text = r#"foreach $name in ["b", "c"] in def : Example<[{ "a.}] # $name # [{"() : () -> () }], [{}]>;"#;
    let (outcome, after) = test(text, &["--bless"]);
    assert!(outcome.output.contains("not blessed: several examples share"), "{}", outcome.output);
    assert_eq!((outcome.status, &*after), (Some(1), text));
}

#[test]
fn a_missing_path_is_an_error() {
    let outcome = patternc(&["test", "no-such-file.pdl"], b"");
    assert!(outcome.status == Some(1) && outcome.errors.contains("no-such-file.pdl"), "{}", outcome.errors);
}
