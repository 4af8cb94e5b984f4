// LLVM has no atomic product, so these need a loop. Shows the old 6 and the new 42, then the old 4 and the new 10.
// mlir-opt 22 cannot lower either kind.
// RESULT: 6420410

func.func @main() -> i64 {
  %c2p5_f32 = arith.constant 2.5 : f32
  %c4_f32 = arith.constant 4.0 : f32
  %c6_i32 = arith.constant 6 : i32
  %c7_i32 = arith.constant 7 : i32
  %integer = memref.alloca() : memref<i32>
  %float = memref.alloca() : memref<f32>
  memref.store %c6_i32, %integer[] : memref<i32>
  memref.store %c4_f32, %float[] : memref<f32>
  %a = memref.atomic_rmw muli %c7_i32, %integer[] : (i32, memref<i32>) -> i32
  %b = memref.load %integer[] : memref<i32>
  %c = memref.atomic_rmw mulf %c2p5_f32, %float[] : (f32, memref<f32>) -> f32
  %d = memref.load %float[] : memref<f32>
  %a_i64 = arith.extsi %a : i32 to i64
  %b_i64 = arith.extsi %b : i32 to i64
  %digits0 = func.call @append(%a_i64, %b_i64) : (i64, i64) -> i64
  %c_i64 = arith.fptosi %c : f32 to i64
  %digits1 = func.call @append(%digits0, %c_i64) : (i64, i64) -> i64
  %d_i64 = arith.fptosi %d : f32 to i64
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
