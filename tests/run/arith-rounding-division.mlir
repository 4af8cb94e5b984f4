// Ceiling and floor division, for all signs and at the limits. Calls end with the right answer; each match appends a 1
// bit, giving 2^33 - 1.
// PASSES: --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// PASSES: --arith-expand --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// RESULT: 8589934591

func.func @main() -> i64 {
  %c7_i32 = arith.constant 7 : i32
  %c2_i32 = arith.constant 2 : i32
  %c4_i32 = arith.constant 4 : i32
  %cm7_i32 = arith.constant -7 : i32
  %cm3_i32 = arith.constant -3 : i32
  %cm2_i32 = arith.constant -2 : i32
  %c6_i32 = arith.constant 6 : i32
  %c3_i32 = arith.constant 3 : i32
  %cm6_i32 = arith.constant -6 : i32
  %c0_i32 = arith.constant 0 : i32
  %c1_i32 = arith.constant 1 : i32
  %min_i32 = arith.constant -2147483648 : i32
  %max_i32 = arith.constant 2147483647 : i32
  %cm1_i32 = arith.constant -1 : i32
  %cm1073741824_i32 = arith.constant -1073741824 : i32
  %c1073741824_i32 = arith.constant 1073741824 : i32
  %cm4_i32 = arith.constant -4 : i32
  %0 = arith.constant 0 : i64
  %1 = func.call @check_ceildivsi(%0, %c7_i32, %c2_i32, %c4_i32) : (i64, i32, i32, i32) -> i64
  %2 = func.call @check_ceildivsi(%1, %cm7_i32, %c2_i32, %cm3_i32) : (i64, i32, i32, i32) -> i64
  %3 = func.call @check_ceildivsi(%2, %c7_i32, %cm2_i32, %cm3_i32) : (i64, i32, i32, i32) -> i64
  %4 = func.call @check_ceildivsi(%3, %cm7_i32, %cm2_i32, %c4_i32) : (i64, i32, i32, i32) -> i64
  %5 = func.call @check_ceildivsi(%4, %c6_i32, %c2_i32, %c3_i32) : (i64, i32, i32, i32) -> i64
  %6 = func.call @check_ceildivsi(%5, %cm6_i32, %c2_i32, %cm3_i32) : (i64, i32, i32, i32) -> i64
  %7 = func.call @check_ceildivsi(%6, %c0_i32, %cm2_i32, %c0_i32) : (i64, i32, i32, i32) -> i64
  %8 = func.call @check_ceildivsi(%7, %c1_i32, %cm2_i32, %c0_i32) : (i64, i32, i32, i32) -> i64
  %9 = func.call @check_ceildivsi(%8, %min_i32, %c1_i32, %min_i32) : (i64, i32, i32, i32) -> i64
  %10 = func.call @check_ceildivsi(%9, %min_i32, %max_i32, %cm1_i32) : (i64, i32, i32, i32) -> i64
  %11 = func.call @check_ceildivsi(%10, %min_i32, %min_i32, %c1_i32) : (i64, i32, i32, i32) -> i64
  %12 = func.call @check_ceildivsi(%11, %max_i32, %c1_i32, %max_i32) : (i64, i32, i32, i32) -> i64
  %13 = func.call @check_ceildivsi(%12, %max_i32, %min_i32, %c0_i32) : (i64, i32, i32, i32) -> i64
  %14 = func.call @check_ceildivsi(%13, %cm1_i32, %min_i32, %c1_i32) : (i64, i32, i32, i32) -> i64
  %15 = func.call @check_ceildivsi(%14, %min_i32, %c2_i32, %cm1073741824_i32) : (i64, i32, i32, i32) -> i64
  %16 = func.call @check_ceildivsi(%15, %min_i32, %cm2_i32, %c1073741824_i32) : (i64, i32, i32, i32) -> i64
  %17 = func.call @check_floordivsi(%16, %c7_i32, %c2_i32, %c3_i32) : (i64, i32, i32, i32) -> i64
  %18 = func.call @check_floordivsi(%17, %cm7_i32, %c2_i32, %cm4_i32) : (i64, i32, i32, i32) -> i64
  %19 = func.call @check_floordivsi(%18, %c7_i32, %cm2_i32, %cm4_i32) : (i64, i32, i32, i32) -> i64
  %20 = func.call @check_floordivsi(%19, %cm7_i32, %cm2_i32, %c3_i32) : (i64, i32, i32, i32) -> i64
  %21 = func.call @check_floordivsi(%20, %cm6_i32, %c2_i32, %cm3_i32) : (i64, i32, i32, i32) -> i64
  %22 = func.call @check_floordivsi(%21, %c0_i32, %cm2_i32, %c0_i32) : (i64, i32, i32, i32) -> i64
  %23 = func.call @check_floordivsi(%22, %c1_i32, %cm2_i32, %cm1_i32) : (i64, i32, i32, i32) -> i64
  %24 = func.call @check_floordivsi(%23, %min_i32, %c1_i32, %min_i32) : (i64, i32, i32, i32) -> i64
  %25 = func.call @check_floordivsi(%24, %min_i32, %max_i32, %cm2_i32) : (i64, i32, i32, i32) -> i64
  %26 = func.call @check_floordivsi(%25, %min_i32, %min_i32, %c1_i32) : (i64, i32, i32, i32) -> i64
  %27 = func.call @check_floordivsi(%26, %max_i32, %min_i32, %cm1_i32) : (i64, i32, i32, i32) -> i64
  %28 = func.call @check_ceildivui(%27, %c7_i32, %c2_i32, %c4_i32) : (i64, i32, i32, i32) -> i64
  %29 = func.call @check_ceildivui(%28, %c6_i32, %c2_i32, %c3_i32) : (i64, i32, i32, i32) -> i64
  %30 = func.call @check_ceildivui(%29, %c0_i32, %c2_i32, %c0_i32) : (i64, i32, i32, i32) -> i64
  %31 = func.call @check_ceildivui(%30, %cm1_i32, %c2_i32, %min_i32) : (i64, i32, i32, i32) -> i64
  %32 = func.call @check_ceildivui(%31, %cm1_i32, %cm1_i32, %c1_i32) : (i64, i32, i32, i32) -> i64
  %33 = func.call @check_ceildivui(%32, %c1_i32, %cm1_i32, %c1_i32) : (i64, i32, i32, i32) -> i64
  return %33 : i64
}

func.func @check_ceildivsi(%bits: i64, %a: i32, %b: i32, %want: i32) -> i64 {
  %got = arith.ceildivsi %a, %b : i32
  %ok = arith.cmpi eq, %got, %want : i32
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_floordivsi(%bits: i64, %a: i32, %b: i32, %want: i32) -> i64 {
  %got = arith.floordivsi %a, %b : i32
  %ok = arith.cmpi eq, %got, %want : i32
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_ceildivui(%bits: i64, %a: i32, %b: i32, %want: i32) -> i64 {
  %got = arith.ceildivui %a, %b : i32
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
