//! MLIR that is large or deep.

use super::{assert_refused, load, passes, rewrite};
use crate::support::{LOWER, patternc};
use crate::workloads::extremes::{CURRENT, OLD, each};

/// Of the benchmark's sizes.
const SHARE: usize = 400;

const SIMPLIFY: [&str; 3] = ["--canonicalize", "--cse", "--saturate"];

#[test]
fn extreme_inputs_are_printed_lowered_and_simplified() {
    for extreme in CURRENT {
        let (name, input) = (extreme.name, (extreme.generate)(extreme.size / SHARE));
        let run = |flags: &[&str], input: &str| rewrite(passes(flags).split_input(true), input).expect(name);
        let (printed, lowered) = (run(&[], &input), run(&LOWER, &input));
        assert_eq!(run(&[], &printed), printed, "{name}");
        assert!(!["arith.", "cf.", "func.", "memref."].iter().any(|dialect| lowered.contains(dialect)), "{name}");
        for output in [lowered, run(&SIMPLIFY, &input)] {
            assert_eq!(output.matches("test.use").count(), input.matches("test.use").count(), "{name}");
        }
    }
}

/// A rule looks 64 blocks ahead, and there are at most 32 sweeps.
#[test]
fn a_long_ladder_of_empty_blocks_falls_whole() {
    let ladder = CURRENT.iter().find(|extreme| extreme.name == "ladder of empty blocks").unwrap();
    let output = rewrite(&passes(&["canonicalize"]), (ladder.generate)(600)).unwrap();
    assert_eq!(["test.bit", "cf."].map(|text| output.matches(text).count()), [300, 0]);
}

#[test]
fn extreme_inputs_are_migrated() {
    for extreme in OLD {
        let input = (extreme.generate)(extreme.size / SHARE);
        let outcome = patternc(&["migrate", "-"], input.as_bytes());
        assert_eq!((outcome.status, &*outcome.errors), (Some(0), ""), "{}", extreme.name);
        assert!(!outcome.output.contains("ptr<") && outcome.output.lines().count() == input.lines().count());
    }
}

#[test]
fn a_list_that_a_rule_builds_item_by_item_is_not_copied_each_time() {
    // Copying would pass the limit on list items.
    let count = 12_000;
    let input = format!("func.func @f(%x: i8{}) {{ return }}", each(count, |i| format!(", %m{i}: memref<f32>")));
    assert_eq!(rewrite(&passes(&LOWER), input).unwrap().matches("llvm.insertvalue").count(), 3 * count);
}

#[test]
fn the_deepest_input_needs_none_of_the_callers_stack() {
    let nest = |name: &str, depth: usize| {
        let ty = format!("{}i8{}", "!llvm.array<1 x ".repeat(depth), ">".repeat(depth));
        let inner = format!("%v = arith.addi %x, %x : i32\n\"test.use\"(%v, %t) : (i32, {ty}) -> ()\n");
        let body = format!("{}{inner}{}", "scf.if %c {\n".repeat(depth), "}\n".repeat(depth));
        format!("func.func @{name}(%x: i32, %c: i1, %t: {ty}) {{\n{body}return\n}}\n")
    };
    // Two are enough text for a second thread.
    let deepest = nest("f", 990) + &nest("g", 990);
    for flags in [&[][..], &LOWER, &SIMPLIFY] {
        assert_eq!(rewrite(passes(flags).threads(2), &deepest).unwrap().matches("test.use").count(), 2);
    }
    assert_eq!(patternc(&["migrate", "-"], deepest.as_bytes()).output, deepest);
    assert_refused(rewrite(&passes(&[]), nest("f", 100_000)), "nested more than 1000 deep");
    assert!(patternc(&["migrate", "-"], nest("f", 100_000).as_bytes()).errors.contains("nested more than 1000 deep"));
}

/// That only shows after its region, and printing each region twice would take exponential time.
#[test]
fn a_nest_of_ops_that_their_format_cannot_say_is_printed_in_the_generic_form() {
    let rules = load(
        r#"def t : Dialect;
        def t.box : Op<[NoTerminator]> { let regions = (ins Region:$body); let format = "$body"; }"#,
    );
    let nest = format!("{}\"a.b\"() : () -> (){}", "\"t.box\"() ({\n".repeat(200), "}) {odd} : () -> ()\n".repeat(200));
    let input = format!("func.func @f() {{\n{nest}t.box {{ \"a.b\"() : () -> () }}\nreturn\n}}");
    let output = rewrite(passes(&[]).declare(&rules.unwrap()), input).unwrap();
    assert_eq!(["{odd}", "t.box {", "a.b"].map(|text| output.matches(text).count()), [200, 1, 2]);
}

#[test]
fn aliases_that_double_are_never_written_out() {
    let aliases = each(200, |i| format!("!a{} = !llvm.struct<(!a{i}, !a{i})>\n", i + 1));
    let input = format!("!a0 = i32\n{aliases}func.func private @f(!a200)");
    let output = rewrite(&passes(&LOWER), &input).unwrap();
    assert!(output.contains("llvm.func @f(") && output.len() < 10 * input.len());
}

#[test]
fn only_a_name_that_can_be_an_alias_is_taken_for_one() {
    let used_as = |aliases: &str, first: &str, second: &str| {
        rewrite(&passes(&[]), format!("{aliases}\n%x = \"a.b\"() : () -> {first}\n\"a.b\"(%x) : ({second}) -> ()"))
    };
    assert!(used_as("!t = i8\n!u = !t", "!a.b<!t>", "!a.b<!u>").is_ok());
    assert_refused(used_as("!t = i8\n!u = i8", "!t<1>", "!u<1>"), "is used as");
    assert_refused(used_as("!t = !t<1>", "!a.b<!t>", "!a.b<i8>"), "is used as");
    assert_refused(used_as("!t = !a.b<!t>\n!u = !a.b<!u>", "!t", "!u"), "is used as");
}

#[test]
fn an_integer_of_very_many_digits_is_refused() {
    let input = |digits| format!("\"test.op\"() {{a = {} : i16000000}} : () -> ()", "7".repeat(digits));
    assert!(rewrite(&passes(&[]), input(2000)).unwrap().contains(&"7".repeat(2000)));
    assert_refused(rewrite(&passes(&[]), input(4_000_000)), "more than 100000 digits");
}
