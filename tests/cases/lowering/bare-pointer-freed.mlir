// A buffer that travels as one pointer is allocated so that `free` takes that pointer.
// RUN: opt --convert-to-llvm=use-bare-ptr-memref-call-conv %s
// CHECK: llvm.call @aligned_alloc(
// CHECK-NOT: @malloc
// RUN: opt --finalize-memref-to-llvm=use-aligned-alloc --convert-func-to-llvm=use-bare-ptr-memref-call-conv %s
// CHECK: llvm.call @aligned_alloc(
// RUN: opt --finalize-memref-to-llvm --convert-func-to-llvm=use-bare-ptr-memref-call-conv %s
// STATUS: 1
// ERROR: could not be freed
// RUN: opt --convert-func-to-llvm=use-bare-ptr-memref-call-conv --finalize-memref-to-llvm %s
// STATUS: 1
// ERROR: could not be freed
func.func @make() -> memref<4xi64> {
  %m = memref.alloc() {alignment = 4096} : memref<4xi64>
  return %m : memref<4xi64>
}
