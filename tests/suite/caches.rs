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
