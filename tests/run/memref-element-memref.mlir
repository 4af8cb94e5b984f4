// A buffer of buffers holds whole descriptors. The second row has 5 elements and ends in 42; the first has 2.
// RESULT: 54202

func.func @main() -> i64 {
  %c42_i32 = arith.constant 42 : i32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %rows = memref.alloc() : memref<2xmemref<?xi32>>
  %short = memref.alloc(%c2) : memref<?xi32>
  %long = memref.alloc(%c5) : memref<?xi32>
  memref.store %short, %rows[%c0] : memref<2xmemref<?xi32>>
  memref.store %long, %rows[%c1] : memref<2xmemref<?xi32>>
  memref.store %c42_i32, %long[%c4] : memref<?xi32>
  %first = memref.load %rows[%c0] : memref<2xmemref<?xi32>>
  %second = memref.load %rows[%c1] : memref<2xmemref<?xi32>>
  %a = memref.dim %second, %c0 : memref<?xi32>
  %b = memref.load %second[%c4] : memref<?xi32>
  %c = memref.dim %first, %c0 : memref<?xi32>
  memref.dealloc %first : memref<?xi32>
  memref.dealloc %second : memref<?xi32>
  memref.dealloc %rows : memref<2xmemref<?xi32>>
  %a_i64 = arith.index_cast %a : index to i64
  %b_i64 = arith.extsi %b : i32 to i64
  %digits0 = func.call @append(%a_i64, %b_i64) : (i64, i64) -> i64
  %c_i64 = arith.index_cast %c : index to i64
  %digits1 = func.call @append(%digits0, %c_i64) : (i64, i64) -> i64
  return %digits1 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
