// The odd positions 1 to 11 as 3x1x2 have 7 at [1, 0, 1] and 3 rows. A 2x6 table as 2x2x3 has 10 at [1, 1, 1], and rank
// 0 expands to units around 50.
// PASSES: --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// PASSES: --expand-strided-metadata --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// RESULT: 7031050

!line = memref<?xi32, strided<[?], offset: ?>>
!box = memref<?x1x2xi32, strided<[?, ?, ?], offset: ?>>

memref.global "private" constant @scalar : memref<i32> = dense<50>
memref.global "private" @iota : memref<2x6xi32> = dense<[[0, 1, 2, 3, 4, 5], [6, 7, 8, 9, 10, 11]]>

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  %m = memref.get_global @iota : memref<2x6xi32>
  %line = memref.reinterpret_cast %m to offset: [%c1], sizes: [%c6], strides: [%c2] : memref<2x6xi32> to !line
  %box = memref.expand_shape %line [[0, 1, 2]] output_shape [%c3, 1, 2] : !line into !box
  %a = memref.load %box[%c1, %c0, %c1] : !box
  %rows = memref.dim %box, %c0 : !box
  %split = memref.expand_shape %m [[0], [1, 2]] output_shape [2, 2, 3] : memref<2x6xi32> into memref<2x2x3xi32>
  %b = memref.load %split[%c1, %c1, %c1] : memref<2x2x3xi32>
  %scalar = memref.get_global @scalar : memref<i32>
  %units = memref.expand_shape %scalar [] output_shape [1, 1] : memref<i32> into memref<1x1xi32>
  %c = memref.load %units[%c0, %c0] : memref<1x1xi32>
  %a_i64 = arith.extsi %a : i32 to i64
  %rows_i64 = arith.index_cast %rows : index to i64
  %digits0 = func.call @append(%a_i64, %rows_i64) : (i64, i64) -> i64
  %b_i64 = arith.extsi %b : i32 to i64
  %digits1 = func.call @append(%digits0, %b_i64) : (i64, i64) -> i64
  %c_i64 = arith.extsi %c : i32 to i64
  %digits2 = func.call @append(%digits1, %c_i64) : (i64, i64) -> i64
  return %digits2 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
