// An i1 takes a byte, an i24 four and an i128 sixteen. Three of each are stored, copied and read back.
// RESULT: 10001212223313233

// Appends every element, last index fastest.
func.func @read_i1(%m: memref<3xi1>, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : memref<3xi1>
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %element = memref.load %m[%i] : memref<3xi1>
    %element_i64 = arith.extui %element : i1 to i64
    %next = func.call @append(%before0, %element_i64) : (i64, i64) -> i64
    scf.yield %next : i64
  }
  return %after0 : i64
}

// Appends every element, last index fastest.
func.func @read_i24(%m: memref<3xi24>, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : memref<3xi24>
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %element = memref.load %m[%i] : memref<3xi24>
    %element_i64 = arith.extsi %element : i24 to i64
    %next = func.call @append(%before0, %element_i64) : (i64, i64) -> i64
    scf.yield %next : i64
  }
  return %after0 : i64
}

// Appends every element, last index fastest.
func.func @read_i128(%m: memref<3xi128>, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : memref<3xi128>
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %element = memref.load %m[%i] : memref<3xi128>
    %element_i64 = arith.trunci %element : i128 to i64
    %next = func.call @append(%before0, %element_i64) : (i64, i64) -> i64
    scf.yield %next : i64
  }
  return %after0 : i64
}

func.func @main() -> i64 {
  %false = arith.constant false
  %true = arith.constant true
  %c31_i128 = arith.constant 31 : i128
  %c32_i128 = arith.constant 32 : i128
  %c33_i128 = arith.constant 33 : i128
  %c21_i24 = arith.constant 21 : i24
  %c22_i24 = arith.constant 22 : i24
  %c23_i24 = arith.constant 23 : i24
  %c0_i64 = arith.constant 0 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i1_a = memref.alloc() : memref<3xi1>
  %i1_b = memref.alloc() : memref<3xi1>
  memref.store %true, %i1_a[%c0] : memref<3xi1>
  memref.store %false, %i1_a[%c1] : memref<3xi1>
  memref.store %true, %i1_a[%c2] : memref<3xi1>
  memref.copy %i1_a, %i1_b : memref<3xi1> to memref<3xi1>
  %digits0 = func.call @read_i1(%i1_b, %c0_i64) : (memref<3xi1>, i64) -> i64
  memref.dealloc %i1_a : memref<3xi1>
  memref.dealloc %i1_b : memref<3xi1>
  %i24_a = memref.alloc() : memref<3xi24>
  %i24_b = memref.alloc() : memref<3xi24>
  memref.store %c21_i24, %i24_a[%c0] : memref<3xi24>
  memref.store %c22_i24, %i24_a[%c1] : memref<3xi24>
  memref.store %c23_i24, %i24_a[%c2] : memref<3xi24>
  memref.copy %i24_a, %i24_b : memref<3xi24> to memref<3xi24>
  %digits1 = func.call @read_i24(%i24_b, %digits0) : (memref<3xi24>, i64) -> i64
  memref.dealloc %i24_a : memref<3xi24>
  memref.dealloc %i24_b : memref<3xi24>
  %i128_a = memref.alloc() : memref<3xi128>
  %i128_b = memref.alloc() : memref<3xi128>
  memref.store %c31_i128, %i128_a[%c0] : memref<3xi128>
  memref.store %c32_i128, %i128_a[%c1] : memref<3xi128>
  memref.store %c33_i128, %i128_a[%c2] : memref<3xi128>
  memref.copy %i128_a, %i128_b : memref<3xi128> to memref<3xi128>
  %digits2 = func.call @read_i128(%i128_b, %digits1) : (memref<3xi128>, i64) -> i64
  memref.dealloc %i128_a : memref<3xi128>
  memref.dealloc %i128_b : memref<3xi128>
  return %digits2 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
