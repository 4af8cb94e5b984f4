// Stores 10 * i + j at [i, j] of a 2x3 buffer, and reads back 0, 1, 2, 10, 11, 12.
// RESULT: 102101112

// Appends every element, last index fastest.
func.func @read(%m: memref<2x3xindex>, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : memref<2x3xindex>
  %size1 = memref.dim %m, %c1 : memref<2x3xindex>
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %after1 = scf.for %j = %c0 to %size1 step %c1 iter_args(%before1 = %before0) -> i64 {
      %element = memref.load %m[%i, %j] : memref<2x3xindex>
      %element_i64 = arith.index_cast %element : index to i64
      %next = func.call @append(%before1, %element_i64) : (i64, i64) -> i64
      scf.yield %next : i64
    }
    scf.yield %after1 : i64
  }
  return %after0 : i64
}

func.func @main() -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c10 = arith.constant 10 : index
  %m = memref.alloc() : memref<2x3xindex>
  scf.for %j = %c0 to %c3 step %c1 {
    scf.for %i = %c0 to %c2 step %c1 {
      %tens = arith.muli %i, %c10 : index
      %value = arith.addi %tens, %j : index
      memref.store %value, %m[%i, %j] : memref<2x3xindex>
    }
  }
  %digits0 = func.call @read(%m, %c0_i64) : (memref<2x3xindex>, i64) -> i64
  memref.dealloc %m : memref<2x3xindex>
  return %digits0 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
