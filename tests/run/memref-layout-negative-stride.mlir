// Stride -2 from offset 7 reads positions 7, 5, 3, 1, known statically and then not.
// mlir-opt 22 marks the address `nuw`, which makes it poison when the stride is negative.
// RESULT: 705030107050301

!static = memref<4xi32, strided<[-2], offset: 7>>
!dynamic = memref<?xi32, strided<[?], offset: ?>>

memref.global "private" @iota : memref<8xi32> = dense<[0, 1, 2, 3, 4, 5, 6, 7]>

// Appends every element, last index fastest.
func.func @read_static(%m: !static, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : !static
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %element = memref.load %m[%i] : !static
    %element_i64 = arith.extsi %element : i32 to i64
    %next = func.call @append(%before0, %element_i64) : (i64, i64) -> i64
    scf.yield %next : i64
  }
  return %after0 : i64
}

// Appends every element, last index fastest.
func.func @read_dynamic(%m: !dynamic, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : !dynamic
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %element = memref.load %m[%i] : !dynamic
    %element_i64 = arith.extsi %element : i32 to i64
    %next = func.call @append(%before0, %element_i64) : (i64, i64) -> i64
    scf.yield %next : i64
  }
  return %after0 : i64
}

func.func @main() -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %m = memref.get_global @iota : memref<8xi32>
  %static = memref.reinterpret_cast %m to offset: [7], sizes: [4], strides: [-2] : memref<8xi32> to !static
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
