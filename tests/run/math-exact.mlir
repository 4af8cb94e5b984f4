// Rounding, signs, classes and powers with exact results. Calls end with the right answer; each match appends a 1 bit,
// giving 2^26 - 1.
// RESULT: 67108863

func.func @main() -> i64 {
  %cm2p5_f32 = arith.constant -2.5 : f32
  %c2p5_f32 = arith.constant 2.5 : f32
  %cm0_f32 = arith.constant -0.0 : f32
  %c0_f32 = arith.constant 0.0 : f32
  %cm2_f32 = arith.constant -2.0 : f32
  %c3_f32 = arith.constant 3.0 : f32
  %cm3_f32 = arith.constant -3.0 : f32
  %c2_f32 = arith.constant 2.0 : f32
  %c3p5_f32 = arith.constant 3.5 : f32
  %c4_f32 = arith.constant 4.0 : f32
  %c6p25_f64 = arith.constant 6.25 : f64
  %c2p5_f64 = arith.constant 2.5 : f64
  %cm1_f64 = arith.constant -1.0 : f64
  %nan_f64 = arith.constant 0x7FF8000000000000 : f64
  %c0p5_f32 = arith.constant 0.5 : f32
  %c10_f32 = arith.constant 10.0 : f32
  %c4097_f32 = arith.constant 4097.0 : f32
  %cm16785408_f32 = arith.constant -16785408.0 : f32
  %c1_f32 = arith.constant 1.0 : f32
  %c2_f64 = arith.constant 2.0 : f64
  %c3_f64 = arith.constant 3.0 : f64
  %c8_f64 = arith.constant 8.0 : f64
  %cm2_i32 = arith.constant -2 : i32
  %c0p25_f64 = arith.constant 0.25 : f64
  %nan_f32 = arith.constant 0x7FC00000 : f32
  %true = arith.constant true
  %inf_f32 = arith.constant 0x7F800000 : f32
  %false = arith.constant false
  %minus_inf_f32 = arith.constant 0xFF800000 : f32
  %0 = arith.constant 0 : i64
  %1 = func.call @check_absf(%0, %cm2p5_f32, %c2p5_f32) : (i64, f32, f32) -> i64
  %2 = func.call @check_absf(%1, %cm0_f32, %c0_f32) : (i64, f32, f32) -> i64
  %3 = func.call @check_copysign(%2, %c2p5_f32, %cm0_f32, %cm2p5_f32) : (i64, f32, f32, f32) -> i64
  %4 = func.call @check_ceil(%3, %cm2p5_f32, %cm2_f32) : (i64, f32, f32) -> i64
  %5 = func.call @check_ceil(%4, %c2p5_f32, %c3_f32) : (i64, f32, f32) -> i64
  %6 = func.call @check_floor(%5, %cm2p5_f32, %cm3_f32) : (i64, f32, f32) -> i64
  %7 = func.call @check_floor(%6, %c2p5_f32, %c2_f32) : (i64, f32, f32) -> i64
  %8 = func.call @check_trunc(%7, %cm2p5_f32, %cm2_f32) : (i64, f32, f32) -> i64
  %9 = func.call @check_trunc(%8, %c2p5_f32, %c2_f32) : (i64, f32, f32) -> i64
  %10 = func.call @check_round(%9, %cm2p5_f32, %cm3_f32) : (i64, f32, f32) -> i64
  %11 = func.call @check_round(%10, %c2p5_f32, %c3_f32) : (i64, f32, f32) -> i64
  %12 = func.call @check_roundeven(%11, %c2p5_f32, %c2_f32) : (i64, f32, f32) -> i64
  %13 = func.call @check_roundeven(%12, %c3p5_f32, %c4_f32) : (i64, f32, f32) -> i64
  %14 = func.call @check_sqrt(%13, %c6p25_f64, %c2p5_f64) : (i64, f64, f64) -> i64
  %15 = func.call @check_sqrt(%14, %cm1_f64, %nan_f64) : (i64, f64, f64) -> i64
  %16 = func.call @check_rsqrt(%15, %c4_f32, %c0p5_f32) : (i64, f32, f32) -> i64
  %17 = func.call @check_fma(%16, %c2_f32, %c3_f32, %c4_f32, %c10_f32) : (i64, f32, f32, f32, f32) -> i64
  %18 = func.call @check_fma(%17, %c4097_f32, %c4097_f32, %cm16785408_f32, %c1_f32) : (i64, f32, f32, f32, f32) -> i64
  %19 = func.call @check_powf(%18, %c2_f64, %c3_f64, %c8_f64) : (i64, f64, f64, f64) -> i64
  %20 = func.call @check_fpowi(%19, %c2_f64, %cm2_i32, %c0p25_f64) : (i64, f64, i32, f64) -> i64
  %21 = func.call @check_isnan(%20, %nan_f32, %true) : (i64, f32, i1) -> i64
  %22 = func.call @check_isnan(%21, %inf_f32, %false) : (i64, f32, i1) -> i64
  %23 = func.call @check_isfinite(%22, %nan_f32, %false) : (i64, f32, i1) -> i64
  %24 = func.call @check_isfinite(%23, %minus_inf_f32, %false) : (i64, f32, i1) -> i64
  %25 = func.call @check_isfinite(%24, %cm0_f32, %true) : (i64, f32, i1) -> i64
  %26 = func.call @check_isfinite(%25, %c2_f32, %true) : (i64, f32, i1) -> i64
  return %26 : i64
}

