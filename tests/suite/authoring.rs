//! `new`, `list`, `expand` and `completions`, and the flags of `opt` that watch the rules.

use std::fs;

use crate::support::patternc;

const RULES: &str = "src/bin/patternc/new/rules.pdl";

const INPUT: &str = "func.func @f(%x: i32) -> i32 {
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  %a = arith.muli %two, %x : i32
  %b = arith.muli %a, %three : i32
  %c = arith.addi %b, %b : i32
  %d = arith.subi %c, %x : i32
  %e = arith.subi %d, %x : i32
  return %e : i32
}
";

fn output(arguments: &[&str]) -> String {
    let outcome = patternc(arguments, b"");
    assert_eq!(outcome.status, Some(0), "{}", outcome.errors);
    outcome.output
}

fn watch(flags: &[&str], input: &str) -> String {
    patternc(&[&["opt"], flags].concat(), input.as_bytes()).errors
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in:\n{text}"));
}

#[test]
fn new_writes_rules_that_check_and_pass_their_examples() {
    let folder = tempfile::tempdir().unwrap();
    output(&["new", folder.path().join("sub/my rules").to_str().unwrap()]);
    output(&["check", folder.path().to_str().unwrap()]);
    assert_eq!(output(&["test", folder.path().to_str().unwrap()]), "2 examples passed; 2 of 2 rules fired\n");
}

#[test]
fn new_writes_nothing_if_either_file_exists() {
    for taken in ["my.pdl", "my.test.pdl"] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(taken), "mine").unwrap();
        assert_eq!(patternc(&["new", folder.path().join("my.pdl").to_str().unwrap()], b"").status, Some(1));
        assert_eq!(fs::read_to_string(folder.path().join(taken)).unwrap(), "mine");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[test]
fn list_shows_passes_options_and_dialects() {
    assert_has(&output(&["list"]), &["\n  --convert-to-llvm ", "\n      index-bitwidth=0 ", "\n  arith "]);
    assert_has(&output(&["list", "cf"]), &["(cf.br $arguments..., destination = _)\n"]);
    assert_eq!(
        output(&["list", "--rules", "examples/embed/units.pdl"]),
        "Passes:\n  --lower-units  Turn conversions between units into multiplications\n\nDialects:\n  units  1 op\n"
    );
    assert_has(&patternc(&["list", "arit"], b"").errors, &["did you mean `arith`?"]);
}

#[test]
fn expand_prints_rust() {
    let text = output(&["expand", RULES]);
    assert_has(&text, &["pub const RULES: ::patternc::Rules = {\n", "fn MulByTwo_", "fn select("]);
    syn::parse_file(&text).unwrap();
}

#[test]
fn completions_know_subcommands_and_passes() {
    for shell in ["bash", "zsh", "fish"] {
        assert_has(&output(&["completions", shell]), &["expand", "why-not", "convert-to-llvm"]);
    }
}

#[test]
fn trace_shows_each_rewrite() {
    let expected = format!(
        r#"<stdin>:4:8: MulByTwo ({RULES}:6:5)
  - %4 = "arith.muli"(%2, %1) : (i32, i32) -> i32
  + %9 = "arith.constant"() <{{value = 1 : i32}}> : () -> i32
  + %10 = "arith.shli"(%1, %9) : (i32, i32) -> i32
  %4 is now %10
"#
    );
    assert_eq!(watch(&["--rules", RULES, "--trace"], INPUT), expected);
}

#[test]
fn why_not_names_the_test_of_the_decision_tree() {
    let constant = "`rhs` of `arith.muli`, is the constant 3, not 2";
    assert_has(&watch(&["--rules", RULES, "--why-not", "MulByTwo"], INPUT), &[":6:5) applied to", constant]);
    let parts = ["are not the same value", "comes from `arith.subi`, and is not the one result of `arith.addi`"];
    assert_has(&watch(&["--rules", RULES, "--why-not=AddThenSub"], INPUT), &parts);
}

#[test]
fn why_not_may_be_repeated() {
    let alone = |rule| watch(&["--rules", RULES, "--why-not", rule], INPUT);
    let all = ["--rules", RULES, "--why-not=MulByTwo", "--why-not=Negate", "--why-not=AddThenSub"];
    assert_eq!(watch(&all, INPUT), ["MulByTwo", "Negate", "AddThenSub"].map(alone).concat());
}

