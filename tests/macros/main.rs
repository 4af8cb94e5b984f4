//! `rules!` and `include_rules!`: what they compile, and what they refuse to.

#![cfg(not(live_rules))]

mod compiler;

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
    const FILE: Rules = patternc::include_rules!(include = "tests/macros/shared", "tests/macros/double.pdl");
    const INLINE: Rules = patternc::rules! {
        include "arith.pdl"
        def MulByTwo : Pat<(arith.muli $x, (const 2)), (arith.shli $x, (const 1))>;
    };
    let loaded = Rules::load("tests/macros/double.pdl", &["tests/macros/shared".into()]).unwrap();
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
    const COMPILED: Rules = patternc::include_rules!("tests/macros/externs.pdl");
    let input = |numbers| format!(r#""test.ask"() <{{text = "a b", numbers = array<i64{numbers}>}}> : () -> ()"#);
    let output = rewritten(&COMPILED, &input(": 3, 9, 4"));
    assert!(output.contains(r#""test.answer"() <{text = "b then a, 9"}>"#), "{output}");
    assert!(rewritten(&COMPILED, &input("")).contains("there are no numbers"));
    let refusal = Rules::load("tests/macros/externs.pdl", &[]).unwrap_err().to_string();
    assert!(refusal.contains("only compiled rules can call") && refusal.contains("externs.pdl:"), "{refusal}");
}
