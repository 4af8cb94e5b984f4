// Copies with gaps: the 2x2 corner 4, 5, 7, 8 of a 3x3 table goes to a packed buffer, then over the opposite corner.
// PASSES: --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// PASSES: --expand-strided-metadata --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// RESULT: 40502070805060708

!source = memref<2x2xi32, strided<[3, 1], offset: 4>>
!target = memref<2x2xi32, strided<[3, 1]>>

memref.global "private" @iota : memref<3x3xi32> = dense<[[0, 1, 2], [3, 4, 5], [6, 7, 8]]>

// Appends every element, last index fastest.
func.func @read(%m: memref<3x3xi32>, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : memref<3x3xi32>
  %size1 = memref.dim %m, %c1 : memref<3x3xi32>
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %after1 = scf.for %j = %c0 to %size1 step %c1 iter_args(%before1 = %before0) -> i64 {
      %element = memref.load %m[%i, %j] : memref<3x3xi32>
      %element_i64 = arith.extsi %element : i32 to i64
      %next = func.call @append(%before1, %element_i64) : (i64, i64) -> i64
      scf.yield %next : i64
    }
    scf.yield %after1 : i64
  }
  return %after0 : i64
}

func.func @main() -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %m = memref.get_global @iota : memref<3x3xi32>
  %packed = memref.alloca() : memref<2x2xi32>
  %source = memref.subview %m[1, 1] [2, 2] [1, 1] : memref<3x3xi32> to !source
  %target = memref.subview %m[0, 0] [2, 2] [1, 1] : memref<3x3xi32> to !target
  memref.copy %source, %packed : !source to memref<2x2xi32>
  memref.copy %packed, %target : memref<2x2xi32> to !target
  %digits0 = func.call @read(%m, %c0_i64) : (memref<3x3xi32>, i64) -> i64
  return %digits0 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
