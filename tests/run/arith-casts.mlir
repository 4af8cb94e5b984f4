// Every cast, on values where signedness or rounding shows. Calls end with the right answer; each match appends a 1
// bit, giving 2^19 - 1.
// RESULT: 524287

func.func @main() -> i64 {
  %cm1_i8 = arith.constant -1 : i8
  %cm1_i32 = arith.constant -1 : i32
  %true = arith.constant true
  %c255_i32 = arith.constant 255 : i32
  %c511_i32 = arith.constant 511 : i32
  %c1p5_f16 = arith.constant 1.5 : f16
  %c1p5_f64 = arith.constant 1.5 : f64
  %inf_f16 = arith.constant 0x7C00 : f16
  %inf_f64 = arith.constant 0x7FF0000000000000 : f64
  %c16777217_f64 = arith.constant 16777217.0 : f64
  %c16777216_f32 = arith.constant 16777216.0 : f32
  %c16777219_f64 = arith.constant 16777219.0 : f64
  %c16777220_f32 = arith.constant 16777220.0 : f32
  %cm1_f32 = arith.constant -1.0 : f32
  %c255_f32 = arith.constant 255.0 : f32
  %cm2p75_f32 = arith.constant -2.75 : f32
  %cm2_i32 = arith.constant -2 : i32
  %c255p5_f32 = arith.constant 255.5 : f32
  %cm0_f32 = arith.constant -0.0 : f32
  %min_i32 = arith.constant -2147483648 : i32
  %cm1 = arith.constant -1 : index
  %c255 = arith.constant 255 : index
  %c511 = arith.constant 511 : index
  %cm1_i64 = arith.constant -1 : i64
  %cm1_i128 = arith.constant -1 : i128
  %c18446744073709551615_i128 = arith.constant 18446744073709551615 : i128
  %0 = arith.constant 0 : i64
  %1 = func.call @check_extsi(%0, %cm1_i8, %cm1_i32) : (i64, i8, i32) -> i64
  %2 = func.call @check_extsi_bit(%1, %true, %cm1_i32) : (i64, i1, i32) -> i64
  %3 = func.call @check_extui(%2, %cm1_i8, %c255_i32) : (i64, i8, i32) -> i64
  %4 = func.call @check_trunci(%3, %c511_i32, %cm1_i8) : (i64, i32, i8) -> i64
  %5 = func.call @check_extf(%4, %c1p5_f16, %c1p5_f64) : (i64, f16, f64) -> i64
  %6 = func.call @check_extf(%5, %inf_f16, %inf_f64) : (i64, f16, f64) -> i64
  %7 = func.call @check_truncf(%6, %c16777217_f64, %c16777216_f32) : (i64, f64, f32) -> i64
  %8 = func.call @check_truncf(%7, %c16777219_f64, %c16777220_f32) : (i64, f64, f32) -> i64
  %9 = func.call @check_sitofp(%8, %cm1_i8, %cm1_f32) : (i64, i8, f32) -> i64
  %10 = func.call @check_uitofp(%9, %cm1_i8, %c255_f32) : (i64, i8, f32) -> i64
  %11 = func.call @check_fptosi(%10, %cm2p75_f32, %cm2_i32) : (i64, f32, i32) -> i64
  %12 = func.call @check_fptoui(%11, %c255p5_f32, %cm1_i8) : (i64, f32, i8) -> i64
  %13 = func.call @check_bitcast(%12, %cm0_f32, %min_i32) : (i64, f32, i32) -> i64
  %14 = func.call @check_to_index(%13, %cm1_i8, %cm1) : (i64, i8, index) -> i64
  %15 = func.call @check_to_index_unsigned(%14, %cm1_i8, %c255) : (i64, i8, index) -> i64
  %16 = func.call @check_from_index(%15, %c511, %cm1_i8) : (i64, index, i8) -> i64
  %17 = func.call @check_same_width(%16, %cm1, %cm1_i64) : (i64, index, i64) -> i64
  %18 = func.call @check_widen(%17, %cm1, %cm1_i128) : (i64, index, i128) -> i64
  %19 = func.call @check_widen_unsigned(%18, %cm1, %c18446744073709551615_i128) : (i64, index, i128) -> i64
  return %19 : i64
}

func.func @check_extsi(%bits: i64, %a: i8, %want: i32) -> i64 {
  %got = arith.extsi %a : i8 to i32
  %ok = arith.cmpi eq, %got, %want : i32
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_extsi_bit(%bits: i64, %a: i1, %want: i32) -> i64 {
  %got = arith.extsi %a : i1 to i32
  %ok = arith.cmpi eq, %got, %want : i32
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_extui(%bits: i64, %a: i8, %want: i32) -> i64 {
  %got = arith.extui %a : i8 to i32
  %ok = arith.cmpi eq, %got, %want : i32
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_trunci(%bits: i64, %a: i32, %want: i8) -> i64 {
  %got = arith.trunci %a : i32 to i8
  %ok = arith.cmpi eq, %got, %want : i8
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_extf(%bits: i64, %a: f16, %want: f64) -> i64 {
  %got = arith.extf %a : f16 to f64
  %ok = func.call @same_f64(%got, %want) : (f64, f64) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_truncf(%bits: i64, %a: f64, %want: f32) -> i64 {
  %got = arith.truncf %a : f64 to f32
  %ok = func.call @same_f32(%got, %want) : (f32, f32) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_sitofp(%bits: i64, %a: i8, %want: f32) -> i64 {
  %got = arith.sitofp %a : i8 to f32
  %ok = func.call @same_f32(%got, %want) : (f32, f32) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_uitofp(%bits: i64, %a: i8, %want: f32) -> i64 {
  %got = arith.uitofp %a : i8 to f32
  %ok = func.call @same_f32(%got, %want) : (f32, f32) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_fptosi(%bits: i64, %a: f32, %want: i32) -> i64 {
  %got = arith.fptosi %a : f32 to i32
  %ok = arith.cmpi eq, %got, %want : i32
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_fptoui(%bits: i64, %a: f32, %want: i8) -> i64 {
  %got = arith.fptoui %a : f32 to i8
  %ok = arith.cmpi eq, %got, %want : i8
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_bitcast(%bits: i64, %a: f32, %want: i32) -> i64 {
  %got = arith.bitcast %a : f32 to i32
  %ok = arith.cmpi eq, %got, %want : i32
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_to_index(%bits: i64, %a: i8, %want: index) -> i64 {
  %got = arith.index_cast %a : i8 to index
  %ok = arith.cmpi eq, %got, %want : index
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_to_index_unsigned(%bits: i64, %a: i8, %want: index) -> i64 {
  %got = arith.index_castui %a : i8 to index
  %ok = arith.cmpi eq, %got, %want : index
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_from_index(%bits: i64, %a: index, %want: i8) -> i64 {
  %got = arith.index_cast %a : index to i8
  %ok = arith.cmpi eq, %got, %want : i8
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_same_width(%bits: i64, %a: index, %want: i64) -> i64 {
  %got = arith.index_castui %a : index to i64
  %ok = arith.cmpi eq, %got, %want : i64
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_widen(%bits: i64, %a: index, %want: i128) -> i64 {
  %got = arith.index_cast %a : index to i128
  %ok = arith.cmpi eq, %got, %want : i128
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_widen_unsigned(%bits: i64, %a: index, %want: i128) -> i64 {
  %got = arith.index_castui %a : index to i128
  %ok = arith.cmpi eq, %got, %want : i128
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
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
