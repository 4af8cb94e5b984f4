// Case 5 gives 11, case 0 gives 22, case -2 gives 33, and 3 takes the default, 99.
// RESULT: 11223399

func.func @classify(%n: index) -> i64 {
  %c11_i64 = arith.constant 11 : i64
  %c22_i64 = arith.constant 22 : i64
  %c33_i64 = arith.constant 33 : i64
  %c99_i64 = arith.constant 99 : i64
  %result = scf.index_switch %n -> i64
  case 5 {
    scf.yield %c11_i64 : i64
  }
  case 0 {
    scf.yield %c22_i64 : i64
  }
  case -2 {
    scf.yield %c33_i64 : i64
  }
  default {
    scf.yield %c99_i64 : i64
  }
  return %result : i64
}

func.func @main() -> i64 {
  %cm2 = arith.constant -2 : index
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %a = call @classify(%c5) : (index) -> i64
  %b = call @classify(%c0) : (index) -> i64
  %c = call @classify(%cm2) : (index) -> i64
  %d = call @classify(%c3) : (index) -> i64
  %digits0 = func.call @append(%a, %b) : (i64, i64) -> i64
  %digits1 = func.call @append(%digits0, %c) : (i64, i64) -> i64
  %digits2 = func.call @append(%digits1, %d) : (i64, i64) -> i64
  return %digits2 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
