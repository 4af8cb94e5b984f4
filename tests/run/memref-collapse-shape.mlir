// A dynamic 2x3x4 table as 6x4 has 6 rows and 18 at [4, 2]. Its unit view at [1, 0, 1] collapses to rank 0 and holds
// 13.
// PASSES: --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// PASSES: --expand-strided-metadata --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// RESULT: 61813

!units = memref<1x1x1xi32, strided<[12, 4, 1], offset: 13>>
!point = memref<i32, strided<[], offset: 13>>

memref.global "private" @iota : memref<2x3x4xi32> = dense<
  [[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]], [[12, 13, 14, 15], [16, 17, 18, 19], [20, 21, 22, 23]]]
>

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %m = memref.get_global @iota : memref<2x3x4xi32>
  %dynamic = memref.cast %m : memref<2x3x4xi32> to memref<?x?x4xi32>
  %flat = memref.collapse_shape %dynamic [[0, 1], [2]] : memref<?x?x4xi32> into memref<?x4xi32>
  %rows = memref.dim %flat, %c0 : memref<?x4xi32>
  %a = memref.load %flat[%c4, %c2] : memref<?x4xi32>
  %units = memref.subview %m[1, 0, 1] [1, 1, 1] [1, 1, 1] : memref<2x3x4xi32> to !units
  %point = memref.collapse_shape %units [] : !units into !point
  %b = memref.load %point[] : !point
  %rows_i64 = arith.index_cast %rows : index to i64
  %a_i64 = arith.extsi %a : i32 to i64
  %digits0 = func.call @append(%rows_i64, %a_i64) : (i64, i64) -> i64
  %b_i64 = arith.extsi %b : i32 to i64
  %digits1 = func.call @append(%digits0, %b_i64) : (i64, i64) -> i64
  return %digits1 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
