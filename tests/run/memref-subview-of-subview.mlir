// Offsets add and strides multiply: 1, 3, ..., 19, then every third from its second (3, 9, 15), then that reversed.
// mlir-opt 22 marks the address `nuw`, which makes it poison when the stride is negative.
// PASSES: --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// PASSES: --expand-strided-metadata --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// RESULT: 30915150903

!odd = memref<10xi32, strided<[2], offset: 1>>
!any = memref<?xi32, strided<[?], offset: ?>>

memref.global "private" @iota : memref<20xi32> = dense<
  [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19]
>

// Appends every element, last index fastest.
func.func @read(%m: !any, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : !any
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %element = memref.load %m[%i] : !any
    %element_i64 = arith.extsi %element : i32 to i64
    %next = func.call @append(%before0, %element_i64) : (i64, i64) -> i64
    scf.yield %next : i64
  }
  return %after0 : i64
}

func.func @main() -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %m = memref.get_global @iota : memref<20xi32>
  %odd = memref.subview %m[1] [10] [2] : memref<20xi32> to !odd
  %sparse = memref.subview %odd[%c1] [%c3] [%c3] : !odd to !any
  %reversed = memref.subview %sparse[2] [%c3] [-1] : !any to !any
  %digits0 = func.call @read(%sparse, %c0_i64) : (!any, i64) -> i64
  %digits1 = func.call @read(%reversed, %digits0) : (!any, i64) -> i64
  return %digits1 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
