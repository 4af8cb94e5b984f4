// The body turns position 5 into 5 * 5 + 3 = 28, and its neighbours stay as they were.
// RESULT: 102030428

memref.global "private" @iota : memref<2x3xi32> = dense<[[0, 1, 2], [3, 4, 5]]>

// Appends every element, last index fastest.
func.func @read(%m: memref<2x3xi32>, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : memref<2x3xi32>
  %size1 = memref.dim %m, %c1 : memref<2x3xi32>
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %after1 = scf.for %j = %c0 to %size1 step %c1 iter_args(%before1 = %before0) -> i64 {
      %element = memref.load %m[%i, %j] : memref<2x3xi32>
      %element_i64 = arith.extsi %element : i32 to i64
      %next = func.call @append(%before1, %element_i64) : (i64, i64) -> i64
      scf.yield %next : i64
    }
    scf.yield %after1 : i64
  }
  return %after0 : i64
}

func.func @main() -> i64 {
  %c3_i32 = arith.constant 3 : i32
  %c0_i64 = arith.constant 0 : i64
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.get_global @iota : memref<2x3xi32>
  %result = memref.generic_atomic_rmw %m[%c1, %c2] : memref<2x3xi32> {
    ^bb0(%current: i32):
      %square = arith.muli %current, %current : i32
      %new = arith.addi %square, %c3_i32 : i32
      memref.atomic_yield %new : i32
  }
  %digits0 = func.call @read(%m, %c0_i64) : (memref<2x3xi32>, i64) -> i64
  return %digits0 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
