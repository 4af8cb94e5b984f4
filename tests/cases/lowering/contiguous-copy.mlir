// A copy between memrefs whose elements lie one after another needs no run-time library.
// RUN: opt --convert-to-llvm %s
// CHECK: llvm.intr.memcpy
// CHECK: llvm.intr.memcpy
// CHECK-NOT: memrefCopy
func.func @f(%a: memref<?x4xf32, strided<[4, 1], offset: ?>>, %b: memref<?x?xf32>, %c: memref<1x4xf32, strided<[?, 1]>>) {
  memref.copy %a, %b : memref<?x4xf32, strided<[4, 1], offset: ?>> to memref<?x?xf32>
  memref.copy %b, %c : memref<?x?xf32> to memref<1x4xf32, strided<[?, 1]>>
  return
}
