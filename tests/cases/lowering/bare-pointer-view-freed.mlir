// An aligned buffer is also found behind a view and a branch, in either order of the passes.
// RUN: opt --convert-to-llvm=use-bare-ptr-memref-call-conv %s
// CHECK: llvm.call @aligned_alloc(
// RUN: opt --finalize-memref-to-llvm --convert-func-to-llvm=use-bare-ptr-memref-call-conv --split-input-file %s
// STATUS: 1
// ERROR: could not be freed
// ERROR: could not be freed
// RUN: opt --convert-func-to-llvm=use-bare-ptr-memref-call-conv --split-input-file %s
// STATUS: 1
// ERROR: could not be freed
// ERROR: could not be freed
func.func @view() -> memref<4xi64> {
  %m = memref.alloc() {alignment = 4096} : memref<2x2xi64>
  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x2xi64> into memref<4xi64>
  return %flat : memref<4xi64>
}

// -----

func.func @branch() -> memref<4xi64> {
  %m = memref.alloc() {alignment = 4096} : memref<4xi64>
  cf.br ^exit(%m : memref<4xi64>)
^exit(%chosen: memref<4xi64>):
  return %chosen : memref<4xi64>
}
