// An error arrives at its op, and the module stays as it was.
// RUN: not mlir-opt %plugin %s --mlir-print-ir-after-failure -p 'builtin.module(patternc{passes=convert-to-llvm})' 2>&1 \
// RUN:   | FileCheck %s
// RUN: not mlir-opt %plugin %s -p 'builtin.module(patternc{rules=fails.mlir})' 2>&1 | FileCheck %s --check-prefix=RULES
// RUN: not mlir-opt %plugin %s -p 'builtin.module(patternc{passes=convert-to-lvm})' 2>&1 | FileCheck %s --check-prefix=FLAG

// RULES: fails.mlir:{{[0-9]+}}:1: error: expected
// FLAG: error: there is no pass
// FLAG: note: help: did you mean `--convert-to-llvm`?

func.func @f(%a: i32) -> i32 {
  %sum = arith.addi %a, %a : i32
  // CHECK: fails.mlir:[[@LINE+1]]:10: error: {{.*}}arith.constant
  %bad = arith.constant dense<1> : tensor<4xi32>
  return %sum : i32
}
// CHECK: IR Dump After {{.*}} Failed
// CHECK: func.func @f
// CHECK-NEXT: arith.addi
