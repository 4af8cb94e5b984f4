// An unranked cast between spaces keeps the offset, sizes and strides: rows 1 and 2, columns 0 and 2 of a 3x4 table.
// mlir-opt 22 puts the descriptor in a stack slot that is aligned to one byte only.
// RESULT: 4060810

!view = memref<2x2xi32, strided<[4, 2], offset: 4>>
!moved = memref<?x?xi32, strided<[?, ?], offset: ?>, 1>

memref.global "private" @iota : memref<12xi32> = dense<[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]>

// Appends every element, last index fastest.
func.func @read(%m: !moved, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : !moved
  %size1 = memref.dim %m, %c1 : !moved
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %after1 = scf.for %j = %c0 to %size1 step %c1 iter_args(%before1 = %before0) -> i64 {
      %element = memref.load %m[%i, %j] : !moved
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
  %m = memref.get_global @iota : memref<12xi32>
  %view = memref.reinterpret_cast %m to offset: [4], sizes: [2, 2], strides: [4, 2] : memref<12xi32> to !view
  %erased = memref.cast %view : !view to memref<*xi32>
  %elsewhere = memref.memory_space_cast %erased : memref<*xi32> to memref<*xi32, 1>
  %moved = memref.cast %elsewhere : memref<*xi32, 1> to !moved
  %digits0 = func.call @read(%moved, %c0_i64) : (!moved, i64) -> i64
  return %digits0 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
