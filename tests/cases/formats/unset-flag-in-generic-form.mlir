// MLIR's generic form gives this flag as `false` when it is not set.
// RUN: opt %s
// CHECK: affine.linearize_index [%arg0, %arg0] by (4, 10)
// CHECK: affine.linearize_index disjoint [%arg0, %arg0] by (4, 10)

// RUN: opt %s | opt --mlir-print-op-generic
// CHECK: disjoint = false
// CHECK: disjoint = unit
func.func @f(%i: index) {
  %0 = "affine.linearize_index"(%i, %i) <{disjoint = false, operandSegmentSizes = array<i32: 2, 0>, static_basis = array<i64: 4, 10>}> : (index, index) -> index
  %1 = "affine.linearize_index"(%i, %i) <{disjoint, operandSegmentSizes = array<i32: 2, 0>, static_basis = array<i64: 4, 10>}> : (index, index) -> index
  return
}
