//! Text from a rule file stays text, whatever it holds.

use patternc::{Pipeline, Rules};

use super::{passes, rewrite};
use crate::support::patternc;

const PATH: &str = "tests/suite/robust/awkward.pdl";

#[test]
fn in_generated_rust_and_in_mlir() {
    const COMPILED: Rules = patternc::include_rules!("tests/suite/robust/awkward.pdl");
    let text = r##"\22); panic!(\22{} {0}\\ */ \0A\09\00\0D\1B\7F\FF \C3\A9 \E2\80\AE \22# \\u{41} '"##;
    let expected = format!(r#""type.answer"() <{{fn = "'{text}", self = {{"{text}" = @"{text}"}}}}> : () -> ()"#);
    for rules in [COMPILED, Rules::load(PATH, &[]).unwrap()] {
        let output = rewrite(Pipeline::new().run_rules(&rules), r#""type.ask"() : () -> ()"#).unwrap();
        assert_eq!(output.lines().nth(1).unwrap().trim(), expected);
        assert_eq!(rewrite(&passes(&[]), &output).unwrap(), output);
    }
    let expanded = patternc(&["expand", PATH], b"").output;
    assert_eq!(syn::parse_file(&expanded).unwrap().items.len(), 1);
}

#[test]
fn in_json() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(if cfg!(unix) { "a\"\\\n.pdl" } else { "a.pdl" });
    std::fs::write(&path, "include \"\\\"}, {\t\u{1b}\u{2028}é\\\\.pdl\"").unwrap();
    let output = patternc(&["check", "--format", "json", path.to_str().unwrap()], b"").output;
    let [line] = output.lines().collect::<Vec<_>>()[..] else { panic!("{output}") };
    let fault: serde_json::Value = serde_json::from_str(line).unwrap();
    assert_eq!(fault["file"], path.to_str().unwrap());
    assert!(fault["message"].as_str().unwrap().contains("\"}, {\t\u{1b}\u{2028}é"), "{fault}");
}

#[test]
fn an_extern_names_a_path_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("extern.pdl");
    for rust in ["f(); g", "f::<{ g() }>", "f::<[u8; g()]>"] {
        std::fs::write(&path, format!("def f<int $n> : Extern<int, \"{rust}\">;")).unwrap();
        let outcome = patternc(&["expand", path.to_str().unwrap()], b"");
        assert!(outcome.status == Some(1) && outcome.errors.contains("is not a Rust path"), "{rust}");
    }
}
