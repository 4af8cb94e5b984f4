//! The faults of an `Error`, as data.

use patternc::{Diagnostic, Error, Pipeline, Rules, Severity};

fn failure(pipeline: &Pipeline, input: &str) -> Error {
    pipeline.rewrite("in.mlir", input.as_bytes(), &mut Vec::new()).unwrap_err()
}

fn load(text: &str) -> Result<Rules, Error> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("own.pdl"), text).unwrap();
    Rules::load(folder.path().join("own.pdl"), &[])
}

fn outline(diagnostic: &Diagnostic) -> (Severity, &str, Option<(usize, usize)>) {
    (diagnostic.severity, diagnostic.code, diagnostic.line.zip(diagnostic.column))
}

#[test]
fn a_fault_has_its_place_and_that_of_its_note() {
    for line_end in ["\n", "\r\n", "\r"] {
        let input = ["%a = \"t.a\"() : () -> i1", "\"t.é\"() : () -> () %a = \"t.b\"() : () -> i1"].join(line_end);
        let error = failure(&Pipeline::new(), &input);
        let [fault] = error.diagnostics() else { panic!("{error}") };
        assert_eq!(outline(fault), (Severity::Error, "syntax", Some((2, 20))));
        assert_eq!(outline(&fault.notes[0]), (Severity::Note, "syntax", Some((1, 1))));
        assert_eq!(fault.file.as_deref(), Some("in.mlir"));
        assert!(error.to_string().contains(&fault.message) && error.to_string().contains("in.mlir:2:20"), "{error}");
    }
}

#[test]
fn the_code_says_which_step_failed() {
    let code = |pipeline: &Pipeline, input| failure(pipeline, input).diagnostics()[0].code;
    assert_eq!(code(&Pipeline::new(), "func.func @f() -> i1 { return }"), "invalid-input");
    assert_eq!(code(Pipeline::new().pass("convert-to-lvm"), ""), "usage");
    let declarations = "def t : Dialect; def t.a : Op<[]>; def t.end : Op<[Terminator]>;";
    let input = r#""t.a"() : () -> () "t.other"() : () -> ()"#;
    let stuck = load(&format!("{declarations} def R : Rule<(t.a)> {{ (t.a); }}")).unwrap();
    assert_eq!(code(Pipeline::new().run_rules(&stuck), input), "rewrite");
    let wrong = load(&format!("{declarations} def R : Rule<(t.a)> {{ (t.end); }}")).unwrap();
    assert_eq!(code(Pipeline::new().run_rules(&wrong), input), "invalid-output");
}

#[test]
fn faults_that_are_only_counted_are_all_there() {
    let error = failure(Pipeline::new().split_input(true), &"oops\n// -----\n".repeat(30));
    assert!(error.to_string().ends_with("and 10 more"), "{error}");
    assert!(error.diagnostics().iter().map(|fault| fault.line.unwrap()).eq((1..60).step_by(2)));
}

#[test]
fn a_mistake_in_a_rule_file_has_the_code_that_check_shows() {
    let error = load("include \"arith.pdl\"\ndef Same : Pat<(arith.anndi $x, $x), $x>;").unwrap_err();
    let fault = &error.diagnostics()[0];
    assert_eq!(outline(fault), (Severity::Error, "unknown-name", Some((2, 17))));
    assert!(fault.file.as_ref().unwrap().ends_with("own.pdl"));
    assert_eq!((fault.notes[0].severity, &*fault.notes[0].message), (Severity::Help, "did you mean `arith.andi`?"));
    let missing = Rules::load("no such file.pdl", &[]).unwrap_err();
    assert_eq!(outline(&missing.diagnostics()[0]), (Severity::Error, "unreadable", None));
}
