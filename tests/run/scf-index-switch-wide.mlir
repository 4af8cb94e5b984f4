// Cases compare all 64 bits: 1 gives 11, 2^32 + 2 gives 22, and both 2^32 + 1 and 2 take the default, 99.
// mlir-opt 22 compares only the low 32 bits, and returns 11221122.
// RESULT: 11229999

func.func @classify(%n: index) -> i64 {
  %c11_i64 = arith.constant 11 : i64
  %c22_i64 = arith.constant 22 : i64
  %c99_i64 = arith.constant 99 : i64
  %result = scf.index_switch %n -> i64
  case 1 {
    scf.yield %c11_i64 : i64
  }
  case 4294967298 {
    scf.yield %c22_i64 : i64
  }
  default {
    scf.yield %c99_i64 : i64
  }
  return %result : i64
}

func.func @main() -> i64 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4294967297 = arith.constant 4294967297 : index
  %c4294967298 = arith.constant 4294967298 : index
  %a = call @classify(%c1) : (index) -> i64
  %b = call @classify(%c4294967298) : (index) -> i64
  %c = call @classify(%c4294967297) : (index) -> i64
  %d = call @classify(%c2) : (index) -> i64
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
