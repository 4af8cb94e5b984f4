// Each update returns the old value: 5, + 7 is 12, & 10 is 8, | 9 is 9, ^ 3 is 10, and then 40 is assigned.
// RESULT: 51208091040

func.func @main() -> i64 {
  %c3_i32 = arith.constant 3 : i32
  %c5_i32 = arith.constant 5 : i32
  %c7_i32 = arith.constant 7 : i32
  %c9_i32 = arith.constant 9 : i32
  %c10_i32 = arith.constant 10 : i32
  %c40_i32 = arith.constant 40 : i32
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloca() : memref<2x3xi32>
  memref.store %c5_i32, %m[%c1, %c2] : memref<2x3xi32>
  %old0 = memref.atomic_rmw addi %c7_i32, %m[%c1, %c2] : (i32, memref<2x3xi32>) -> i32
  %old1 = memref.atomic_rmw andi %c10_i32, %m[%c1, %c2] : (i32, memref<2x3xi32>) -> i32
  %old2 = memref.atomic_rmw ori %c9_i32, %m[%c1, %c2] : (i32, memref<2x3xi32>) -> i32
  %old3 = memref.atomic_rmw xori %c3_i32, %m[%c1, %c2] : (i32, memref<2x3xi32>) -> i32
  %old4 = memref.atomic_rmw assign %c40_i32, %m[%c1, %c2] : (i32, memref<2x3xi32>) -> i32
  %last = memref.load %m[%c1, %c2] : memref<2x3xi32>
  %old0_i64 = arith.extsi %old0 : i32 to i64
  %old1_i64 = arith.extsi %old1 : i32 to i64
  %digits0 = func.call @append(%old0_i64, %old1_i64) : (i64, i64) -> i64
  %old2_i64 = arith.extsi %old2 : i32 to i64
  %digits1 = func.call @append(%digits0, %old2_i64) : (i64, i64) -> i64
  %old3_i64 = arith.extsi %old3 : i32 to i64
  %digits2 = func.call @append(%digits1, %old3_i64) : (i64, i64) -> i64
  %old4_i64 = arith.extsi %old4 : i32 to i64
  %digits3 = func.call @append(%digits2, %old4_i64) : (i64, i64) -> i64
  %last_i64 = arith.extsi %last : i32 to i64
  %digits4 = func.call @append(%digits3, %last_i64) : (i64, i64) -> i64
  return %digits4 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
