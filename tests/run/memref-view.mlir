// The shift is in bytes: a 2x3 view of i32 at byte 8 has its [1, 1] where a view at byte 0 has [6]. Shows 45, then 2,
// 3.
// RESULT: 450203

func.func @main() -> i64 {
  %c45_i32 = arith.constant 45 : i32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  %c8 = arith.constant 8 : index
  %c32 = arith.constant 32 : index
  %bytes = memref.alloc(%c32) {alignment = 64} : memref<?xi8>
  %flat = memref.view %bytes[%c0][] : memref<?xi8> to memref<8xi32>
  %grid = memref.view %bytes[%c8][%c2, %c3] : memref<?xi8> to memref<?x?xi32>
  memref.store %c45_i32, %grid[%c1, %c1] : memref<?x?xi32>
  %value = memref.load %flat[%c6] : memref<8xi32>
  %rows = memref.dim %grid, %c0 : memref<?x?xi32>
  %columns = memref.dim %grid, %c1 : memref<?x?xi32>
  memref.dealloc %bytes : memref<?xi8>
  %value_i64 = arith.extsi %value : i32 to i64
  %rows_i64 = arith.index_cast %rows : index to i64
  %digits0 = func.call @append(%value_i64, %rows_i64) : (i64, i64) -> i64
  %columns_i64 = arith.index_cast %columns : index to i64
  %digits1 = func.call @append(%digits0, %columns_i64) : (i64, i64) -> i64
  return %digits1 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
