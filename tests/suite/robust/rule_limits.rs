//! Rule files that are too deep, that grow as they are expanded, or that never end.

use patternc::Pipeline;

use super::{assert_refused, load, rewrite};
use crate::support::patternc;
use crate::workloads::extremes::each;

const INPUT: &str = "func.func @f(%x: i32) -> i32 {\n%0 = arith.muli %x, %x : i32\nreturn %0 : i32\n}";

fn rule(definitions: &str, body: &str) -> String {
    format!("include \"arith.pdl\"\n{definitions}\ndef R : Rule<(arith.muli $x, _)> {{\n{body}\nreturn $x;\n}}")
}

fn nest(open: &str, middle: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), middle, &close.repeat(depth)].concat()
}

fn run(text: &str) -> Result<String, patternc::Error> {
    rewrite(Pipeline::new().run_rules(&load(text)?), INPUT)
}

#[test]
fn a_mistake_deep_inside_is_found_without_trying_every_reading() {
    let nestings = [
        ("(a.b - ", ")"),
        ("(a.b[", "])"),
        ("a<", ">"),
        ("a<(", ")>"),
        ("a<b > -(", ")"),
        ("match (", ") { }"),
        ("match 1 { _ => { ", "; } }"),
        ("match 1 { _ => { if ", " { } } }"),
        ("match 1 { _ => { require(", "); } }"),
    ];
    for (open, close) in nestings {
        assert_refused(load(rule("", &(nest(open, "1 1", close, 32) + ";"))), "error[syntax]: expected");
    }
}

#[test]
fn depth_without_brackets_is_limited_too() {
    let chains = [
        ("", "if false then 0 else ", "1;", ""),
        ("", "if false { } else ", "{ }", ""),
        ("", "!", "true;", ""),
        ("", "1 * ", "1;", ""),
        ("match 1 { ", "0 => 0, ", "_ => 1 }", ""),
        ("[1 ", "if true ", "];", ""),
        ("", "match ", "1", " { _ => 1 }"),
    ];
    for (start, open, middle, close) in chains {
        let text = |depth| rule("", &(start.to_owned() + &nest(open, middle, close, depth)));
        assert!(!run(&text(200)).unwrap().contains("muli"), "{open}");
        assert_refused(load(text(2100)), "error[limit]");
    }
    assert_refused(load(nest("let benefit = 1 in ", "def d : Dialect;", "", 2100)), "error[limit]");
    assert_refused(load(rule("", &nest("(", "1", ")", 101))), "nested more than 100 deep");
    assert_refused(load(rule("", &format!("require [1] is [{}];", "1 | 2, ".repeat(5000)))), "more than 4000 tests");
}

#[test]
fn every_subcommand_takes_the_deepest_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("deep.pdl");
    std::fs::write(&path, rule("", &format!("require {}($x == $x);", "!".repeat(1980)))).unwrap();
    for command in [&["check", "--prove"][..], &["test"], &["expand"], &["list", "--rules"], &["opt", "--rules"]] {
        let outcome = patternc(&[command, &[path.to_str().unwrap()]].concat(), INPUT.as_bytes());
        // `x * y` is not `x`.
        assert_eq!(outcome.status, Some(i32::from(command[0] == "check")), "{command:?}: {}", outcome.errors);
    }
}

#[test]
fn text_that_doubles_is_refused() {
    let levels =
        |text: &str| each(45, |i| text.replace("NEW", &format!("L{}", i + 1)).replace("OLD", &format!("L{i}")));
    let files = [
        ["class L0<$a> : Fn<int> { return $a; }", &levels("class NEW<$a> : OLD<($a + $a)>;"), "def f : L45<1>;"],
        ["class L0;", &levels("class NEW : OLD, OLD;"), "def d : Dialect, L45;"],
        ["multiclass L0 { }", &levels("multiclass NEW { defm : OLD, OLD; }"), "defm m : L45;"],
        ["", &levels("foreach _ in [1, 2] in "), "{ }"],
        ["def L0 : Pass<\"L0\">;", &levels("def NEW : Pipeline<\"NEW\"> { let passes = [OLD, OLD]; }"), ""],
        ["def f : Fn { let $L0 = 1;", &levels("let $NEW = ($OLD, $OLD);"), "}"],
        ["def f<int $a = f() + f()> : Fn<int> { return $a; }", "defvar v = f();", ""],
        ["", &each(5000, |i| format!("defvar v{i} = v{};\n", i + 1)), "defvar v5000 = 1;"],
    ];
    for file in files {
        assert_refused(load(file.concat()), "error[limit]");
    }
}

