//! A large module is taken through all stages one unit at a time, on a guess of what its symbols will be. Whether the guess
//! holds or not, the result is that of the whole module.

use std::process::Command;

use crate::support::{LOWER, Outcome, outcome_of};
use crate::workloads::kernels;

/// Gives what both ways gave. With eager caches every function is a unit, and no module is too small.
fn both_ways(flags: &[&str], input: &str) -> Outcome {
    let [whole, streamed] = ["no-stream", "eager"].map(|setting| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_patternc"));
        outcome_of(command.arg("opt").args(flags).env("PATTERNC_CACHES", setting), input.as_bytes())
    });
    assert_eq!((whole.status, &whole.errors, &whole.output), (streamed.status, &streamed.errors, &streamed.output));
    streamed
}

const CALLER: &str = "func.func @caller(%m: memref<4xf32>) -> f32 {
  %r = func.call @callee(%m) : (memref<4xf32>) -> f32
  return %r : f32
}\n";

const CALLEE: &str = "func.func @callee(%m: memref<4xf32>) -> f32 {
  %i = arith.constant 1 : index
  %r = memref.load %m[%i] : memref<4xf32>
  return %r : f32
}\n";

#[test]
fn a_callee_changes_before_or_after_its_caller() {
    let piecemeal =
        ["--convert-arith-to-llvm", "--canonicalize", "--convert-func-to-llvm", "--finalize-memref-to-llvm"];
    for input in [CALLER.to_owned() + CALLEE, CALLEE.to_owned() + CALLER] {
        for flags in [&LOWER[..], &piecemeal] {
            assert!(both_ways(flags, &input).output.contains("llvm.call @callee("));
        }
    }
}

#[test]
fn units_add_the_same_declaration_and_fresh_names() {
    let function = |i| {
        format!(
            "func.func @f{i}(%ok: i1) {{\n  %m = memref.alloc() : memref<4xf32>\n  cf.assert %ok, \"message {i}\"\n  return\n}}\n"
        )
    };
    let output = both_ways(&LOWER, &(0..5).map(function).collect::<String>()).output;
    assert_eq!(output.matches("llvm.func @malloc(").count(), 1);
    assert_eq!(output.matches("llvm.mlir.global").count(), 5);
}

#[test]
fn a_declaration_that_rules_need_is_in_a_later_unit() {
    let user = "func.func @f() {\n  %m = memref.alloc() : memref<4xf32>\n  return\n}\n";
    let output = both_ways(&LOWER, &format!("{user}{CALLEE}llvm.func @malloc(i64) -> !llvm.ptr\n")).output;
    assert_eq!(output.matches("llvm.func @malloc(").count(), 1);
}

#[test]
fn nested_modules_keep_their_own_symbols_and_only_used_aliases_stay() {
    let input = format!(
        "#gone = affine_map<(d0) -> (d0 + 1)>\n#kept = affine_map<(d0) -> (d0 + 2)>\nmodule @a {{\n{CALLER}{CALLEE}}}\n\
         module @b {{\n{CALLEE}func.func @f(%i: index) -> index attributes {{test.map = #kept}} {{\n  \
         %j = affine.apply #gone(%i)\n  return %j : index\n}}\n}}\n"
    );
    let output = both_ways(&["--lower-affine", "--convert-to-llvm"], &input).output;
    assert!(output.contains("#kept = ") && !output.contains("#gone"), "{output}");
}

#[test]
fn a_fault_in_the_last_unit_leaves_no_output() {
    let kernels = kernels::generate(kernels::Shape::Kernels, 5, 1);
    let faults = [
        "func.func @last() {\n  arith.addi\n}\n",
        "func.func @last() -> i32 {\n  return\n}\n",
        "func.func @last() {\n  func.call @nowhere() : () -> ()\n  return\n}\n",
        "func.func @last(%t: tensor<4xi32>) {\n  %u = arith.addi %t, %t : tensor<4xi32>\n  return\n}\n",
    ];
    for fault in faults {
        let outcome = both_ways(&LOWER, &format!("{CALLER}{kernels}{CALLEE}{fault}"));
        assert_eq!((outcome.status, outcome.output.as_str()), (Some(1), ""), "{fault}");
    }
}
