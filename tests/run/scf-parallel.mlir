// Over i in 1, 2 and j in 1, 3, 5, i * j sums to 27, or 37 from a start of 10, and peaks at 10. An empty range leaves
// its start, 7.
// RESULT: 371007

func.func @main() -> i64 {
  %c0_i32 = arith.constant 0 : i32
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  %c7 = arith.constant 7 : index
  %c10 = arith.constant 10 : index
  %r:2 = scf.parallel (%i, %j) = (%c1, %c1) to (%c3, %c6) step (%c1, %c2) init (%c10, %c0_i32) -> (index, i32) {
    %product = arith.muli %i, %j : index
    %narrow = arith.index_cast %product : index to i32
    scf.reduce(%product, %narrow : index, i32) {
    ^bb0(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      scf.reduce.return %sum : index
    }, {
    ^bb0(%a: i32, %b: i32):
      %peak = arith.maxsi %a, %b : i32
      scf.reduce.return %peak : i32
    }
  }
  %empty = scf.parallel (%i) = (%c3) to (%c3) step (%c1) init (%c7) -> index {
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      %product = arith.muli %a, %b : index
      scf.reduce.return %product : index
    }
  }
  %r_0_i64 = arith.index_cast %r#0 : index to i64
  %r_1_i64 = arith.extsi %r#1 : i32 to i64
  %digits0 = func.call @append(%r_0_i64, %r_1_i64) : (i64, i64) -> i64
  %empty_i64 = arith.index_cast %empty : index to i64
  %digits1 = func.call @append(%digits0, %empty_i64) : (i64, i64) -> i64
  return %digits1 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
