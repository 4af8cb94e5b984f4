// A function with a C wrapper is still called in the usual way: it returns its buffer, of length 6, and 30.
// RESULT: 630

func.func @echo(%m: memref<?xi8>, %n: i32) -> (memref<?xi8>, i32) attributes {llvm.emit_c_interface} {
  return %m, %n : memref<?xi8>, i32
}

func.func @main() -> i64 {
  %c30_i32 = arith.constant 30 : i32
  %c0 = arith.constant 0 : index
  %c6 = arith.constant 6 : index
  %m = memref.alloca(%c6) : memref<?xi8>
  %same, %n = call @echo(%m, %c30_i32) : (memref<?xi8>, i32) -> (memref<?xi8>, i32)
  %length = memref.dim %same, %c0 : memref<?xi8>
  %length_i64 = arith.index_cast %length : index to i64
  %n_i64 = arith.extsi %n : i32 to i64
  %digits0 = func.call @append(%length_i64, %n_i64) : (i64, i64) -> i64
  return %digits0 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
