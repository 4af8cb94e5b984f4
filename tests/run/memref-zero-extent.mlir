// Empty buffers can be made, measured, copied and freed without touching memory. Shows the sizes 3, 0, 0, 4.
// RESULT: 3000004

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %static = memref.alloc() : memref<3x0xi32>
  %dynamic = memref.alloc(%c3, %c0) : memref<?x?xi32>
  %stack = memref.alloca(%c4) : memref<0x?xf64>
  memref.copy %static, %dynamic : memref<3x0xi32> to memref<?x?xi32>
  %a = memref.dim %dynamic, %c0 : memref<?x?xi32>
  %b = memref.dim %dynamic, %c1 : memref<?x?xi32>
  %c = memref.dim %stack, %c0 : memref<0x?xf64>
  %d = memref.dim %stack, %c1 : memref<0x?xf64>
  memref.dealloc %static : memref<3x0xi32>
  memref.dealloc %dynamic : memref<?x?xi32>
  %a_i64 = arith.index_cast %a : index to i64
  %b_i64 = arith.index_cast %b : index to i64
  %digits0 = func.call @append(%a_i64, %b_i64) : (i64, i64) -> i64
  %c_i64 = arith.index_cast %c : index to i64
  %digits1 = func.call @append(%digits0, %c_i64) : (i64, i64) -> i64
  %d_i64 = arith.index_cast %d : index to i64
  %digits2 = func.call @append(%digits1, %d_i64) : (i64, i64) -> i64
  return %digits2 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
