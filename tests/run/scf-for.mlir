// Bounds are signed: -3, 0, 3, 6 is 4 trips that sum to 6. Empty and backward ranges make no trip and give 0 and 0.
// RESULT: 40600000000

func.func @count(%from: i32, %to: i32) -> (index, i32) {
  %c0_i32 = arith.constant 0 : i32
  %c3_i32 = arith.constant 3 : i32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %from to %to step %c3_i32 iter_args(%trips = %c0, %sum = %c0_i32) -> (index, i32) : i32 {
    %more = arith.addi %trips, %c1 : index
    %total = arith.addi %sum, %i : i32
    scf.yield %more, %total : index, i32
  }
  return %r#0, %r#1 : index, i32
}

func.func @main() -> i64 {
  %cm3_i32 = arith.constant -3 : i32
  %c7_i32 = arith.constant 7 : i32
  %a, %b = call @count(%cm3_i32, %c7_i32) : (i32, i32) -> (index, i32)
  %c, %d = call @count(%c7_i32, %c7_i32) : (i32, i32) -> (index, i32)
  %e, %f = call @count(%c7_i32, %cm3_i32) : (i32, i32) -> (index, i32)
  %a_i64 = arith.index_cast %a : index to i64
  %b_i64 = arith.extsi %b : i32 to i64
  %digits0 = func.call @append(%a_i64, %b_i64) : (i64, i64) -> i64
  %c_i64 = arith.index_cast %c : index to i64
  %digits1 = func.call @append(%digits0, %c_i64) : (i64, i64) -> i64
  %d_i64 = arith.extsi %d : i32 to i64
  %digits2 = func.call @append(%digits1, %d_i64) : (i64, i64) -> i64
  %e_i64 = arith.index_cast %e : index to i64
  %digits3 = func.call @append(%digits2, %e_i64) : (i64, i64) -> i64
  %f_i64 = arith.extsi %f : i32 to i64
  %digits4 = func.call @append(%digits3, %f_i64) : (i64, i64) -> i64
  return %digits4 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
