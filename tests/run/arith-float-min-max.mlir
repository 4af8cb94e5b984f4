// NaN wins in maximumf and minimumf, and loses in the num forms. Calls end with the right answer; each match appends a
// 1 bit, giving 2^18 - 1.
// PASSES: --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// PASSES: --arith-expand --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// RESULT: 262143

func.func @main() -> i64 {
  %c1_f32 = arith.constant 1.0 : f32
  %c2_f32 = arith.constant 2.0 : f32
  %nan_f32 = arith.constant 0x7FC00000 : f32
  %cm0_f32 = arith.constant -0.0 : f32
  %c0_f32 = arith.constant 0.0 : f32
  %0 = arith.constant 0 : i64
  %1 = func.call @check_maximumf(%0, %c1_f32, %c2_f32, %c2_f32) : (i64, f32, f32, f32) -> i64
  %2 = func.call @check_maximumf(%1, %nan_f32, %c1_f32, %nan_f32) : (i64, f32, f32, f32) -> i64
  %3 = func.call @check_maximumf(%2, %c1_f32, %nan_f32, %nan_f32) : (i64, f32, f32, f32) -> i64
  %4 = func.call @check_maximumf(%3, %cm0_f32, %c0_f32, %c0_f32) : (i64, f32, f32, f32) -> i64
  %5 = func.call @check_maximumf(%4, %c0_f32, %cm0_f32, %c0_f32) : (i64, f32, f32, f32) -> i64
  %6 = func.call @check_minimumf(%5, %c1_f32, %c2_f32, %c1_f32) : (i64, f32, f32, f32) -> i64
  %7 = func.call @check_minimumf(%6, %nan_f32, %c1_f32, %nan_f32) : (i64, f32, f32, f32) -> i64
  %8 = func.call @check_minimumf(%7, %c1_f32, %nan_f32, %nan_f32) : (i64, f32, f32, f32) -> i64
  %9 = func.call @check_minimumf(%8, %cm0_f32, %c0_f32, %cm0_f32) : (i64, f32, f32, f32) -> i64
  %10 = func.call @check_minimumf(%9, %c0_f32, %cm0_f32, %cm0_f32) : (i64, f32, f32, f32) -> i64
  %11 = func.call @check_maxnumf(%10, %c1_f32, %c2_f32, %c2_f32) : (i64, f32, f32, f32) -> i64
  %12 = func.call @check_maxnumf(%11, %nan_f32, %c1_f32, %c1_f32) : (i64, f32, f32, f32) -> i64
  %13 = func.call @check_maxnumf(%12, %c1_f32, %nan_f32, %c1_f32) : (i64, f32, f32, f32) -> i64
  %14 = func.call @check_maxnumf(%13, %nan_f32, %nan_f32, %nan_f32) : (i64, f32, f32, f32) -> i64
  %15 = func.call @check_minnumf(%14, %c1_f32, %c2_f32, %c1_f32) : (i64, f32, f32, f32) -> i64
  %16 = func.call @check_minnumf(%15, %nan_f32, %c1_f32, %c1_f32) : (i64, f32, f32, f32) -> i64
  %17 = func.call @check_minnumf(%16, %c1_f32, %nan_f32, %c1_f32) : (i64, f32, f32, f32) -> i64
  %18 = func.call @check_minnumf(%17, %nan_f32, %nan_f32, %nan_f32) : (i64, f32, f32, f32) -> i64
  return %18 : i64
}

func.func @check_maximumf(%bits: i64, %a: f32, %b: f32, %want: f32) -> i64 {
  %got = arith.maximumf %a, %b : f32
  %ok = func.call @same_f32(%got, %want) : (f32, f32) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_minimumf(%bits: i64, %a: f32, %b: f32, %want: f32) -> i64 {
  %got = arith.minimumf %a, %b : f32
  %ok = func.call @same_f32(%got, %want) : (f32, f32) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_maxnumf(%bits: i64, %a: f32, %b: f32, %want: f32) -> i64 {
  %got = arith.maxnumf %a, %b : f32
  %ok = func.call @same_f32(%got, %want) : (f32, f32) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_minnumf(%bits: i64, %a: f32, %b: f32, %want: f32) -> i64 {
  %got = arith.minnumf %a, %b : f32
  %ok = func.call @same_f32(%got, %want) : (f32, f32) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

// True for equal bits, so that the two zeros differ, or for two NaNs.
func.func @same_f32(%a: f32, %b: f32) -> i1 {
  %a_bits = arith.bitcast %a : f32 to i32
  %b_bits = arith.bitcast %b : f32 to i32
  %equal = arith.cmpi eq, %a_bits, %b_bits : i32
  %a_nan = arith.cmpf uno, %a, %a : f32
  %b_nan = arith.cmpf uno, %b, %b : f32
  %both_nan = arith.andi %a_nan, %b_nan : i1
  %same = arith.ori %equal, %both_nan : i1
  return %same : i1
}

func.func @record(%bits: i64, %ok: i1) -> i64 {
  %shifted = arith.addi %bits, %bits : i64
  %bit = arith.extui %ok : i1 to i64
  %next = arith.addi %shifted, %bit : i64
  return %next : i64
}
