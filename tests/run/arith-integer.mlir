// Wrapping arithmetic, bit operations and shifts. Calls end with the right answer; each match appends a 1 bit, giving
// 2^17 - 1.
// RESULT: 131071

func.func @main() -> i64 {
  %max_i32 = arith.constant 2147483647 : i32
  %c1_i32 = arith.constant 1 : i32
  %min_i32 = arith.constant -2147483648 : i32
  %cm7_i32 = arith.constant -7 : i32
  %c2_i32 = arith.constant 2 : i32
  %cm5_i32 = arith.constant -5 : i32
  %min_i8 = arith.constant -128 : i8
  %c1_i8 = arith.constant 1 : i8
  %max_i8 = arith.constant 127 : i8
  %c2_i8 = arith.constant 2 : i8
  %c7_i8 = arith.constant 7 : i8
  %cm5_i8 = arith.constant -5 : i8
  %max_i128 = arith.constant 170141183460469231731687303715884105727 : i128
  %c2_i128 = arith.constant 2 : i128
  %cm2_i128 = arith.constant -2 : i128
  %c4294967296_i128 = arith.constant 4294967296 : i128
  %cm4294967296_i128 = arith.constant -4294967296 : i128
  %cm18446744073709551616_i128 = arith.constant -18446744073709551616 : i128
  %c12_i32 = arith.constant 12 : i32
  %c10_i32 = arith.constant 10 : i32
  %c8_i32 = arith.constant 8 : i32
  %c14_i32 = arith.constant 14 : i32
  %c6_i32 = arith.constant 6 : i32
  %c3_i32 = arith.constant 3 : i32
  %c31_i32 = arith.constant 31 : i32
  %cm1_i32 = arith.constant -1 : i32
  %cm4_i32 = arith.constant -4 : i32
  %cm2_i32 = arith.constant -2 : i32
  %c64_i8 = arith.constant 64 : i8
  %true = arith.constant true
  %false = arith.constant false
  %0 = arith.constant 0 : i64
  %1 = func.call @check_addi(%0, %max_i32, %c1_i32, %min_i32) : (i64, i32, i32, i32) -> i64
  %2 = func.call @check_addi(%1, %cm7_i32, %c2_i32, %cm5_i32) : (i64, i32, i32, i32) -> i64
  %3 = func.call @check_subi(%2, %min_i8, %c1_i8, %max_i8) : (i64, i8, i8, i8) -> i64
  %4 = func.call @check_subi(%3, %c2_i8, %c7_i8, %cm5_i8) : (i64, i8, i8, i8) -> i64
  %5 = func.call @check_muli(%4, %max_i128, %c2_i128, %cm2_i128) : (i64, i128, i128, i128) -> i64
  %6 = func.call @check_muli(%5, %c4294967296_i128, %cm4294967296_i128, %cm18446744073709551616_i128) : (i64, i128, i128, i128) -> i64
  %7 = func.call @check_andi(%6, %c12_i32, %c10_i32, %c8_i32) : (i64, i32, i32, i32) -> i64
  %8 = func.call @check_ori(%7, %c12_i32, %c10_i32, %c14_i32) : (i64, i32, i32, i32) -> i64
  %9 = func.call @check_xori(%8, %c12_i32, %c10_i32, %c6_i32) : (i64, i32, i32, i32) -> i64
  %10 = func.call @check_shli(%9, %c3_i32, %c31_i32, %min_i32) : (i64, i32, i32, i32) -> i64
  %11 = func.call @check_shrsi(%10, %min_i32, %c31_i32, %cm1_i32) : (i64, i32, i32, i32) -> i64
  %12 = func.call @check_shrsi(%11, %cm7_i32, %c1_i32, %cm4_i32) : (i64, i32, i32, i32) -> i64
  %13 = func.call @check_shrui(%12, %min_i32, %c31_i32, %c1_i32) : (i64, i32, i32, i32) -> i64
  %14 = func.call @check_addi_nsw(%13, %cm1_i32, %cm1_i32, %cm2_i32) : (i64, i32, i32, i32) -> i64
  %15 = func.call @check_muli_nuw(%14, %c64_i8, %c2_i8, %min_i8) : (i64, i8, i8, i8) -> i64
  %16 = func.call @check_select(%15, %true, %c2_i32, %c3_i32, %c2_i32) : (i64, i1, i32, i32, i32) -> i64
  %17 = func.call @check_select(%16, %false, %c2_i32, %c3_i32, %c3_i32) : (i64, i1, i32, i32, i32) -> i64
  return %17 : i64
}

func.func @check_addi(%bits: i64, %a: i32, %b: i32, %want: i32) -> i64 {
  %got = arith.addi %a, %b : i32
  %ok = arith.cmpi eq, %got, %want : i32
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_subi(%bits: i64, %a: i8, %b: i8, %want: i8) -> i64 {
  %got = arith.subi %a, %b : i8
  %ok = arith.cmpi eq, %got, %want : i8
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_muli(%bits: i64, %a: i128, %b: i128, %want: i128) -> i64 {
  %got = arith.muli %a, %b : i128
  %ok = arith.cmpi eq, %got, %want : i128
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_andi(%bits: i64, %a: i32, %b: i32, %want: i32) -> i64 {
  %got = arith.andi %a, %b : i32
  %ok = arith.cmpi eq, %got, %want : i32
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_ori(%bits: i64, %a: i32, %b: i32, %want: i32) -> i64 {
  %got = arith.ori %a, %b : i32
  %ok = arith.cmpi eq, %got, %want : i32
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_xori(%bits: i64, %a: i32, %b: i32, %want: i32) -> i64 {
  %got = arith.xori %a, %b : i32
  %ok = arith.cmpi eq, %got, %want : i32
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_shli(%bits: i64, %a: i32, %b: i32, %want: i32) -> i64 {
  %got = arith.shli %a, %b : i32
  %ok = arith.cmpi eq, %got, %want : i32
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_shrsi(%bits: i64, %a: i32, %b: i32, %want: i32) -> i64 {
  %got = arith.shrsi %a, %b : i32
  %ok = arith.cmpi eq, %got, %want : i32
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_shrui(%bits: i64, %a: i32, %b: i32, %want: i32) -> i64 {
  %got = arith.shrui %a, %b : i32
  %ok = arith.cmpi eq, %got, %want : i32
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_addi_nsw(%bits: i64, %a: i32, %b: i32, %want: i32) -> i64 {
  %got = arith.addi %a, %b overflow<nsw> : i32
  %ok = arith.cmpi eq, %got, %want : i32
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_muli_nuw(%bits: i64, %a: i8, %b: i8, %want: i8) -> i64 {
  %got = arith.muli %a, %b overflow<nuw> : i8
  %ok = arith.cmpi eq, %got, %want : i8
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_select(%bits: i64, %a: i1, %b: i32, %c: i32, %want: i32) -> i64 {
  %got = arith.select %a, %b, %c : i32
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
