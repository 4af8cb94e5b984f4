// Results of mixed types, a buffer among them, come back in order: 17 / 5 is 3, remainder 2, a half of 17 is 8, length
// 5.
// RESULT: 3020805

func.func @split(%a: i32, %b: index) -> (i32, memref<?xi32>, f64) {
  %c0p5_f64 = arith.constant 0.5 : f64
  %c4 = arith.constant 4 : index
  %divisor = arith.index_cast %b : index to i32
  %quotient = arith.divsi %a, %divisor : i32
  %remainder = arith.remsi %a, %divisor : i32
  %m = memref.alloc(%b) : memref<?xi32>
  memref.store %remainder, %m[%c4] : memref<?xi32>
  %float = arith.sitofp %a : i32 to f64
  %half = arith.mulf %float, %c0p5_f64 : f64
  return %quotient, %m, %half : i32, memref<?xi32>, f64
}

func.func @main() -> i64 {
  %c17_i32 = arith.constant 17 : i32
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %quotient, %m, %half = call @split(%c17_i32, %c5) : (i32, index) -> (i32, memref<?xi32>, f64)
  %remainder = memref.load %m[%c4] : memref<?xi32>
  %length = memref.dim %m, %c0 : memref<?xi32>
  memref.dealloc %m : memref<?xi32>
  %quotient_i64 = arith.extsi %quotient : i32 to i64
  %remainder_i64 = arith.extsi %remainder : i32 to i64
  %digits0 = func.call @append(%quotient_i64, %remainder_i64) : (i64, i64) -> i64
  %half_i64 = arith.fptosi %half : f64 to i64
  %digits1 = func.call @append(%digits0, %half_i64) : (i64, i64) -> i64
  %length_i64 = arith.index_cast %length : index to i64
  %digits2 = func.call @append(%digits1, %length_i64) : (i64, i64) -> i64
  return %digits2 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
