// DEFINE: %{lower} = -convert-scf-to-cf -convert-memref-to-llvm='use-opaque-pointers=1 index-bitwidth=64'
// RUN: mlir-opt %s %{lower} \
// RUN:   -convert-func-to-llvm -reconcile-unrealized-casts \
// RUN: | mlir-cpu-runner -e main -entry-point-result=i32 | FileCheck %s --check-prefixes=PRINTED,\
// RUN: ALSO
// RUN: mlir-opt %s -pass-pipeline="builtin.module(convert-memref-to-llvm,convert-func-to-llvm)" | FileCheck %s
// RUN: mlir-opt %s -convert-memref-to-llvm -convert-func-to-llvm -reconcile-unrealized-casts \
// RUN: | mlir-translate -mlir-to-llvmir -opaque-pointers=0 | FileCheck %s --check-prefix=IR
// RUN: mlir-opt %s -convert-openacc-to-llvm

// PRINTED: 6
// ALSO-NOT: !llvm.ptr<i8>
// CHECK: llvm.load %{{.*}} : !llvm.ptr<i32>
// IR: store i32 6, i32* %{{.*}}
// IR-NOT: i8*
// IR: %{{.*}} = load i32, i32* %{{.*}}
func.func @main() -> i32 {
  %m = memref.alloca() : memref<i32>
  %six = arith.constant 6 : i32
  memref.store %six, %m[] : memref<i32>
  %r = memref.load %m[] : memref<i32>
  return %r : i32
}
