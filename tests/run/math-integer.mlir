// Bit counts and absolute values, defined at 0 and the minimum. Calls end with the right answer; each match appends a 1
// bit, giving 2^9 - 1.
// RESULT: 511

func.func @main() -> i64 {
  %cm7_i32 = arith.constant -7 : i32
  %c7_i32 = arith.constant 7 : i32
  %min_i32 = arith.constant -2147483648 : i32
  %c0_i32 = arith.constant 0 : i32
  %c32_i32 = arith.constant 32 : i32
  %c1_i32 = arith.constant 1 : i32
  %c31_i32 = arith.constant 31 : i32
  %cm1_i32 = arith.constant -1 : i32
  %c0_i16 = arith.constant 0 : i16
  %c16_i16 = arith.constant 16 : i16
  %c8_i16 = arith.constant 8 : i16
  %c3_i16 = arith.constant 3 : i16
  %cm1_i64 = arith.constant -1 : i64
  %c64_i64 = arith.constant 64 : i64
  %c10_i64 = arith.constant 10 : i64
  %c2_i64 = arith.constant 2 : i64
  %0 = arith.constant 0 : i64
  %1 = func.call @check_absi(%0, %cm7_i32, %c7_i32) : (i64, i32, i32) -> i64
  %2 = func.call @check_absi(%1, %min_i32, %min_i32) : (i64, i32, i32) -> i64
  %3 = func.call @check_ctlz(%2, %c0_i32, %c32_i32) : (i64, i32, i32) -> i64
  %4 = func.call @check_ctlz(%3, %c1_i32, %c31_i32) : (i64, i32, i32) -> i64
  %5 = func.call @check_ctlz(%4, %cm1_i32, %c0_i32) : (i64, i32, i32) -> i64
  %6 = func.call @check_cttz(%5, %c0_i16, %c16_i16) : (i64, i16, i16) -> i64
  %7 = func.call @check_cttz(%6, %c8_i16, %c3_i16) : (i64, i16, i16) -> i64
  %8 = func.call @check_ctpop(%7, %cm1_i64, %c64_i64) : (i64, i64, i64) -> i64
  %9 = func.call @check_ctpop(%8, %c10_i64, %c2_i64) : (i64, i64, i64) -> i64
  return %9 : i64
}

func.func @check_absi(%bits: i64, %a: i32, %want: i32) -> i64 {
  %got = math.absi %a : i32
  %ok = arith.cmpi eq, %got, %want : i32
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_ctlz(%bits: i64, %a: i32, %want: i32) -> i64 {
  %got = math.ctlz %a : i32
  %ok = arith.cmpi eq, %got, %want : i32
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_cttz(%bits: i64, %a: i16, %want: i16) -> i64 {
  %got = math.cttz %a : i16
  %ok = arith.cmpi eq, %got, %want : i16
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_ctpop(%bits: i64, %a: i64, %want: i64) -> i64 {
  %got = math.ctpop %a : i64
  %ok = arith.cmpi eq, %got, %want : i64
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @record(%bits: i64, %ok: i1) -> i64 {
  %shifted = arith.addi %bits, %bits : i64
  %bit = arith.extui %ok : i1 to i64
  %next = arith.addi %shifted, %bit : i64
  return %next : i64
}
