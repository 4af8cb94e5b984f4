// A region of several blocks and two exits, inside a loop: even trips give i, odd ones 10 * i, so 0 + 10 + 2 + 30.
// RESULT: 42

func.func @main() -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c4_i64 = arith.constant 4 : i64
  %c10_i64 = arith.constant 10 : i64
  %sum = scf.for %i = %c0_i64 to %c4_i64 step %c1_i64 iter_args(%before = %c0_i64) -> i64 : i64 {
    %term = scf.execute_region -> i64 {
      %odd = arith.trunci %i : i64 to i1
      cf.cond_br %odd, ^scale(%c10_i64 : i64), ^keep
    ^scale(%factor: i64):
      %scaled = arith.muli %i, %factor : i64
      scf.yield %scaled : i64
    ^keep:
      scf.yield %i : i64
    }
    %after = arith.addi %before, %term : i64
    scf.yield %after : i64
  }
  return %sum : i64
}
