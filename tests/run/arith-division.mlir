// Truncating division, remainders, minima and maxima. Calls end with the right answer; each match appends a 1 bit,
// giving 2^13 - 1.
// PASSES: --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// PASSES: --arith-expand --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// RESULT: 8191

func.func @main() -> i64 {
  %cm7_i32 = arith.constant -7 : i32
  %c2_i32 = arith.constant 2 : i32
  %cm3_i32 = arith.constant -3 : i32
  %c7_i32 = arith.constant 7 : i32
  %cm2_i32 = arith.constant -2 : i32
  %min_i32 = arith.constant -2147483648 : i32
  %cm1073741824_i32 = arith.constant -1073741824 : i32
  %cm1_i32 = arith.constant -1 : i32
  %max_i32 = arith.constant 2147483647 : i32
  %c0_i32 = arith.constant 0 : i32
  %c1_i32 = arith.constant 1 : i32
  %0 = arith.constant 0 : i64
  %1 = func.call @check_divsi(%0, %cm7_i32, %c2_i32, %cm3_i32) : (i64, i32, i32, i32) -> i64
  %2 = func.call @check_divsi(%1, %c7_i32, %cm2_i32, %cm3_i32) : (i64, i32, i32, i32) -> i64
  %3 = func.call @check_divsi(%2, %min_i32, %c2_i32, %cm1073741824_i32) : (i64, i32, i32, i32) -> i64
  %4 = func.call @check_divui(%3, %cm1_i32, %c2_i32, %max_i32) : (i64, i32, i32, i32) -> i64
  %5 = func.call @check_divui(%4, %c7_i32, %cm2_i32, %c0_i32) : (i64, i32, i32, i32) -> i64
  %6 = func.call @check_remsi(%5, %cm7_i32, %c2_i32, %cm1_i32) : (i64, i32, i32, i32) -> i64
  %7 = func.call @check_remsi(%6, %c7_i32, %cm2_i32, %c1_i32) : (i64, i32, i32, i32) -> i64
  %8 = func.call @check_remui(%7, %cm7_i32, %c2_i32, %c1_i32) : (i64, i32, i32, i32) -> i64
  %9 = func.call @check_remui(%8, %c7_i32, %cm2_i32, %c7_i32) : (i64, i32, i32, i32) -> i64
  %10 = func.call @check_minsi(%9, %min_i32, %max_i32, %min_i32) : (i64, i32, i32, i32) -> i64
  %11 = func.call @check_minui(%10, %min_i32, %max_i32, %max_i32) : (i64, i32, i32, i32) -> i64
  %12 = func.call @check_maxsi(%11, %min_i32, %max_i32, %max_i32) : (i64, i32, i32, i32) -> i64
  %13 = func.call @check_maxui(%12, %min_i32, %max_i32, %min_i32) : (i64, i32, i32, i32) -> i64
  return %13 : i64
}

func.func @check_divsi(%bits: i64, %a: i32, %b: i32, %want: i32) -> i64 {
  %got = arith.divsi %a, %b : i32
  %ok = arith.cmpi eq, %got, %want : i32
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_divui(%bits: i64, %a: i32, %b: i32, %want: i32) -> i64 {
  %got = arith.divui %a, %b : i32
  %ok = arith.cmpi eq, %got, %want : i32
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_remsi(%bits: i64, %a: i32, %b: i32, %want: i32) -> i64 {
  %got = arith.remsi %a, %b : i32
  %ok = arith.cmpi eq, %got, %want : i32
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_remui(%bits: i64, %a: i32, %b: i32, %want: i32) -> i64 {
  %got = arith.remui %a, %b : i32
  %ok = arith.cmpi eq, %got, %want : i32
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_minsi(%bits: i64, %a: i32, %b: i32, %want: i32) -> i64 {
  %got = arith.minsi %a, %b : i32
  %ok = arith.cmpi eq, %got, %want : i32
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_minui(%bits: i64, %a: i32, %b: i32, %want: i32) -> i64 {
  %got = arith.minui %a, %b : i32
  %ok = arith.cmpi eq, %got, %want : i32
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_maxsi(%bits: i64, %a: i32, %b: i32, %want: i32) -> i64 {
  %got = arith.maxsi %a, %b : i32
  %ok = arith.cmpi eq, %got, %want : i32
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_maxui(%bits: i64, %a: i32, %b: i32, %want: i32) -> i64 {
  %got = arith.maxui %a, %b : i32
  %ok = arith.cmpi eq, %got, %want : i32
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @record(%bits: i64, %ok: i1) -> i64 {
  %shifted = arith.addi %bits, %bits : i64
  %bit = arith.extui %ok : i1 to i64
  %next = arith.addi %shifted, %bit : i64
  return %next : i64
}
