//! What `opt` does as `mlir-opt` would, where a case file cannot say it.

use crate::support::{opt, patternc};

#[test]
fn errors_are_held_against_the_comments() {
    let function = |before: &str, beside: &str, after: &str| {
        format!(
            "func.func @f() -> i32 {{\n{before}\n  return %x : i32 {beside}\n{after}\n}}\n// -----\nmodule @fine {{}}\n"
        )
    };
    for (input, complaint) in [
        (function("// expected-error @below {{%x}}", "", ""), None),
        (function("// expected-error@+1 {{}}", "", ""), None),
        (function("", "// expected-error {{}}", ""), None),
        (function("", "", "// expected-error-re @above {{`%{{[w-z]+}}`}}\r"), None),
        (function("", "", ""), Some("unexpected error")),
        (function("// expected-error @+2 {{}}", "", ""), Some("was not produced")),
        (function("// expected-error @below {{other words}}", "", ""), Some("unexpected error")),
        (function("// expected-warning @below {{}}", "// expected-error {{}}", ""), Some("expected warning")),
        (function("// expected-error-re @below {{{{(}}}}", "", ""), Some("pattern is not valid")),
        ("module @a {} // expected-note {{first}}\nmodule @a {} // expected-error {{twice}}".to_owned(), None),
    ] {
        let outcome = patternc(&["opt", "-split-input-file", "-verify-diagnostics"], input.as_bytes());
        assert_eq!(outcome.status, Some(complaint.map_or(0, |_| 1)), "{input}: {}", outcome.errors);
        assert!(outcome.errors.contains(complaint.unwrap_or_default()), "{input}: {}", outcome.errors);
        assert_eq!(outcome.output.contains("@fine"), input.contains("@fine"));
    }
    assert_eq!(opt(&["--verify-diagnostics=only-expected"], "nonsense"), "");
    let lines = ["func.func @f() {", "// expected-error @+1 {{is not defined}}", "return %x : i8", "}"];
    for end in ["\n", "\r\n", "\r"] {
        assert_eq!(opt(&["--verify-diagnostics"], &lines.join(end)), "");
    }
}

#[test]
fn a_marker_may_follow_code_but_is_not_in_a_string() {
    let parts = |flag, text| opt(&[flag], text).matches("module").count();
    assert_eq!(parts("--split-input-file", "module @a {} // -----\nmodule @a {}"), 2);
    assert_eq!(parts("--split-input-file", "module attributes {a.b = \"\\\" // -----\"} {}\n// ------\n"), 1);
    assert_eq!(parts("--split-input-file=;;", "module @a {} ;; module @a {}"), 2);
}

/// A large file is cut into units, which know the ops around them only through the symbol tables.
#[test]
fn anchors_hold_however_a_file_is_cut() {
    let functions: String = (0..600)
        .map(|i| format!("func.func @f{i}(%x: i32) {{\n  %y = arith.addi %x, %x : i32\n  return\n}}\n"))
        .collect();
    let input = format!("module {{\n{functions}module {{\n{functions}}}\n}}\n{functions}");
    for (pipeline, left) in [("func.func(cse)", 1200), ("any(any(cse))", 600), ("any(any(func.func(cse)))", 1200)] {
        let output = opt(&["-j2", "-p", &format!("builtin.module({pipeline})")], &input);
        assert_eq!(output.matches("arith.addi").count(), left, "{pipeline}");
    }
}

#[cfg(unix)]
#[test]
fn under_the_name_mlir_opt_it_is_opt() {
    use std::os::unix::process::CommandExt;
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_patternc"));
    let done = command.arg0("bin/mlir-opt").args(["-cse", "tests/cases/opt/anchors.mlir"]).output().unwrap();
    assert!(done.status.success() && done.stdout.starts_with(b"module {"));
}
