// Passes are spelled as mlir-opt spells them.
// RUN: opt -convert-arith-to-llvm %s
// CHECK: llvm.add {{.*}} : i64
// RUN: opt %s --convert-arith-to-llvm=index-bitwidth=32
// CHECK: llvm.add {{.*}} : i32
// RUN: opt %s '--pass-pipeline=builtin.module(func.func(convert-arith-to-llvm{index-bitwidth=16}), convert-func-to-llvm{index-bitwidth=16}, reconcile-unrealized-casts)'
// CHECK: llvm.func @twice(%arg0: i16) -> i16
// CHECK-NEXT: llvm.add %arg0, %arg0 : i16
// RUN: opt %s -mlir-print-op-generic -allow-unregistered-dialect -mlir-disable-threading
// CHECK: "arith.addi"
// RUN: opt %s '--convert-to-llvm=filter-dialects=arith,cf allow-pattern-rollback=0'
// CHECK: func.func @twice
// CHECK: llvm.add
// RUN: opt %s --convert-to-llvm=filter-dialects=scf
// STATUS: 2
// ERROR: names `scf`, which is no dialect that the pass lowers
// RUN: opt --convert-arith-to-lvm %s
// STATUS: 2
// ERROR: there is no pass `--convert-arith-to-lvm`
// ERROR: did you mean `--convert-arith-to-llvm`?
// RUN: opt --convert-to-llvm=index-bitwith=32 %s
// STATUS: 2
// ERROR: has no option `index-bitwith`; did you mean `index-bitwidth`?
// RUN: opt --convert-to-llvm=index-bitwidth=wide %s
// STATUS: 2
// ERROR: is a number, not `wide`
// RUN: opt --convert-to-llvm=index-bitwidth=-3 %s
// STATUS: 2
// ERROR: is at least 0, not `-3`
// RUN: opt --convert-to-llvm=index-bitwidth=99999999 %s
// STATUS: 2
// ERROR: is at most 16777215, not `99999999`
// RUN: opt --convert-complex-to-standard=complex-range=full --convert-complex-to-llvm %s
// STATUS: 2
// ERROR: is `improved`, `basic` or `none`, not `full`
// RUN: opt --one-shot-bufferize=function-boundary-type-conversion=packed %s
// STATUS: 2
// ERROR: or `identity-layout-map`, not `packed`
// RUN: opt %S/no-such-file.mlir
// STATUS: 1
// ERROR: cannot read {{.*}}no-such-file.mlir
func.func @twice(%x: index) -> index {
  %sum = arith.addi %x, %x : index
  return %sum : index
}
