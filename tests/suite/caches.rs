//! No cache shows in the output: it is the same with all of them off, as they usually are, and eager.

use std::process::Command;

use crate::support::{LOWER, files, outcome_of, read};
use crate::workloads::{fir, kernels, typed};

/// Gives the output.
fn assert_alike(arguments: &[&str], input: &str) -> String {
    let run = |setting| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_patternc"));
        let outcome = outcome_of(command.args(arguments).env("PATTERNC_CACHES", setting), input.as_bytes());
        assert!(matches!(outcome.status, Some(0 | 1)), "{arguments:?} with caches {setting}: {}", outcome.errors);
        outcome.output + &outcome.errors
    };
    let usual = run("on");
    for setting in ["off", "eager"] {
        let other = run(setting);
        let difference = usual.lines().zip(other.lines()).find(|(a, b)| a != b);
        assert!(usual == other, "{arguments:?} differs with caches {setting}, first in {difference:#?}");
    }
    usual
}

/// Every MLIR file under a folder, as the parts of one input.
fn joined(folder: &str) -> String {
    let paths = files(folder).into_iter().filter(|path| path.extension().is_some_and(|it| it == "mlir"));
    paths.map(|path| read(&path)).collect::<Vec<_>>().join("\n// -----\n")
}

#[test]
fn reading_verifying_and_printing() {
    let input = joined("tests/syntax");
    for form in ["--mlir-print-debuginfo", "--mlir-print-op-generic"] {
        assert!(assert_alike(&["opt", "--split-input-file", form], &input).contains("error"));
    }
}

#[test]
fn lowering() {
    let input = joined("tests/run") + "\n// -----\n" + &kernels::generate(kernels::Shape::Kernels, 30, 5);
    assert!(assert_alike(&[&["opt", "--split-input-file"], &LOWER[..]].concat(), &input).contains("llvm.func"));
    assert!(assert_alike(&["opt", "--fir-to-llvm-ir"], &fir::generate(20)).contains("llvm.func"));
}

#[test]
fn simplifying() {
    let algebra = kernels::generate(kernels::Shape::Algebra, 10, 3);
    let input = [joined("tests/run"), joined("tests/cases/canonicalize"), algebra.clone()].join("\n// -----\n");
    assert!(assert_alike(&["opt", "--split-input-file", "--canonicalize", "--cse"], &input).contains("func.func"));
    #[cfg(feature = "saturate")]
    assert!(assert_alike(&["opt", "--saturate=max-nodes=200"], &algebra).contains("func.func"));
}

#[test]
fn migrating() {
    assert!(assert_alike(&["migrate", "-"], &typed::generate(25)).contains("!llvm.ptr"));
    for path in files("tests/migrate").iter().filter(|path| path.extension().is_some_and(|it| it == "mlir")) {
        assert_alike(&["migrate", "-"], &read(path));
    }
}

/// Ops of one signature that the rules must tell apart, by something other than that signature.
#[test]
fn converting_like_an_earlier_op() {
    const RULES: &str = r#"include "to-llvm.pdl"
let pass = ArithToLLVM, benefit = 5 in {
  def Twice    : Pat<(arith.addi $x, $x), (llvm.shl $x, (const 1))>;
  def OfDouble : Pat<(arith.subi (arith.muli $x, _), $y), (llvm.xor $x, $y)>;
  def BySeven  : Rule<(arith.ori $x, $y)> { require $y is (const 7), "no seven"; return (llvm.urem $x, $y); }
  def Early    : Rule<(arith.andi:$op $x, $y)> { require $op.previous == ?, "not first"; return (llvm.srem $x, $y); }
}"#;
    let function = |i: usize| {
        let operand = ["%x", "%y", "%seven", "%product"][i % 4];
        format!(
            "func.func @f{i}(%x: i32, %y: i32) {{\n%first = arith.andi %x, %y : i32\n%second = arith.andi %x, %y : i32\n\
             %seven = arith.constant 7 : i32\n%product = arith.muli %x, %y : i32\n%sum = arith.addi %x, {operand} : i32\n\
             %less = arith.subi {operand}, %sum : i32\n%or = arith.ori %less, {operand} : i32\n\
             %m = memref.alloc() : memref<4xf32>\n%n = memref.alloc() : memref<4xf32>\nreturn\n}}\n"
        )
    };
    let functions: String = (0..400).map(function).collect();
    let (input, folder) = (format!("{functions}module @inner {{\n{functions}}}"), tempfile::tempdir().unwrap());
    let rules = folder.path().join("rules.pdl");
    std::fs::write(&rules, RULES).unwrap();
    let output = assert_alike(&[&["opt", "--rules", rules.to_str().unwrap()], &LOWER[..]].concat(), &input);
    let counts =
        ["llvm.shl", "llvm.xor", "llvm.urem", "llvm.srem", "llvm.func @malloc"].map(|op| output.matches(op).count());
    assert_eq!(counts, [200, 200, 200, 800, 2]);
}

