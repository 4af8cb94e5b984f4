// A copy between unranked buffers follows the strides: a transposed 2x3 table reads 0, 3, 1, 4, 2, 5.
// RESULT: 301040205

!flipped = memref<3x2xi16, strided<[1, 3]>>

memref.global "private" @iota : memref<2x3xi16> = dense<[[0, 1, 2], [3, 4, 5]]>

// Appends every element, last index fastest.
func.func @read(%m: memref<3x2xi16>, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : memref<3x2xi16>
  %size1 = memref.dim %m, %c1 : memref<3x2xi16>
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %after1 = scf.for %j = %c0 to %size1 step %c1 iter_args(%before1 = %before0) -> i64 {
      %element = memref.load %m[%i, %j] : memref<3x2xi16>
      %element_i64 = arith.extsi %element : i16 to i64
      %next = func.call @append(%before1, %element_i64) : (i64, i64) -> i64
      scf.yield %next : i64
    }
    scf.yield %after1 : i64
  }
  return %after0 : i64
}

func.func @main() -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %m = memref.get_global @iota : memref<2x3xi16>
  %flipped = memref.transpose %m (i, j) -> (j, i) : memref<2x3xi16> to !flipped
  %packed = memref.alloca() : memref<3x2xi16>
  %source = memref.cast %flipped : !flipped to memref<*xi16>
  %target = memref.cast %packed : memref<3x2xi16> to memref<*xi16>
  memref.copy %source, %target : memref<*xi16> to memref<*xi16>
  %digits0 = func.call @read(%packed, %c0_i64) : (memref<3x2xi16>, i64) -> i64
  return %digits0 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
