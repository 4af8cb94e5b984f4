// A rotation differs from its inverse: 2x3x4 becomes 4x2x3, and its [3, 0, 1] is the table's [0, 1, 3], position 7.
// RESULT: 4020307

!rotated = memref<?x?x?xi32, strided<[1, ?, ?]>>

memref.global "private" @iota : memref<2x3x4xi32> = dense<
  [[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]], [[12, 13, 14, 15], [16, 17, 18, 19], [20, 21, 22, 23]]]
>

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %m = memref.get_global @iota : memref<2x3x4xi32>
  %dynamic = memref.cast %m : memref<2x3x4xi32> to memref<?x?x?xi32>
  %rotated = memref.transpose %dynamic (i, j, k) -> (k, i, j) : memref<?x?x?xi32> to !rotated
  %a = memref.dim %rotated, %c0 : !rotated
  %b = memref.dim %rotated, %c1 : !rotated
  %c = memref.dim %rotated, %c2 : !rotated
  %value = memref.load %rotated[%c3, %c0, %c1] : !rotated
  %a_i64 = arith.index_cast %a : index to i64
  %b_i64 = arith.index_cast %b : index to i64
  %digits0 = func.call @append(%a_i64, %b_i64) : (i64, i64) -> i64
  %c_i64 = arith.index_cast %c : index to i64
  %digits1 = func.call @append(%digits0, %c_i64) : (i64, i64) -> i64
  %value_i64 = arith.extsi %value : i32 to i64
  %digits2 = func.call @append(%digits1, %value_i64) : (i64, i64) -> i64
  return %digits2 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
