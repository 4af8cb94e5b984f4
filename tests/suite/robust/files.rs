//! Files as other editors and systems save them.

use patternc::Pipeline;

use super::{assert_refused, load, passes, rewrite};
use crate::support::patternc;

const RULES: &str = "// Café.
include \"arith.pdl\"
def Double : Pat<(arith.muli $x, (const 2)), (arith.addi $x, $x)>; // Naïve.
def Triple : Pat<(arith.muli $x, (const 3)), (arith.addi $x, (arith.addi $x, $x))>;
";

const INPUT: &str = "// Café.
func.func @f(%x: i32) -> i32 {
  %two = arith.constant 2 : i32 // Naïve.
  %y = arith.muli %x, %two : i32
  return %y : i32
}
// -----
func.func private @g()
";

fn latin_1(text: &str) -> Vec<u8> {
    text.chars().map(|character| character as u8).collect()
}

fn harmless(text: &str) -> [Vec<u8>; 6] {
    let changed = |from, to| text.replace(from, to).into_bytes();
    let marked = format!("\u{feff}{text}").into_bytes();
    [changed("\n", "\r\n"), changed("\n", "\r"), changed("  ", "\t"), marked, text.trim_end().into(), latin_1(text)]
}

#[test]
fn line_ends_marks_and_comments_in_other_encodings_change_nothing() {
    let run = |rules: &[u8], input: &[u8]| {
        rewrite(Pipeline::new().run_rules(&load(rules).unwrap()).split_input(true), input).unwrap()
    };
    let expected = run(RULES.as_bytes(), INPUT.as_bytes());
    assert!(expected.contains("arith.addi %arg0, %arg0") && expected.contains("// -----"));
    for (rules, input) in harmless(RULES).iter().zip(harmless(INPUT)) {
        assert_eq!(run(rules, &input), expected, "{:?}", String::from_utf8_lossy(rules));
    }
}

#[test]
fn a_fault_has_the_same_place_whatever_the_line_ends() {
    for rules in harmless(&RULES.replace("(const 3)", "(konst.x 3)")) {
        assert_refused(load(rules), "rules.pdl:4:35");
    }
    for input in harmless(&INPUT.replace("return %y", "return %z")) {
        assert_refused(rewrite(&passes(&[]), input), "in.mlir:5:");
    }
}

#[test]
fn utf_16_is_named() {
    let wide = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    assert!(load(wide(RULES)).unwrap_err().to_string().contains("UTF-16"));
    assert_refused(rewrite(&passes(&[]), wide(INPUT)), "UTF-16");
    assert!(patternc(&["migrate", "-"], &wide(INPUT)).errors.contains("UTF-16"));
}

#[test]
fn a_string_in_another_encoding_is_never_changed_silently() {
    for string in ["\"café\"", "[{café}]", "\"\\\"café\""] {
        assert_refused(load(latin_1(&format!("defvar name = {string};"))), "save the file as UTF-8");
    }
    let output = rewrite(&passes(&[]), latin_1("\"test.op\"() {a = \"café\"} : () -> ()")).unwrap();
    assert!(output.contains(r#""caf\E9""#), "{output}");
}

#[test]
fn characters_from_a_word_processor_are_named() {
    for (from, to, name) in [(" ", "\u{a0}", "no-break space"), ("\"", "\u{201c}", "curly quote")] {
        assert_refused(load(RULES.replace(from, to)), name);
        assert_refused(rewrite(&passes(&[]), "func.func private @f() attributes {a = \"b\"}".replace(from, to)), name);
    }
}

#[test]
fn paths_may_have_spaces_and_accents() {
    let folder = tempfile::Builder::new().prefix("mes règles ").tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    for (name, text) in [("à lire.pdl", RULES), ("été.pdl", "include \"à lire.pdl\""), ("ça va.mlir", INPUT)] {
        std::fs::write(path(name), text).unwrap();
    }
    let outcome = patternc(&["opt", "--rules", &path("été.pdl"), &path("ça va.mlir"), "--mlir-print-debuginfo"], b"");
    assert!(outcome.output.contains("arith.addi") && outcome.output.contains(r"\C3\A7a va.mlir"), "{}", outcome.errors);
    assert_eq!(patternc(&["check", &path("")], b"").errors, "checked 2 files: no faults\n");
}
