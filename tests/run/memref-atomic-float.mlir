// From 2: + 3 is 5, maximum with 9, minimum with 7, twice a NaN that the num forms ignore, and then 1 is assigned.
// RESULT: 2050907070701

func.func @main() -> i64 {
  %c1_f32 = arith.constant 1.0 : f32
  %c2_f32 = arith.constant 2.0 : f32
  %c3_f32 = arith.constant 3.0 : f32
  %c7_f32 = arith.constant 7.0 : f32
  %c9_f32 = arith.constant 9.0 : f32
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %nan = arith.constant 0x7FC00000 : f32
  %m = memref.alloca() : memref<2x3xf32>
  memref.store %c2_f32, %m[%c1, %c2] : memref<2x3xf32>
  %old0 = memref.atomic_rmw addf %c3_f32, %m[%c1, %c2] : (f32, memref<2x3xf32>) -> f32
  %old1 = memref.atomic_rmw maximumf %c9_f32, %m[%c1, %c2] : (f32, memref<2x3xf32>) -> f32
  %old2 = memref.atomic_rmw minimumf %c7_f32, %m[%c1, %c2] : (f32, memref<2x3xf32>) -> f32
  %old3 = memref.atomic_rmw maxnumf %nan, %m[%c1, %c2] : (f32, memref<2x3xf32>) -> f32
  %old4 = memref.atomic_rmw minnumf %nan, %m[%c1, %c2] : (f32, memref<2x3xf32>) -> f32
  %old5 = memref.atomic_rmw assign %c1_f32, %m[%c1, %c2] : (f32, memref<2x3xf32>) -> f32
  %last = memref.load %m[%c1, %c2] : memref<2x3xf32>
  %old0_i64 = arith.fptosi %old0 : f32 to i64
  %old1_i64 = arith.fptosi %old1 : f32 to i64
  %digits0 = func.call @append(%old0_i64, %old1_i64) : (i64, i64) -> i64
  %old2_i64 = arith.fptosi %old2 : f32 to i64
  %digits1 = func.call @append(%digits0, %old2_i64) : (i64, i64) -> i64
  %old3_i64 = arith.fptosi %old3 : f32 to i64
  %digits2 = func.call @append(%digits1, %old3_i64) : (i64, i64) -> i64
  %old4_i64 = arith.fptosi %old4 : f32 to i64
  %digits3 = func.call @append(%digits2, %old4_i64) : (i64, i64) -> i64
  %old5_i64 = arith.fptosi %old5 : f32 to i64
  %digits4 = func.call @append(%digits3, %old5_i64) : (i64, i64) -> i64
  %last_i64 = arith.fptosi %last : f32 to i64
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
