// An i8 counter from 100 to 127 in steps of 20 takes the values 100 and 120; the next step would wrap around.
// MLIR 22 lets it, and its loop goes on.
// RESULT: 220
func.func @main() -> i64 {
  %from = arith.constant 100 : i8
  %to = arith.constant 127 : i8
  %step = arith.constant 20 : i8
  %zero = arith.constant 0 : i64
  %total = scf.for %i = %from to %to step %step iter_args(%sum = %zero) -> i64 : i8 {
    %wide = arith.extsi %i : i8 to i64
    %next = arith.addi %sum, %wide : i64
    scf.yield %next : i64
  }
  return %total : i64
}
