// An index has 64 bits. Shows that, the constant 42, true and false.
// RESULT: 64420100

func.func @main() -> i64 {
  %width = index.sizeof
  %number = index.constant 42
  %yes = index.bool.constant true
  %no = index.bool.constant false
  %width_i64 = arith.index_cast %width : index to i64
  %number_i64 = arith.index_cast %number : index to i64
  %digits0 = func.call @append(%width_i64, %number_i64) : (i64, i64) -> i64
  %yes_i64 = arith.extui %yes : i1 to i64
  %digits1 = func.call @append(%digits0, %yes_i64) : (i64, i64) -> i64
  %no_i64 = arith.extui %no : i1 to i64
  %digits2 = func.call @append(%digits1, %no_i64) : (i64, i64) -> i64
  return %digits2 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
