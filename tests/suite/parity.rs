//! Ways of running the same passes that must give the same output.

use crate::support::{LOWER, files, opt, read};
use crate::workloads::kernels;
use patternc::{Pipeline, Rules};

/// The wanted programs of `tests/run`, as the parts of one input.
fn programs(is_wanted: fn(&str) -> bool) -> String {
    files("tests/run")
        .iter()
        .map(|path| read(path))
        .filter(|text| is_wanted(text))
        .collect::<Vec<_>>()
        .join("\n// -----\n")
}

/// Large enough to be cut into many units, with rules that add declarations and fresh names to the module from each.
fn large_module() -> String {
    let asserts = (0..600)
        .map(|i| format!("func.func @check{i}(%ok: i1) {{\n  cf.assert %ok, \"message {}\"\n  return\n}}\n", i % 97));
    asserts.collect::<String>() + &kernels::generate(kernels::Shape::Kernels, 60, 7)
}

fn assert_same(what: &str, first: &str, second: &str) {
    let difference = first.lines().zip(second.lines()).find(|(a, b)| a != b);
    assert!(first == second, "{what} differ, first in {difference:#?}");
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let input = large_module();
    let alone = opt(&[&LOWER[..], &["-j1"]].concat(), &input);
    assert!(alone.contains("@assert_msg_96(") && !alone.contains("@assert_msg_97("));
    for threads in ["-j2", "-j3", "-j8"] {
        assert_same(threads, &opt(&[&LOWER[..], &[threads]].concat(), &input), &alone);
    }
}

/// So many modules make the root huge, and a huge body is printed in stretches. Their functions lie deeper, in units.
#[test]
fn the_functions_of_many_modules_are_printed_on_any_number_of_threads() {
    let count = 9000;
    let input: String = (0..count).map(|i| format!("module @m{i} {{\nfunc.func @f() {{\nreturn\n}}\n}}\n")).collect();
    for form in [&[][..], &["--mlir-print-op-generic"]] {
        let shared = opt(&[form, &["-j3"]].concat(), &input);
        assert_eq!(shared.matches("func.func").count(), count);
        assert_same("one thread and three", &shared, &opt(&[form, &["-j1"]].concat(), &input));
    }
}

#[test]
fn simplifying_gives_the_same_bytes_however_it_is_run_or_watched() {
    let input = kernels::generate(kernels::Shape::Algebra, 25, 3);
    let saturate = "--saturate=max-nodes=200";
    let alone = opt(&[saturate, "-j1"], &input);
    assert!(alone.len() < opt(&["--canonicalize", "--cse"], &input).len());
    assert_same("one thread and three", &opt(&[saturate, "-j3"], &input), &alone);
    assert_same("many lines and one", &opt(&[saturate], &input.replace('\n', " ")), &alone);
    let explained = crate::support::patternc(&["opt", saturate, "--explain"], input.as_bytes());
    assert!(explained.errors.contains("and is now"));
    assert_same("with explanations and without", &explained.output, &alone);
}

#[test]
fn how_a_file_is_cut_into_units_does_not_show() {
    let input = large_module();
    assert_same("many lines and one", &opt(&LOWER, &input.replace('\n', " ")), &opt(&LOWER, &input));
}

#[test]
fn loaded_rules_give_the_same_bytes_as_compiled_ones() {
    let input = programs(|_| true) + "\n// -----\n" + &large_module();
    let run = |pipeline: &mut Pipeline| {
        let mut output = Vec::new();
        let result = pipeline.split_input(true).rewrite("input", input.as_bytes(), &mut output);
        String::from_utf8_lossy(&output).into_owned() + &result.err().map_or(String::new(), |error| error.to_string())
    };
    // A built-in file that is loaded by name is interpreted, with all that it includes.
    let loaded = Rules::load("all.pdl", &[]).expect("the built-in files are right");
    for pass in Rules::builtin().passes() {
        assert_same(
            pass.flag(),
            &run(Pipeline::new().declare(&loaded).pass(pass.flag())),
            &run(Pipeline::new().pass(pass.flag())),
        );
    }
}