func.func @check_absf(%bits: i64, %a: f32, %want: f32) -> i64 {
  %got = math.absf %a : f32
  %ok = func.call @same_f32(%got, %want) : (f32, f32) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_copysign(%bits: i64, %a: f32, %b: f32, %want: f32) -> i64 {
  %got = math.copysign %a, %b : f32
  %ok = func.call @same_f32(%got, %want) : (f32, f32) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_ceil(%bits: i64, %a: f32, %want: f32) -> i64 {
  %got = math.ceil %a : f32
  %ok = func.call @same_f32(%got, %want) : (f32, f32) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_floor(%bits: i64, %a: f32, %want: f32) -> i64 {
  %got = math.floor %a : f32
  %ok = func.call @same_f32(%got, %want) : (f32, f32) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_trunc(%bits: i64, %a: f32, %want: f32) -> i64 {
  %got = math.trunc %a : f32
  %ok = func.call @same_f32(%got, %want) : (f32, f32) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_round(%bits: i64, %a: f32, %want: f32) -> i64 {
  %got = math.round %a : f32
  %ok = func.call @same_f32(%got, %want) : (f32, f32) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_roundeven(%bits: i64, %a: f32, %want: f32) -> i64 {
  %got = math.roundeven %a : f32
  %ok = func.call @same_f32(%got, %want) : (f32, f32) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_sqrt(%bits: i64, %a: f64, %want: f64) -> i64 {
  %got = math.sqrt %a : f64
  %ok = func.call @same_f64(%got, %want) : (f64, f64) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_rsqrt(%bits: i64, %a: f32, %want: f32) -> i64 {
  %got = math.rsqrt %a : f32
  %ok = func.call @same_f32(%got, %want) : (f32, f32) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_fma(%bits: i64, %a: f32, %b: f32, %c: f32, %want: f32) -> i64 {
  %got = math.fma %a, %b, %c : f32
  %ok = func.call @same_f32(%got, %want) : (f32, f32) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_powf(%bits: i64, %a: f64, %b: f64, %want: f64) -> i64 {
  %got = math.powf %a, %b : f64
  %ok = func.call @same_f64(%got, %want) : (f64, f64) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_fpowi(%bits: i64, %a: f64, %b: i32, %want: f64) -> i64 {
  %got = math.fpowi %a, %b : f64, i32
  %ok = func.call @same_f64(%got, %want) : (f64, f64) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_isnan(%bits: i64, %a: f32, %want: i1) -> i64 {
  %got = math.isnan %a : f32
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_isfinite(%bits: i64, %a: f32, %want: i1) -> i64 {
  %got = math.isfinite %a : f32
  %ok = arith.cmpi eq, %got, %want : i1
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

// True for equal bits, so that the two zeros differ, or for two NaNs.
func.func @same_f64(%a: f64, %b: f64) -> i1 {
  %a_bits = arith.bitcast %a : f64 to i64
  %b_bits = arith.bitcast %b : f64 to i64
  %equal = arith.cmpi eq, %a_bits, %b_bits : i64
  %a_nan = arith.cmpf uno, %a, %a : f64
  %b_nan = arith.cmpf uno, %b, %b : f64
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
