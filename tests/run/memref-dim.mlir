// Sizes 2, 7, 4 by an index known only at run time: from the ranked buffer, then from the unranked one.
// RESULT: 20704020704

func.func @main() -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %m = memref.alloca(%c7) : memref<2x?x4xi8>
  %erased = memref.cast %m : memref<2x?x4xi8> to memref<*xi8>
  %ranked = scf.for %i = %c0 to %c3 step %c1 iter_args(%before = %c0_i64) -> i64 {
    %size = memref.dim %m, %i : memref<2x?x4xi8>
    %wide = arith.index_cast %size : index to i64
    %after = func.call @append(%before, %wide) : (i64, i64) -> i64
    scf.yield %after : i64
  }
  %rank = memref.rank %erased : memref<*xi8>
  %both = scf.for %i = %c0 to %rank step %c1 iter_args(%before = %ranked) -> i64 {
    %size = memref.dim %erased, %i : memref<*xi8>
    %wide = arith.index_cast %size : index to i64
    %after = func.call @append(%before, %wide) : (i64, i64) -> i64
    scf.yield %after : i64
  }
  return %both : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
