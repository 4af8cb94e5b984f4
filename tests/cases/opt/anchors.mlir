// A nested pass runs only in the ops that its anchors lead to.
// RUN: opt %s -p 'builtin.module(func.func(convert-arith-to-llvm))'
// CHECK: @host
// CHECK-NEXT: llvm.add
// CHECK: @inner
// CHECK-NEXT: arith.addi
// CHECK: @device
// CHECK-NEXT: arith.addi
// RUN: opt %s -p 'builtin.module(builtin.module(func.func(cse)), gpu.module(any(canonicalize)))'
// CHECK: @host
// CHECK-NEXT: arith.addi
// CHECK-NEXT: arith.addi
// CHECK: @inner
// CHECK-NEXT: arith.addi
// CHECK-NEXT: return
// CHECK: @device
// CHECK-NEXT: gpu.return
// RUN: opt %s -p 'builtin.module(scf.for(cse))'
// STATUS: 2
// ERROR: cannot be nested in `scf.for`
// RUN: opt %s -p 'builtin.module(cse, func.func(affine-loop-tile{tile-size=4}), canonicalize)'
// STATUS: 2
// ERROR: `--affine-loop-tile` is a pass of mlir-opt that patternc does not have
// ERROR: patternc opt --cse {{.*}}anchors.mlir | mlir-opt --pass-pipeline='builtin.module(func.func(affine-loop-tile{tile-size=4}))' | patternc opt --canonicalize
func.func @host(%x: i32) -> (i32, i32) {
  %a = arith.addi %x, %x : i32
  %b = arith.addi %x, %x : i32
  return %a, %b : i32, i32
}
module {
  func.func @inner(%x: i32) -> (i32, i32) {
    %a = arith.addi %x, %x : i32
    %b = arith.addi %x, %x : i32
    return %a, %b : i32, i32
  }
}
gpu.module @m {
  gpu.func @device(%x: i32) {
    %a = arith.addi %x, %x : i32
    gpu.return
  }
}
