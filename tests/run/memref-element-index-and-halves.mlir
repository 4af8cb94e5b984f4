// Three each of index, f16 and bf16 are stored, copied and read back: 1 to 3, 11 to 13, 21 to 23.
// RESULT: 10203111213212223

// Appends every element, last index fastest.
func.func @read_index(%m: memref<3xindex>, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : memref<3xindex>
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %element = memref.load %m[%i] : memref<3xindex>
    %element_i64 = arith.index_cast %element : index to i64
    %next = func.call @append(%before0, %element_i64) : (i64, i64) -> i64
    scf.yield %next : i64
  }
  return %after0 : i64
}

// Appends every element, last index fastest.
func.func @read_f16(%m: memref<3xf16>, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : memref<3xf16>
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %element = memref.load %m[%i] : memref<3xf16>
    %element_i64 = arith.fptosi %element : f16 to i64
    %next = func.call @append(%before0, %element_i64) : (i64, i64) -> i64
    scf.yield %next : i64
  }
  return %after0 : i64
}

// Appends every element, last index fastest.
func.func @read_bf16(%m: memref<3xbf16>, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : memref<3xbf16>
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %element = memref.load %m[%i] : memref<3xbf16>
    %element_i64 = arith.fptosi %element : bf16 to i64
    %next = func.call @append(%before0, %element_i64) : (i64, i64) -> i64
    scf.yield %next : i64
  }
  return %after0 : i64
}

func.func @main() -> i64 {
  %c21_bf16 = arith.constant 21.0 : bf16
  %c22_bf16 = arith.constant 22.0 : bf16
  %c23_bf16 = arith.constant 23.0 : bf16
  %c11_f16 = arith.constant 11.0 : f16
  %c12_f16 = arith.constant 12.0 : f16
  %c13_f16 = arith.constant 13.0 : f16
  %c0_i64 = arith.constant 0 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %index_a = memref.alloc() : memref<3xindex>
  %index_b = memref.alloc() : memref<3xindex>
  memref.store %c1, %index_a[%c0] : memref<3xindex>
  memref.store %c2, %index_a[%c1] : memref<3xindex>
  memref.store %c3, %index_a[%c2] : memref<3xindex>
  memref.copy %index_a, %index_b : memref<3xindex> to memref<3xindex>
  %digits0 = func.call @read_index(%index_b, %c0_i64) : (memref<3xindex>, i64) -> i64
  memref.dealloc %index_a : memref<3xindex>
  memref.dealloc %index_b : memref<3xindex>
  %f16_a = memref.alloc() : memref<3xf16>
  %f16_b = memref.alloc() : memref<3xf16>
  memref.store %c11_f16, %f16_a[%c0] : memref<3xf16>
  memref.store %c12_f16, %f16_a[%c1] : memref<3xf16>
  memref.store %c13_f16, %f16_a[%c2] : memref<3xf16>
  memref.copy %f16_a, %f16_b : memref<3xf16> to memref<3xf16>
  %digits1 = func.call @read_f16(%f16_b, %digits0) : (memref<3xf16>, i64) -> i64
  memref.dealloc %f16_a : memref<3xf16>
  memref.dealloc %f16_b : memref<3xf16>
  %bf16_a = memref.alloc() : memref<3xbf16>
  %bf16_b = memref.alloc() : memref<3xbf16>
  memref.store %c21_bf16, %bf16_a[%c0] : memref<3xbf16>
  memref.store %c22_bf16, %bf16_a[%c1] : memref<3xbf16>
  memref.store %c23_bf16, %bf16_a[%c2] : memref<3xbf16>
  memref.copy %bf16_a, %bf16_b : memref<3xbf16> to memref<3xbf16>
  %digits2 = func.call @read_bf16(%bf16_b, %digits1) : (memref<3xbf16>, i64) -> i64
  memref.dealloc %bf16_a : memref<3xbf16>
  memref.dealloc %bf16_b : memref<3xbf16>
  return %digits2 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
