// Rows 1 and 3, columns 2 and 5 of a 4x6 table are positions 8, 11, 20, 23, with static operands and then dynamic ones.
// PASSES: --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// PASSES: --expand-strided-metadata --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// RESULT: 811202308112023

!static = memref<2x2xi32, strided<[12, 3], offset: 8>>
!dynamic = memref<?x?xi32, strided<[?, ?], offset: ?>>

memref.global "private" @iota : memref<4x6xi32> = dense<
  [[0, 1, 2, 3, 4, 5], [6, 7, 8, 9, 10, 11], [12, 13, 14, 15, 16, 17], [18, 19, 20, 21, 22, 23]]
>

// Appends every element, last index fastest.
func.func @read_static(%m: !static, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : !static
  %size1 = memref.dim %m, %c1 : !static
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %after1 = scf.for %j = %c0 to %size1 step %c1 iter_args(%before1 = %before0) -> i64 {
      %element = memref.load %m[%i, %j] : !static
      %element_i64 = arith.extsi %element : i32 to i64
      %next = func.call @append(%before1, %element_i64) : (i64, i64) -> i64
      scf.yield %next : i64
    }
    scf.yield %after1 : i64
  }
  return %after0 : i64
}

// Appends every element, last index fastest.
func.func @read_dynamic(%m: !dynamic, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : !dynamic
  %size1 = memref.dim %m, %c1 : !dynamic
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %after1 = scf.for %j = %c0 to %size1 step %c1 iter_args(%before1 = %before0) -> i64 {
      %element = memref.load %m[%i, %j] : !dynamic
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
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %m = memref.get_global @iota : memref<4x6xi32>
  %static = memref.subview %m[1, 2] [2, 2] [2, 3] : memref<4x6xi32> to !static
  %dynamic = memref.subview %m[%c1, %c2] [%c2, %c2] [%c2, %c3] : memref<4x6xi32> to !dynamic
  %digits0 = func.call @read_static(%static, %c0_i64) : (!static, i64) -> i64
  %digits1 = func.call @read_dynamic(%dynamic, %digits0) : (!dynamic, i64) -> i64
  return %digits1 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