#[test]
fn why_not_takes_built_in_rules() {
    let why_not = |rule, input| watch(&["--convert-to-llvm", "--why-not", rule], input);
    assert_has(&why_not("arith.addi.rows", INPUT), &["<stdin>:6:8", "is HasRows` does not match"]);
    let rows = "func.func @f(%x: vector<2x2xi8>) { %y = arith.addi %x, %x : vector<2x2xi8> return }";
    assert_has(&why_not("arith.addi", rows), &["because `arith.addi.rows` (", "was tried first, and applied"]);
    assert_has(
        &why_not("Definition", "func.func private @f(tensor<f32>)"),
        &["because tensor<f32> has no counterpart"],
    );
    assert_has(&why_not("Negate", INPUT), &["its pass met no `arith.negf`"]);
    assert_has(&why_not("IndexSwitch", INPUT), &["it is in none of the passes that ran"]);
    assert_has(&why_not("Negat", INPUT), &["there is no rule `Negat`; did you mean `Negate`?"]);
}

#[test]
fn watching_changes_nothing_and_is_the_same_at_any_thread_count() {
    let input: String = (0..500).map(|i| INPUT.replace("@f", &format!("@f{i}"))).collect();
    let passes = ["opt", "--rules", RULES, "--convert-to-llvm"];
    let run = |threads| {
        patternc(&[&passes[..], &[threads, "--trace", "--stats", "--why-not", "MulByTwo"]].concat(), input.as_bytes())
    };
    let (one, four) = (run("-j1"), run("-j4"));
    assert!(one.errors == four.errors);
    assert!(one.output == patternc(&passes, input.as_bytes()).output);
    assert_has(&one.errors, &["\n      500  MulByTwo (", "\n     1000  arith.subi (", "\n     5000  in all\n"]);
}

#[test]
fn timing_names_the_stages() {
    let report = watch(&["--convert-scf-to-cf", "--timing"], INPUT);
    assert_has(&report, &["ms  read\n", "ms  --convert-scf-to-cf\n", "ms  print\n", "ms  in all\n"]);
}

#[test]
fn a_files_own_pass_runs_when_a_flag_names_one_that_it_only_includes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my.pdl");
    let rules = r#"include "arith-to-llvm.pdl"
        def Mine : Pass<"mine">;
        def Shift : Pat<(arith.muli $x, (const 2)), (arith.shli $x, (const 1))> { let pass = Mine; }"#;
    fs::write(&path, rules).unwrap();
    assert_has(
        &crate::support::opt(&["--rules", path.to_str().unwrap(), "--convert-arith-to-llvm"], INPUT),
        &["llvm.shl"],
    );
}

#[test]
fn an_edit_counts_also_where_only_an_unchanged_copy_includes_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    for (folder, name) in [("", "to-llvm.pdl"), ("core/", "arith-to-llvm.pdl")] {
        fs::copy(format!("patterns/lowerings/{folder}{name}"), path(name)).unwrap();
    }
    fs::write(path("my.pdl"), "include \"to-llvm.pdl\"\n").unwrap();
    fs::write(path("in.mlir"), INPUT).unwrap();
    let (rules, input, target, depfile) = (path("my.pdl"), path("in.mlir"), path("out.mlir"), path("out.d"));
    let lower = || {
        output(&["opt", "--rules", &rules, "--convert-to-llvm", &input, "-o", &target, "--depfile", &depfile]);
        assert_has(&fs::read_to_string(&depfile).unwrap(), &["arith-to-llvm.pdl"]);
        fs::read_to_string(&target).unwrap()
    };
    assert_has(&lower(), &["llvm.sub"]);
    let mine = "def Mine : Pat<(arith.subi $a, $b), (llvm.xor $a, $b)> { let benefit = 100; }\n";
    fs::write(path("arith-to-llvm.pdl"), fs::read_to_string(path("arith-to-llvm.pdl")).unwrap() + mine).unwrap();
    assert!(!lower().contains("llvm.sub"));
}

#[test]
fn examples_need_not_include_all_of_a_pass() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text| fs::write(folder.path().join(name), text).unwrap();
    let check = || patternc(&["check", folder.path().to_str().unwrap()], b"").errors;
    write("pass.pdl", "include \"arith.pdl\"\ndef Small : Conversion<\"small\"> { let illegal = [arith.muli]; }\n");
    write("pass.test.pdl", "include \"pass.pdl\"\n");
    assert_has(&check(), &["has no rule for it", "1 warning"]);
    write("all.pdl", "include \"pass.pdl\"\ndef : Unsupported<arith.muli, \"no\"> { let pass = Small; }\n");
    assert_has(&check(), &["no faults"]);
}
