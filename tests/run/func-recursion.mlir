// Each frame keeps its own stack slot across the calls below it. The 12th Fibonacci number is 144.
// RESULT: 144

func.func private @fibonacci(%n: i64) -> i64 {
  %c1_i64 = arith.constant 1 : i64
  %c2_i64 = arith.constant 2 : i64
  %small = arith.cmpi slt, %n, %c2_i64 : i64
  cf.cond_br %small, ^base, ^recurse
^base:
  return %n : i64
^recurse:
  %slot = memref.alloca() : memref<i64>
  %one_less = arith.subi %n, %c1_i64 : i64
  %two_less = arith.subi %n, %c2_i64 : i64
  %a = call @fibonacci(%one_less) : (i64) -> i64
  memref.store %a, %slot[] : memref<i64>
  %b = call @fibonacci(%two_less) : (i64) -> i64
  %kept = memref.load %slot[] : memref<i64>
  %sum = arith.addi %kept, %b : i64
  return %sum : i64
}

func.func @main() -> i64 {
  %c12_i64 = arith.constant 12 : i64
  %result = call @fibonacci(%c12_i64) : (i64) -> i64
  return %result : i64
}
