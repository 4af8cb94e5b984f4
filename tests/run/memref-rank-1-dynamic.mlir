// Stores i * i in a buffer whose length is an argument, and reads back 0, 1, 4, 9, 16, 25.
// RESULT: 104091625

// Appends every element, last index fastest.
func.func @read(%m: memref<?xi16>, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : memref<?xi16>
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %element = memref.load %m[%i] : memref<?xi16>
    %element_i64 = arith.extsi %element : i16 to i64
    %next = func.call @append(%before0, %element_i64) : (i64, i64) -> i64
    scf.yield %next : i64
  }
  return %after0 : i64
}

func.func @squares(%n: index) -> memref<?xi16> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.alloc(%n) : memref<?xi16>
  scf.for %i = %c0 to %n step %c1 {
    %square = arith.muli %i, %i : index
    %narrow = arith.index_cast %square : index to i16
    memref.store %narrow, %m[%i] : memref<?xi16>
  }
  return %m : memref<?xi16>
}

func.func @main() -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c6 = arith.constant 6 : index
  %m = func.call @squares(%c6) : (index) -> memref<?xi16>
  %digits0 = func.call @read(%m, %c0_i64) : (memref<?xi16>, i64) -> i64
  memref.dealloc %m : memref<?xi16>
  return %digits0 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
