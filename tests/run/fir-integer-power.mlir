// 3 ** 5 + (-1) ** -3 + 2 ** -1 + 1 ** -9 + 7 ** 0, since a quotient of integers is rounded toward zero.
// PASSES: --fir-to-llvm-ir
// RESULT: 244

func.func @power_plus(%x: i64, %n: i64, %more: i64) -> i64 {
  %0 = math.ipowi %x, %n : i64
  %1 = arith.addi %0, %more : i64
  return %1 : i64
}

func.func @main() -> i64 {
  %c-9 = arith.constant -9 : i64
  %c-3 = arith.constant -3 : i64
  %c-1 = arith.constant -1 : i64
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %c3 = arith.constant 3 : i64
  %c5 = arith.constant 5 : i64
  %c7 = arith.constant 7 : i64
  %0 = call @power_plus(%c3, %c5, %c0) : (i64, i64, i64) -> i64
  %1 = call @power_plus(%c-1, %c-3, %0) : (i64, i64, i64) -> i64
  %2 = call @power_plus(%c2, %c-1, %1) : (i64, i64, i64) -> i64
  %3 = call @power_plus(%c1, %c-9, %2) : (i64, i64, i64) -> i64
  %4 = call @power_plus(%c7, %c0, %3) : (i64, i64, i64) -> i64
  return %4 : i64
}