/// The rule sees two things that no shape tells: its function, and which constant an operand is.
#[test]
fn converting_by_the_function_and_by_constants() {
    const RULES: &str = r#"include "to-llvm.pdl"
let pass = ArithToLLVM, benefit = 5 in {
  def Marked : Rule<(arith.addi $x, $y)> {
    require entry(enclosing_function().attributes, "marked") != ?, "not marked";
    return (llvm.xor $x, $y);
  }
  def ByThree : Pat<(arith.muli $x, (const 3)), (llvm.srem $x, $x)>;
}"#;
    let function = |i: usize| {
        let (mark, number) = (if i.is_multiple_of(3) { "attributes {marked}" } else { "" }, 2 + i % 2);
        let ops = |n| format!("%sum{n} = arith.addi %x, %y : i32\n%product{n} = arith.muli %x, %c : i32\n");
        let ops: String = (0..3).map(ops).collect();
        format!("func.func @f{i}(%x: i32, %y: i32) {mark} {{\n%c = arith.constant {number} : i32\n{ops}return\n}}\n")
    };
    let (input, folder) = ((0..600).map(function).collect::<String>(), tempfile::tempdir().unwrap());
    let rules = folder.path().join("rules.pdl");
    std::fs::write(&rules, RULES).unwrap();
    let output = assert_alike(&[&["opt", "--rules", rules.to_str().unwrap()], &LOWER[..]].concat(), &input);
    let counts = ["llvm.xor", "llvm.add", "llvm.srem", "llvm.mul"].map(|op| output.matches(op).count());
    assert_eq!(counts, [600, 1200, 900, 900]);
}

/// A switch that passes one of several results by default has no custom form, though it has the shape of one that does.
#[test]
fn printing_by_more_than_the_shape() {
    let switch = |value| {
        format!(
            "\"cf.switch\"(%a, {value})[^next] \
             <{{case_operand_segments = array<i32>, operandSegmentSizes = array<i32: 1, 1, 0>}}> : (i32, i32) -> ()"
        )
    };
    let function = |(i, value)| {
        let start = format!("func.func @f{i}(%a: i32) {{\n%two:2 = \"x.two\"() : () -> (i32, i32)");
        format!("{start}\n{}\n^next(%x: i32):\nreturn\n}}\n", switch(value))
    };
    let input: String = ["%two#1", "%a", "%two#0", "%a", "%a"].into_iter().enumerate().map(function).collect();
    assert_eq!(assert_alike(&["opt"], &input).matches("\"cf.switch\"").count(), 2);
}

#[test]
fn verifying_an_op_like_a_valid_one() {
    let branch =
        "func.func @f(%a: i32) {\ncf.br ^b(%a : i32)\n^b(%x: i32):\ncf.br ^c(%x : i32)\n^c(%y: i64):\nreturn\n}";
    assert!(assert_alike(&["opt"], branch).contains("passes (i32) to successor #0, which takes (i64)"));

    // The sum has passed the verifier once, and is then given an operand of another type.
    const RULES: &str = r#"include "arith.pdl"
def Widen : Rule<(arith.addi:$op (arith.trunci $wide), _)> { set_operand($op, 0, $wide); keep(); }"#;
    let folder = tempfile::tempdir().unwrap();
    let rules = folder.path().join("rules.pdl");
    std::fs::write(&rules, RULES).unwrap();
    let input = "func.func @f(%a: i64, %b: i32) -> i32 {\n%kept = arith.addi %b, %b : i32\n\
                 %cut = arith.trunci %a : i64 to i32\n%sum = arith.addi %cut, %kept : i32\nreturn %sum : i32\n}";
    assert!(assert_alike(&["opt", "--rules", rules.to_str().unwrap()], input).contains("the input is valid"));
}
