// 12 passes the first assertion and fails the second, which prints its own message and aborts.
// ABORTS: n must be below 10

func.func @checked(%n: i64) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c10_i64 = arith.constant 10 : i64
  %positive = arith.cmpi sgt, %n, %c0_i64 : i64
  cf.assert %positive, "n must be positive"
  %small = arith.cmpi slt, %n, %c10_i64 : i64
  cf.assert %small, "n must be below 10"
  return %n : i64
}

func.func @main() -> i64 {
  %c12_i64 = arith.constant 12 : i64
  %result = call @checked(%c12_i64) : (i64) -> i64
  return %result : i64
}
