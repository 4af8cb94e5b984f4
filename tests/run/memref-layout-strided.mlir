// Offset 3 and strides [8, 2] over a table of positions give 3, 5, 11, 13, known statically and then not.
// RESULT: 305111303051113

!static = memref<2x2xi32, strided<[8, 2], offset: 3>>
!dynamic = memref<?x?xi32, strided<[?, ?], offset: ?>>

memref.global "private" @iota : memref<16xi32> = dense<[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]>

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
  %m = memref.get_global @iota : memref<16xi32>
  %static = memref.reinterpret_cast %m to offset: [3], sizes: [2, 2], strides: [8, 2] : memref<16xi32> to !static
  %dynamic = memref.cast %static : !static to !dynamic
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
