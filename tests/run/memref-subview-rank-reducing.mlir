// From a 2x3x4 table: the line [1, :, 2] is 14, 18, 22, and the single element [1, 2, 3] is 23.
// PASSES: --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// PASSES: --expand-strided-metadata --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// RESULT: 14182223

!line = memref<?xi32, strided<[4], offset: ?>>
!point = memref<i32, strided<[], offset: 23>>

memref.global "private" @iota : memref<2x3x4xi32> = dense<
  [[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]], [[12, 13, 14, 15], [16, 17, 18, 19], [20, 21, 22, 23]]]
>

// Appends every element, last index fastest.
func.func @read(%m: !line, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : !line
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %element = memref.load %m[%i] : !line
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
  %m = memref.get_global @iota : memref<2x3x4xi32>
  %line = memref.subview %m[%c1, 0, 2] [1, %c3, 1] [1, 1, 1] : memref<2x3x4xi32> to !line
  %point = memref.subview %m[1, 2, 3] [1, 1, 1] [1, 1, 1] : memref<2x3x4xi32> to !point
  %digits0 = func.call @read(%line, %c0_i64) : (!line, i64) -> i64
  %value = memref.load %point[] : !point
  %value_i64 = arith.extsi %value : i32 to i64
  %digits1 = func.call @append(%digits0, %value_i64) : (i64, i64) -> i64
  return %digits1 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
