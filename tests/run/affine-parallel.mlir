// Over i in -3, -1 and j in 1, 2, 3, i * j sums to -24, and its greatest value is -1. The last two digits are the
// least of no numbers, which is 63 in `si7`.
// PASSES: --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// RESULT: -240163

func.func @main() -> i64 {
  %c4 = arith.constant 4 : index
  %c100 = arith.constant 100 : i64
  %r:2 = affine.parallel (%i, %j) = (-3, max(1, 0)) to (0, min(symbol(%c4), 9)) step (2, 1) reduce ("addi", "maxs") -> (i64, si64) {
    %product = arith.muli %i, %j : index
    %x = arith.index_cast %product : index to i64
    %signed = builtin.unrealized_conversion_cast %x : i64 to si64
    affine.yield %x, %signed : i64, si64
  }
  %none = affine.parallel (%i) = (4) to (4) reduce ("mins") -> si7 {
    %x = arith.index_cast %i : index to i7
    %signed = builtin.unrealized_conversion_cast %x : i7 to si7
    affine.yield %signed : si7
  }
  %greatest = builtin.unrealized_conversion_cast %r#1 : si64 to i64
  %narrow = builtin.unrealized_conversion_cast %none : si7 to i7
  %least = arith.extsi %narrow : i7 to i64
  %0 = arith.muli %r#0, %c100 : i64
  %1 = arith.addi %0, %greatest : i64
  %2 = arith.muli %1, %c100 : i64
  %3 = arith.subi %2, %least : i64
  return %3 : i64
}
