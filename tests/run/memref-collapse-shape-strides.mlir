// The stride of a unit size means nothing: a 3x1 column of a 3x4 table collapses to 2, 6, 10. With dynamic strides, 2x2
// of every third position collapses to 1, 4, 7, 10.
// PASSES: --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// PASSES: --expand-strided-metadata --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// RESULT: 2061001040710

!column = memref<3x1xi32, strided<[?, ?], offset: ?>>
!three = memref<3xi32, strided<[?], offset: ?>>
!grid = memref<?x?xi32, strided<[?, ?], offset: ?>>
!line = memref<?xi32, strided<[?], offset: ?>>

memref.global "private" @iota : memref<3x4xi32> = dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]>

// Appends every element, last index fastest.
func.func @read_three(%m: !three, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : !three
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %element = memref.load %m[%i] : !three
    %element_i64 = arith.extsi %element : i32 to i64
    %next = func.call @append(%before0, %element_i64) : (i64, i64) -> i64
    scf.yield %next : i64
  }
  return %after0 : i64
}

// Appends every element, last index fastest.
func.func @read_line(%m: !line, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : !line
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %element = memref.load %m[%i] : !line
    %element_i64 = arith.extsi %element : i32 to i64
    %next = func.call @append(%before0, %element_i64) : (i64, i64) -> i64
    scf.yield %next : i64
  }
  return %after0 : i64
}

func.func @flatten_column(%m: !column) -> !three {
  %flat = memref.collapse_shape %m [[0, 1]] : !column into !three
  return %flat : !three
}

func.func @flatten_grid(%m: !grid) -> !line {
  %flat = memref.collapse_shape %m [[0, 1]] : !grid into !line
  return %flat : !line
}

func.func @main() -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  %m = memref.get_global @iota : memref<3x4xi32>
  %column = memref.subview %m[%c0, %c2] [3, 1] [%c1, %c1] : memref<3x4xi32> to !column
  %grid = memref.reinterpret_cast %m to offset: [%c1], sizes: [%c2, %c2], strides: [%c6, %c3] : memref<3x4xi32> to !grid
  %three = func.call @flatten_column(%column) : (!column) -> !three
  %line = func.call @flatten_grid(%grid) : (!grid) -> !line
  %digits0 = func.call @read_three(%three, %c0_i64) : (!three, i64) -> i64
  %digits1 = func.call @read_line(%line, %digits0) : (!line, i64) -> i64
  return %digits1 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
