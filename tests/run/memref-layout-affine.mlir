// Affine maps that amount to strides: i + 4 * j + 2 gives 2, 6, 3, 7, and with symbols 5 * i + j + 1 gives 1, 2, 6, 7.
// RESULT: 206030701020607

!columns = memref<2x2xi32, affine_map<(i, j) -> (i + j * 4 + 2)>>
!symbolic = memref<2x2xi32, affine_map<(i, j)[offset, stride] -> (i * stride + offset + j)>>
!first = memref<2x2xi32, strided<[1, 4], offset: 2>>
!second = memref<2x2xi32, strided<[5, 1], offset: 1>>

memref.global "private" @iota : memref<8xi32> = dense<[0, 1, 2, 3, 4, 5, 6, 7]>

// Appends every element, last index fastest.
func.func @read_columns(%m: !columns, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : !columns
  %size1 = memref.dim %m, %c1 : !columns
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %after1 = scf.for %j = %c0 to %size1 step %c1 iter_args(%before1 = %before0) -> i64 {
      %element = memref.load %m[%i, %j] : !columns
      %element_i64 = arith.extsi %element : i32 to i64
      %next = func.call @append(%before1, %element_i64) : (i64, i64) -> i64
      scf.yield %next : i64
    }
    scf.yield %after1 : i64
  }
  return %after0 : i64
}

// Appends every element, last index fastest.
func.func @read_symbolic(%m: !symbolic, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : !symbolic
  %size1 = memref.dim %m, %c1 : !symbolic
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %after1 = scf.for %j = %c0 to %size1 step %c1 iter_args(%before1 = %before0) -> i64 {
      %element = memref.load %m[%i, %j] : !symbolic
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
  %m = memref.get_global @iota : memref<8xi32>
  %first = memref.reinterpret_cast %m to offset: [2], sizes: [2, 2], strides: [1, 4] : memref<8xi32> to !first
  %second = memref.reinterpret_cast %m to offset: [1], sizes: [2, 2], strides: [5, 1] : memref<8xi32> to !second
  %columns = memref.cast %first : !first to !columns
  %symbolic = memref.cast %second : !second to !symbolic
  %digits0 = func.call @read_columns(%columns, %c0_i64) : (!columns, i64) -> i64
  %digits1 = func.call @read_symbolic(%symbolic, %digits0) : (!symbolic, i64) -> i64
  return %digits1 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
