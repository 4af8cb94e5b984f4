// RUN: opt --convert-to-llvm=use-bare-ptr-memref-call-conv %s
// CHECK: llvm.func @pass_on(%arg0: !llvm.ptr) -> !llvm.ptr
// CHECK: llvm.call @pass_on({{.*}}) : (!llvm.ptr) -> !llvm.ptr
func.func @pass_on(%m: memref<2x3xf32>) -> memref<2x3xf32> {
  %r = call @pass_on(%m) : (memref<2x3xf32>) -> memref<2x3xf32>
  return %r : memref<2x3xf32>
}
