// Euclid's loop finds 21 in 252 and 105, and its regions take different types. A do-while doubles 3 past 50, to 96.
// RESULT: 2196

func.func @main() -> i64 {
  %c0_i32 = arith.constant 0 : i32
  %c105_i32 = arith.constant 105 : i32
  %c252_i32 = arith.constant 252 : i32
  %c3 = arith.constant 3 : index
  %c50 = arith.constant 50 : index
  %gcd:3 = scf.while (%a = %c252_i32, %b = %c105_i32) : (i32, i32) -> (i64, i32, i32) {
    %more = arith.cmpi ne, %b, %c0_i32 : i32
    %wide = arith.extui %a : i32 to i64
    scf.condition(%more) %wide, %b, %a : i64, i32, i32
  } do {
^bb0(%unused: i64, %divisor: i32, %dividend: i32):
    %remainder = arith.remui %dividend, %divisor : i32
    scf.yield %divisor, %remainder : i32, i32
  }
  %doubled = scf.while (%n = %c3) : (index) -> index {
    %twice = arith.addi %n, %n : index
    %more = arith.cmpi ule, %twice, %c50 : index
    scf.condition(%more) %twice : index
  } do {
^bb0(%n: index):
    scf.yield %n : index
  }
  %doubled_i64 = arith.index_cast %doubled : index to i64
  %digits0 = func.call @append(%gcd#0, %doubled_i64) : (i64, i64) -> i64
  return %digits0 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
