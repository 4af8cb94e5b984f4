// Rank 0 on the heap and on the stack: each holds one element. Shows 41, 7 and the rank, 0.
// RESULT: 410700

func.func @main() -> i64 {
  %c7_f64 = arith.constant 7.0 : f64
  %c41_i32 = arith.constant 41 : i32
  %heap = memref.alloc() : memref<i32>
  %stack = memref.alloca() : memref<f64>
  memref.store %c41_i32, %heap[] : memref<i32>
  memref.store %c7_f64, %stack[] : memref<f64>
  %a = memref.load %heap[] : memref<i32>
  %b = memref.load %stack[] : memref<f64>
  %rank = memref.rank %heap : memref<i32>
  memref.dealloc %heap : memref<i32>
  %a_i64 = arith.extsi %a : i32 to i64
  %b_i64 = arith.fptosi %b : f64 to i64
  %digits0 = func.call @append(%a_i64, %b_i64) : (i64, i64) -> i64
  %rank_i64 = arith.index_cast %rank : index to i64
  %digits1 = func.call @append(%digits0, %rank_i64) : (i64, i64) -> i64
  return %digits1 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
