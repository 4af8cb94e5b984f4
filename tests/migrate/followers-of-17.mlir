// RUN: mlir-opt %s | FileCheck %s
// RUN: mlir-opt %s -convert-scf-to-cf -convert-func-to-llvm \
// RUN: | mlir-cpu-runner -entry-point-result=void -shared-libs=%mlir_runner_utils | FileCheck %s --check-prefix=PRINTS
// RUN: mlir-opt %s -convert-to-llvm | FileCheck %s --check-prefix=MADE
// RUN: mlir-translate %s -mlir-to-llvmir | FileCheck %s --check-prefix=IR

// PRINTS: xor i8* vector.splat
// MADE: llvm.func @printf(!llvm.ptr<i8>, ...) -> i32
// MADE: llvm.call @printf(%{{.*}}) : (!llvm.ptr<i8>) -> i32
// IR: call void @llvm.memset.p1i8.i64(i8 addrspace(1)* %{{.*}}, i8 0
// IR: call void @llvm.dbg.value(metadata i64 %0, metadata ![[VARIABLE:.*]], metadata !DIExpression()), !dbg ![[PLACE:.*]]
// IR: bitcast i8* %1 to float*

// CHECK: llvm.func @printCString(!llvm.ptr<i8>)
llvm.func @printCString(!llvm.ptr<i8>)

// CHECK-LABEL: func @loop
// CHECK: scf.parallel
// CHECK-SAME: step (%{{.*}}) {
// CHECK: scf.yield
// CHECK: }
func.func @loop(%n: index, %x: f32) {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    scf.yield
  }
  return
}
