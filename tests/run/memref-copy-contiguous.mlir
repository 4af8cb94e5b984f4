// A copy from a static to a dynamic shape is a snapshot: positions 0 to 5, though the source changes afterwards.
// RESULT: 102030405

memref.global "private" @iota : memref<2x3xi64> = dense<[[0, 1, 2], [3, 4, 5]]>

// Appends every element, last index fastest.
func.func @read(%m: memref<?x?xi64>, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : memref<?x?xi64>
  %size1 = memref.dim %m, %c1 : memref<?x?xi64>
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %after1 = scf.for %j = %c0 to %size1 step %c1 iter_args(%before1 = %before0) -> i64 {
      %element = memref.load %m[%i, %j] : memref<?x?xi64>
      %next = func.call @append(%before1, %element) : (i64, i64) -> i64
      scf.yield %next : i64
    }
    scf.yield %after1 : i64
  }
  return %after0 : i64
}

func.func @main() -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c99_i64 = arith.constant 99 : i64
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %source = memref.get_global @iota : memref<2x3xi64>
  %target = memref.alloc(%c2, %c3) : memref<?x?xi64>
  memref.copy %source, %target : memref<2x3xi64> to memref<?x?xi64>
  memref.store %c99_i64, %source[%c1, %c2] : memref<2x3xi64>
  %digits0 = func.call @read(%target, %c0_i64) : (memref<?x?xi64>, i64) -> i64
  memref.dealloc %target : memref<?x?xi64>
  return %digits0 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
