// Poison of any type is harmless while it is not chosen: a select passes over it for 8, and a loop replaces it with 2.
// RESULT: 802

func.func @main() -> i64 {
  %false = arith.constant false
  %c8_i32 = arith.constant 8 : i32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %integer = ub.poison : i32
  %index = ub.poison : index
  %vector = ub.poison : vector<4xf32>
  %chosen = arith.select %false, %integer, %c8_i32 : i32
  %last:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%before = %index, %lanes = %vector) -> (index, vector<4xf32>) {
    scf.yield %i, %lanes : index, vector<4xf32>
  }
  %chosen_i64 = arith.extsi %chosen : i32 to i64
  %last_0_i64 = arith.index_cast %last#0 : index to i64
  %digits0 = func.call @append(%chosen_i64, %last_0_i64) : (i64, i64) -> i64
  return %digits0 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
