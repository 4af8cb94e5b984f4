// From 20: -1 loses a signed maximum and an unsigned minimum; then 30, 40, 25 and 15 each win theirs.
// RESULT: 20202030402515

func.func @main() -> i64 {
  %cm1_i8 = arith.constant -1 : i8
  %c15_i8 = arith.constant 15 : i8
  %c20_i8 = arith.constant 20 : i8
  %c25_i8 = arith.constant 25 : i8
  %c30_i8 = arith.constant 30 : i8
  %c40_i8 = arith.constant 40 : i8
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloca() : memref<2x3xi8>
  memref.store %c20_i8, %m[%c1, %c2] : memref<2x3xi8>
  %old0 = memref.atomic_rmw maxs %cm1_i8, %m[%c1, %c2] : (i8, memref<2x3xi8>) -> i8
  %old1 = memref.atomic_rmw minu %cm1_i8, %m[%c1, %c2] : (i8, memref<2x3xi8>) -> i8
  %old2 = memref.atomic_rmw maxs %c30_i8, %m[%c1, %c2] : (i8, memref<2x3xi8>) -> i8
  %old3 = memref.atomic_rmw maxu %c40_i8, %m[%c1, %c2] : (i8, memref<2x3xi8>) -> i8
  %old4 = memref.atomic_rmw mins %c25_i8, %m[%c1, %c2] : (i8, memref<2x3xi8>) -> i8
  %old5 = memref.atomic_rmw minu %c15_i8, %m[%c1, %c2] : (i8, memref<2x3xi8>) -> i8
  %last = memref.load %m[%c1, %c2] : memref<2x3xi8>
  %old0_i64 = arith.extsi %old0 : i8 to i64
  %old1_i64 = arith.extsi %old1 : i8 to i64
  %digits0 = func.call @append(%old0_i64, %old1_i64) : (i64, i64) -> i64
  %old2_i64 = arith.extsi %old2 : i8 to i64
  %digits1 = func.call @append(%digits0, %old2_i64) : (i64, i64) -> i64
  %old3_i64 = arith.extsi %old3 : i8 to i64
  %digits2 = func.call @append(%digits1, %old3_i64) : (i64, i64) -> i64
  %old4_i64 = arith.extsi %old4 : i8 to i64
  %digits3 = func.call @append(%digits2, %old4_i64) : (i64, i64) -> i64
  %old5_i64 = arith.extsi %old5 : i8 to i64
  %digits4 = func.call @append(%digits3, %old5_i64) : (i64, i64) -> i64
  %last_i64 = arith.extsi %last : i8 to i64
  %digits5 = func.call @append(%digits4, %last_i64) : (i64, i64) -> i64
  return %digits5 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