#[test]
fn fused_passes_give_what_piped_ones_do() {
    // Each pass puts its declarations at the module's start, so piping them reverses that order.
    let sorted = |text: &str| {
        let is_declaration = |line: &&str| line.starts_with("  llvm.") && !line.ends_with('{');
        let (mut declarations, rest): (Vec<&str>, Vec<&str>) = text.lines().partition(is_declaration);
        declarations.sort_unstable();
        [declarations, rest].concat().join("\n")
    };
    // memref goes before arith, as it makes use of constants, which it could not see behind a cast.
    let passes = ["vector", "memref", "math", "arith", "index", "func", "cf", "ub"].map(|dialect| match dialect {
        "memref" => "--finalize-memref-to-llvm".to_owned(),
        _ => format!("--convert-{dialect}-to-llvm"),
    });
    let input = opt(&["--split-input-file", LOWER[0]], &programs(|text| !text.contains("// PASSES:")));
    let piped = passes.iter().fold(input.clone(), |text, pass| opt(&["--split-input-file", pass], &text));
    assert!(piped.contains("unrealized_conversion_cast"));
    let fused = opt(&["--split-input-file", LOWER[1]], &input);
    let reconciled = |text: &str| sorted(&opt(&["--split-input-file", LOWER[2]], text));
    assert_same("fused and piped", &reconciled(&piped), &reconciled(&fused));
}

/// The reader copies an op whose line it has seen before, once it is well into a file.
#[test]
fn a_line_reads_the_same_whether_it_is_new_or_not() {
    let function = |i: usize, odd_one: &str| {
        let ([x, y], [first, second]) = [(["%a", "%b"], ["^l", "^r"]), (["%pair#1", "%a"], ["^r", "^l"])][i % 2];
        let twice = if i.is_multiple_of(3) { x } else { y };
        format!(
            "func.func @f{i}(%a: i32, %b: i32, %c: i1, %wide: i64) {{\n  %pair:2 = \"a.b\"() {{text = \"%{i}\"}} : () -> (i32, i32)\n  \
             %d = arith.subi {x}, {twice} : i32\n  {odd_one}\n  cf.cond_br %c, {first}({x} : i32), {second}(%d : i32)\n\
             ^l(%e: i32):\n  return\n^r(%f: i32):\n  return // {i}\n}}\n"
        )
    };
    let run = |text: &str| crate::support::patternc(&["opt", "-j1"], text.as_bytes());
    let many: String = (0..120).map(|i| function(i, "")).collect();
    let continued = "%g = \"a.b\"() : () -> i32\n  %h = arith.subi %a, %g\n : i32";
    for last in [function(120, continued), function(121, ""), function(123, "")] {
        let (alone, after) = (run(&last).output, run(&(many.clone() + &last)).output);
        assert!(after.ends_with(alone.strip_prefix("module {\n").unwrap()), "{alone}");
    }
    for (odd_one, message) in [
        ("%g = arith.subi %a, %wide : i32", "to be `i32`, not `i64`"),
        ("%g = arith.subi %a, %none : i32", "`%none` is not defined"),
        ("%g = arith.subi %a, %pair#2 : i32", "has no result #2"),
        ("%d = arith.subi %a, %b : i32", "defined twice"),
        ("%g:2 = arith.subi %a, %b : i32", "`arith.subi` has 1 result"),
        ("%g#0 = arith.subi %a, %b : i32", "expected `=`"),
    ] {
        let errors = run(&(many.clone() + &function(120, odd_one))).errors;
        assert!(errors.contains(message), "{odd_one}: {errors}");
    }
}

/// The printer fills in the text of an earlier op, once it is well into a file.
#[test]
fn an_op_prints_the_same_whether_it_is_new_or_not() {
    let function = |i: usize| {
        let ([first, second], x) = ([["^l", "^r"], ["^r", "^l"], ["^l", "^l"]][i % 3], ["%a", "%b"][i % 2]);
        format!(
            "func.func @f{i}(%a: i32, %b: i32, %c: i1) {{\n  %k = arith.constant {i} : i32\n  call @g() : () -> ()\n  \
             scf.if %c {{ func.call @g() : () -> () }}\n  cf.assert %c, \"^bb1\"\n  \
             cf.cond_br %c, {first}({x} : i32), {second}(%a : i32)\n\
             ^l(%e: i32):\n  cf.switch %e : i32, [default: {second}(%k : i32), 1: {first}({x} : i32)]\n^r(%f: i32):\n  return\n}}\n"
        )
    };
    let printed = |text: &str| opt(&["-j1"], &format!("func.func private @g()\n{text}"));
    let all = printed(&(0..606).map(function).collect::<String>());
    for i in 600..606 {
        let alone = printed(&function(i));
        assert!(all.contains(&alone[alone.find("func.func @f").unwrap()..alone.rfind('}').unwrap()]), "{alone}");
    }
}
