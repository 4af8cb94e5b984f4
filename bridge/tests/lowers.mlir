// A rule file and a lowering run between MLIR's own passes. Locations, attributes and resources survive.
// RUN: mlir-opt %plugin %s --mlir-print-debuginfo --mlir-print-local-scope --mlir-elide-elementsattrs-if-larger=100 \
// RUN:   -p 'builtin.module(canonicalize,patternc{rules=double.pdl passes=convert-to-llvm{index-bitwidth=32}},cse)' \
// RUN:   | FileCheck %s
// RUN: mlir-opt %plugin %s --mlir-elide-resource-strings-if-larger=4 --emit-bytecode -p 'builtin.module(patternc,patternc)' \
// RUN:   | mlir-opt | FileCheck %s --check-prefix=RESOURCE

// CHECK: module @outer attributes {acme.weights = dense_resource<weights> : tensor<2xi32>}
// CHECK: llvm.func @double(%[[X:.*]]: i32 loc("model.py":1:2))
// CHECK: llvm.shl %[[X]], %{{.*}} : i32 loc("model.py":3:4)
module @outer attributes {acme.weights = dense_resource<weights> : tensor<2xi32>} {
  func.func @double(%x: index loc("model.py":1:2)) -> index {
    %two = arith.constant 2 : index
    %product = arith.muli %x, %two : index loc("model.py":3:4)
    return %product : index
  }
}

// RESOURCE: dense_resource<weights>
// RESOURCE: weights: "0x040000000100000002000000"
// RESOURCE-NOT: weights_
{-# dialect_resources: { builtin: { weights: "0x040000000100000002000000" } } #-}
