// A parallel loop clears a 2x3 buffer, a forall stores i + j in it, and one with a step puts 9 in two corners.
// RESULT: 102090209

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
  %c9 = arith.constant 9 : index
  %m = memref.alloca() : memref<2x3xindex>
  scf.parallel (%i, %j) = (%c0, %c0) to (%c2, %c3) step (%c1, %c1) {
    memref.store %c0, %m[%i, %j] : memref<2x3xindex>
  }
  scf.forall (%i, %j) in (2, %c3) {
    %sum = arith.addi %i, %j : index
    memref.store %sum, %m[%i, %j] : memref<2x3xindex>
  }
  scf.forall (%i, %j) = (%c1, 0) to (2, 3) step (1, 2) {
    memref.store %c9, %m[%i, %j] : memref<2x3xindex>
  }
  %digits0 = func.call @read(%m, %c0_i64) : (memref<2x3xindex>, i64) -> i64
  return %digits0 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
