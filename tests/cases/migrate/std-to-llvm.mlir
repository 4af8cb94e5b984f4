// RUN: opt -convert-std-to-llvm %s
// CHECK: llvm.func @element(
// CHECK: llvm.call @malloc
// CHECK: llvm.load {{.*}} -> f32
// CHECK: llvm.call @free

// RUN: opt -convert-std-to-llvm -convert-std-to-llvm-use-alloca=1 %s
// CHECK: llvm.alloca {{.*}} x f32
// CHECK-NOT: llvm.call

func @element(%n: index, %i: index) -> (f32, index) {
  %m = alloc(%n) : memref<?xf32>
  %x = load %m[%i] : memref<?xf32>
  %size = dim %m, 0 : memref<?xf32>
  dealloc %m : memref<?xf32>
  return %x, %size : f32, index
}
