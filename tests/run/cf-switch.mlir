// Cases pass operands, share a block and may be negative: -1 gives 11, 0 gives 22, 7 gives 33, and 5 the default, 44.
// MLIR 22 crashes when it translates an llvm.switch that has no cases and passes an operand.
// RESULT: 11223344

func.func @classify(%flag: i8) -> i64 {
  %c11_i64 = arith.constant 11 : i64
  %c22_i64 = arith.constant 22 : i64
  %c44_i64 = arith.constant 44 : i64
  cf.switch %flag : i8, [
    default: ^done(%c44_i64 : i64),
    -1: ^done(%c11_i64 : i64),
    0: ^zero,
    7: ^sum(%c11_i64, %c22_i64 : i64, i64)
  ]
^zero:
  cf.switch %flag : i8, [
    default: ^done(%c22_i64 : i64)
  ]
^sum(%a: i64, %b: i64):
  %total = arith.addi %a, %b : i64
  cf.br ^done(%total : i64)
^done(%result: i64):
  return %result : i64
}

func.func @main() -> i64 {
  %cm1_i8 = arith.constant -1 : i8
  %c0_i8 = arith.constant 0 : i8
  %c5_i8 = arith.constant 5 : i8
  %c7_i8 = arith.constant 7 : i8
  %a = call @classify(%cm1_i8) : (i8) -> i64
  %b = call @classify(%c0_i8) : (i8) -> i64
  %c = call @classify(%c7_i8) : (i8) -> i64
  %d = call @classify(%c5_i8) : (i8) -> i64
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
