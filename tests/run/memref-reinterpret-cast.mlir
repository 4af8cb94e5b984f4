// The new offset replaces the source's, ranked or not: from a view at 9, offset 2 and stride 3 still read 2, 5, 8.
// PASSES: --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// PASSES: --expand-strided-metadata --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// RESULT: 20508020508

!tail = memref<3xi32, strided<[1], offset: 9>>
!any = memref<?xi32, strided<[?], offset: ?>>

memref.global "private" @iota : memref<12xi32> = dense<[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]>

// Appends every element, last index fastest.
func.func @read(%m: !any, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : !any
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %element = memref.load %m[%i] : !any
    %element_i64 = arith.extsi %element : i32 to i64
    %next = func.call @append(%before0, %element_i64) : (i64, i64) -> i64
    scf.yield %next : i64
  }
  return %after0 : i64
}

func.func @main() -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %m = memref.get_global @iota : memref<12xi32>
  %tail = memref.subview %m[9] [3] [1] : memref<12xi32> to !tail
  %erased = memref.cast %tail : !tail to memref<*xi32>
  %a = memref.reinterpret_cast %tail to offset: [%c2], sizes: [%c3], strides: [%c3] : !tail to !any
  %b = memref.reinterpret_cast %erased to offset: [%c2], sizes: [%c3], strides: [%c3] : memref<*xi32> to !any
  %digits0 = func.call @read(%a, %c0_i64) : (!any, i64) -> i64
  %digits1 = func.call @read(%b, %digits0) : (!any, i64) -> i64
  return %digits1 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
