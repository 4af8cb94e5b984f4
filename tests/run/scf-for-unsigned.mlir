// As an unsigned i8, -56 is 200: 100 to 200 in steps of 10 makes 10 trips, where a signed loop would make none.
// RESULT: 10

func.func @count(%from: i8, %to: i8) -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c10_i8 = arith.constant 10 : i8
  %trips = scf.for unsigned %i = %from to %to step %c10_i8 iter_args(%before = %c0_i64) -> i64 : i8 {
    %after = arith.addi %before, %c1_i64 : i64
    scf.yield %after : i64
  }
  return %trips : i64
}

func.func @main() -> i64 {
  %cm56_i8 = arith.constant -56 : i8
  %c100_i8 = arith.constant 100 : i8
  %trips = call @count(%c100_i8, %cm56_i8) : (i8, i8) -> i64
  return %trips : i64
}