#[test]
fn a_very_long_name_gets_no_search_for_a_near_one() {
    assert_refused(load(rule("", &("a".repeat(200_000) + ";"))), "there is no name");
}

#[test]
fn includes_that_never_end_are_reported() {
    let folder = tempfile::tempdir().unwrap();
    let path = |i: usize| folder.path().join(format!("{i}.pdl"));
    (0..120).for_each(|i| std::fs::write(path(i), format!("include \"{}.pdl\"", i + 1)).unwrap());
    std::fs::write(path(120), "include \"118.pdl\"").unwrap();
    assert_refused(patternc::Rules::load(path(0), &[]), "nested more than 100 deep");
    assert_refused(patternc::Rules::load(path(110), &[]), "include each other in a cycle");
}

#[test]
fn a_rule_that_never_ends_or_eats_memory_is_stopped() {
    // Nearly all the steps go on calls that count as large and do nothing, so that a test build gets there quickly.
    let large = format!("def large<int $n> : Fn {{ if $n == 1 {{ large(0); [{}]; }} }}\n", "0, ".repeat(10_000));
    let spend = "foreach _ in range(39700) { large(0); }";
    let steps = "more than 50000000 steps";
    let fan = each(60, |i| format!("def f{i}<Value $v> : Fn {{ f{0}($v); f{0}($v); }}\n", i + 1));
    let lists = each(60, |i| format!("let $a{0} = [$a{i}, $a{i}]; let $b{0} = [$b{i}, $b{i}];\n", i + 1));
    let cases = [
        ("", "while true { }", steps),
        ("", "let $s = \"a\"; while true { $s = $s # $s; }", steps),
        ("", "let $s = \"a\"; while true { $s = $s # \"a\"; }", steps),
        ("", "let $s = \"a\"; foreach _ in range(17) { $s = $s # $s; } \"\" # repeat($s, 50000);", steps),
        ("", "let $l = range(100000); while !contains($l, -1) { }", steps),
        ("", "while true { (arith.addi $x, $x); }", steps),
        (&(fan + "def f60<Value $v> : Fn { }"), "f0($x);", steps),
        ("", &format!("let ($a0, $b0) = ([1], [1]);\n{lists} require $a60 == $b60;"), steps),
        ("", "let $l = [1]; while true { $l = $l # $l; }", "its lists grew past"),
        ("", "let Type $t = i8; while true { $t = Tuple<[$t, $t]>; }", "more than 16777216 parts"),
        ("", "let Type $t = i8; while true { $t = Tuple<[$t]>; }", "more than 2000 deep"),
        ("def f<int $n> : Fn<int> { return f($n + 1); }", "f(0);", "nested more than 10000 deep"),
    ];
    assert!(run(&rule(&large, spend)).is_ok());
    for (definitions, body, cause) in cases {
        let text =
            rule(&(large.clone() + definitions), &format!("{}\n{body}", if cause == steps { spend } else { "" }));
        assert_refused(run(&text), cause);
    }
}

#[test]
fn large_functions_that_recurse_do_not_overflow_the_stack() {
    let deep = format!("def f<int $n> : Fn<int> {{ return f($n + 1){}; }}", " + 1".repeat(1900));
    assert_refused(run(&rule(&deep, "f(0);")), "calls of `f` are nested");
    let ring = each(300, |i| format!("def f{i}<Value $v> : Fn<int> {{ return 1 + f{}($v); }}\n", (i + 1) % 300));
    assert_refused(run(&rule(&ring, "f0($x);")), "are nested");
}

#[test]
fn regions_that_a_rule_nests_too_deep_are_refused() {
    let body = "let $inner = new_region();
        at end_of(new_block($inner, [])) { (scf.yield); }
        foreach _ in range(3000) {
          let $outer = new_region();
          at end_of(new_block($outer, [])) { (scf.execute_region body = $inner -> []); (scf.yield); }
          $inner = $outer;
        }
        (scf.execute_region body = $inner -> []);";
    assert_refused(run(&rule("include \"scf.pdl\"", body)), "more than 2000 regions");
}
