// The pass runs on inner modules, side by side, and leaves what is outside them.
// RUN: mlir-opt %plugin %s -p 'builtin.module(builtin.module(patternc{passes=convert-to-llvm}))' | FileCheck %s

// CHECK: func.func private @outside
// CHECK: module @a attributes {acme.table = dense_resource<table> : tensor<1xi8>}
// CHECK-NEXT: llvm.func @f
// CHECK: module @b
// CHECK-NEXT: llvm.func @g
func.func private @outside()
module @a attributes {acme.table = dense_resource<table> : tensor<1xi8>} { func.func private @f() }
module @b { func.func private @g() }

{-# dialect_resources: { builtin: { table: "0x0100000007" } } #-}
