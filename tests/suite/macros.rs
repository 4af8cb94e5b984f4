//! `rules!` and `include_rules!`: what they compile. `macros/tests` has what they refuse to.

use patternc::{Pipeline, Rules};

const DOUBLE: &str = "func.func @f(%x: i32) -> i32 {
  %two = arith.constant 2 : i32
  %y = arith.muli %x, %two : i32
  return %y : i32
}";

fn rewritten(rules: &Rules, input: &str) -> String {
    let mut output = Vec::new();
    match Pipeline::new().run_rules(rules).rewrite("input", input.as_bytes(), &mut output) {
        Ok(()) => String::from_utf8(output).unwrap(),
        Err(error) => error.to_string(),
    }
}

#[test]
fn a_file_inline_rules_and_a_loaded_file_agree() {
    const FILE: Rules =
        patternc::include_rules!(include = "tests/suite/macros/shared", "tests/suite/macros/double.pdl");
    const INLINE: Rules = patternc::rules! {
        include "arith.pdl"
        def MulByTwo : Pat<(arith.muli $x, (const 2)), (arith.shli $x, (const 1))>;
    };
    let loaded = Rules::load("tests/suite/macros/double.pdl", &["tests/suite/macros/shared".into()]).unwrap();
    let expected = rewritten(&loaded, DOUBLE);
    assert!(expected.contains("arith.shli %arg0, %0"), "{expected}");
    assert_eq!([rewritten(&FILE, DOUBLE), rewritten(&INLINE, DOUBLE)], [&*expected; 2]);
}

mod functions {
    pub fn words(text: String, is_reversed: bool) -> Vec<String> {
        let mut words: Vec<String> = text.split(' ').map(str::to_owned).collect();
        if is_reversed {
            words.reverse();
        }
        words
    }

    pub fn largest(numbers: Vec<i64>) -> Result<i64, &'static str> {
        numbers.into_iter().max().ok_or("there are no numbers")
    }
}

#[test]
fn a_rule_calls_rust_only_when_it_is_compiled() {
    const COMPILED: Rules = patternc::include_rules!("tests/suite/macros/externs.pdl");
    let input = |numbers| format!(r#""test.ask"() <{{text = "a b", numbers = array<i64{numbers}>}}> : () -> ()"#);
    let output = rewritten(&COMPILED, &input(": 3, 9, 4"));
    assert!(output.contains(r#""test.answer"() <{text = "b then a, 9"}>"#), "{output}");
    assert!(rewritten(&COMPILED, &input("")).contains("there are no numbers"));
    let refusal = Rules::load("tests/suite/macros/externs.pdl", &[]).unwrap_err().to_string();
    assert!(refusal.contains("only compiled rules can call") && refusal.contains("externs.pdl:"), "{refusal}");
}

/// rustc lists what a crate was made from beside its binary, and Cargo watches those files.
#[test]
fn cargo_is_told_to_rebuild_when_an_included_file_changes() {
    let watched = std::fs::read_to_string(std::env::current_exe().unwrap().with_extension("d")).unwrap();
    assert!(["double.pdl", "shifts.pdl"].iter().all(|file| watched.contains(file)), "{watched}");
}

#[test]
fn the_library_may_have_another_name() {
    use patternc as renamed;
    const RULES: Rules =
        renamed::rules! { crate = renamed, include = "tests/suite/macros/shared", include "shifts.pdl" };
    assert!(rewritten(&RULES, DOUBLE).contains("func.func @f"));

    let resolver = patternc_baked::resolver(&[]);
    let source = resolver.open("tests/suite/macros/externs.pdl".as_ref()).unwrap();
    let compiled = patternc_baked::interface().compile(vec![source], resolver);
    let code = patternc_codegen::rules(&compiled.program.unwrap(), &compiled.sources, &syn::parse_quote!(renamed));
    let code = code.unwrap().to_string();
    assert!(code.contains("renamed ::") && !code.contains("patternc ::"));
}
