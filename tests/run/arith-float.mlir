// Float arithmetic, with rounding, signed zeros and infinities. Calls end with the right answer; each match appends a 1
// bit, giving 2^15 - 1.
// RESULT: 32767

func.func @main() -> i64 {
  %c1p5_f32 = arith.constant 1.5 : f32
  %c2_f32 = arith.constant 2.0 : f32
  %c3p5_f32 = arith.constant 3.5 : f32
  %c16777216_f32 = arith.constant 16777216.0 : f32
  %c1_f32 = arith.constant 1.0 : f32
  %inf_f32 = arith.constant 0x7F800000 : f32
  %minus_inf_f32 = arith.constant 0xFF800000 : f32
  %nan_f32 = arith.constant 0x7FC00000 : f32
  %c2048_f16 = arith.constant 2048.0 : f16
  %c1_f16 = arith.constant 1.0 : f16
  %c3_f16 = arith.constant 3.0 : f16
  %c2052_f16 = arith.constant 2052.0 : f16
  %c65504_f16 = arith.constant 65504.0 : f16
  %c16_f16 = arith.constant 16.0 : f16
  %inf_f16 = arith.constant 0x7C00 : f16
  %c1p5_f64 = arith.constant 1.5 : f64
  %c2_f64 = arith.constant 2.0 : f64
  %cm0p5_f64 = arith.constant -0.5 : f64
  %cm2_f32 = arith.constant -2.0 : f32
  %c0_f32 = arith.constant 0.0 : f32
  %cm0_f32 = arith.constant -0.0 : f32
  %c3_f32 = arith.constant 3.0 : f32
  %c1_f64 = arith.constant 1.0 : f64
  %cm0_f64 = arith.constant -0.0 : f64
  %minus_inf_f64 = arith.constant 0xFFF0000000000000 : f64
  %c3_f64 = arith.constant 3.0 : f64
  %cm7_f32 = arith.constant -7.0 : f32
  %cm1_f32 = arith.constant -1.0 : f32
  %c7_f32 = arith.constant 7.0 : f32
  %0 = arith.constant 0 : i64
  %1 = func.call @check_addf(%0, %c1p5_f32, %c2_f32, %c3p5_f32) : (i64, f32, f32, f32) -> i64
  %2 = func.call @check_addf(%1, %c16777216_f32, %c1_f32, %c16777216_f32) : (i64, f32, f32, f32) -> i64
  %3 = func.call @check_addf(%2, %inf_f32, %minus_inf_f32, %nan_f32) : (i64, f32, f32, f32) -> i64
  %4 = func.call @check_addf_half(%3, %c2048_f16, %c1_f16, %c2048_f16) : (i64, f16, f16, f16) -> i64
  %5 = func.call @check_addf_half(%4, %c2048_f16, %c3_f16, %c2052_f16) : (i64, f16, f16, f16) -> i64
  %6 = func.call @check_addf_half(%5, %c65504_f16, %c16_f16, %inf_f16) : (i64, f16, f16, f16) -> i64
  %7 = func.call @check_subf(%6, %c1p5_f64, %c2_f64, %cm0p5_f64) : (i64, f64, f64, f64) -> i64
  %8 = func.call @check_mulf(%7, %cm2_f32, %c0_f32, %cm0_f32) : (i64, f32, f32, f32) -> i64
  %9 = func.call @check_mulf_fast(%8, %c1p5_f32, %c2_f32, %c3_f32) : (i64, f32, f32, f32) -> i64
  %10 = func.call @check_divf(%9, %c1_f64, %cm0_f64, %minus_inf_f64) : (i64, f64, f64, f64) -> i64
  %11 = func.call @check_divf(%10, %c3_f64, %c2_f64, %c1p5_f64) : (i64, f64, f64, f64) -> i64
  %12 = func.call @check_remf(%11, %cm7_f32, %c2_f32, %cm1_f32) : (i64, f32, f32, f32) -> i64
  %13 = func.call @check_remf(%12, %c7_f32, %cm2_f32, %c1_f32) : (i64, f32, f32, f32) -> i64
  %14 = func.call @check_negf(%13, %c0_f32, %cm0_f32) : (i64, f32, f32) -> i64
  %15 = func.call @check_negf(%14, %cm2_f32, %c2_f32) : (i64, f32, f32) -> i64
  return %15 : i64
}

func.func @check_addf(%bits: i64, %a: f32, %b: f32, %want: f32) -> i64 {
  %got = arith.addf %a, %b : f32
  %ok = func.call @same_f32(%got, %want) : (f32, f32) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_addf_half(%bits: i64, %a: f16, %b: f16, %want: f16) -> i64 {
  %got = arith.addf %a, %b : f16
  %ok = func.call @same_f16(%got, %want) : (f16, f16) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_subf(%bits: i64, %a: f64, %b: f64, %want: f64) -> i64 {
  %got = arith.subf %a, %b : f64
  %ok = func.call @same_f64(%got, %want) : (f64, f64) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_mulf(%bits: i64, %a: f32, %b: f32, %want: f32) -> i64 {
  %got = arith.mulf %a, %b : f32
  %ok = func.call @same_f32(%got, %want) : (f32, f32) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_mulf_fast(%bits: i64, %a: f32, %b: f32, %want: f32) -> i64 {
  %got = arith.mulf %a, %b fastmath<fast> : f32
  %ok = func.call @same_f32(%got, %want) : (f32, f32) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_divf(%bits: i64, %a: f64, %b: f64, %want: f64) -> i64 {
  %got = arith.divf %a, %b : f64
  %ok = func.call @same_f64(%got, %want) : (f64, f64) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_remf(%bits: i64, %a: f32, %b: f32, %want: f32) -> i64 {
  %got = arith.remf %a, %b : f32
  %ok = func.call @same_f32(%got, %want) : (f32, f32) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_negf(%bits: i64, %a: f32, %want: f32) -> i64 {
  %got = arith.negf %a : f32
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

// True for equal bits, so that the two zeros differ, or for two NaNs.
func.func @same_f16(%a: f16, %b: f16) -> i1 {
  %a_bits = arith.bitcast %a : f16 to i16
  %b_bits = arith.bitcast %b : f16 to i16
  %equal = arith.cmpi eq, %a_bits, %b_bits : i16
  %a_nan = arith.cmpf uno, %a, %a : f16
  %b_nan = arith.cmpf uno, %b, %b : f16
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
