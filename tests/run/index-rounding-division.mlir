// Ceiling and floor division, for all signs and at the limits. Calls end with the right answer; each match appends a 1
// bit, giving 2^31 - 1.
// mlir-opt 22 gives 1, not -1, for ceildivs of the minimum by the maximum.
// RESULT: 2147483647

func.func @main() -> i64 {
  %c7 = arith.constant 7 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %cm7 = arith.constant -7 : index
  %cm3 = arith.constant -3 : index
  %cm2 = arith.constant -2 : index
  %c6 = arith.constant 6 : index
  %c3 = arith.constant 3 : index
  %cm6 = arith.constant -6 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %min = arith.constant -9223372036854775808 : index
  %max = arith.constant 9223372036854775807 : index
  %cm1 = arith.constant -1 : index
  %cm4 = arith.constant -4 : index
  %0 = arith.constant 0 : i64
  %1 = func.call @check_ceildivs(%0, %c7, %c2, %c4) : (i64, index, index, index) -> i64
  %2 = func.call @check_ceildivs(%1, %cm7, %c2, %cm3) : (i64, index, index, index) -> i64
  %3 = func.call @check_ceildivs(%2, %c7, %cm2, %cm3) : (i64, index, index, index) -> i64
  %4 = func.call @check_ceildivs(%3, %cm7, %cm2, %c4) : (i64, index, index, index) -> i64
  %5 = func.call @check_ceildivs(%4, %c6, %c2, %c3) : (i64, index, index, index) -> i64
  %6 = func.call @check_ceildivs(%5, %cm6, %c2, %cm3) : (i64, index, index, index) -> i64
  %7 = func.call @check_ceildivs(%6, %c0, %cm2, %c0) : (i64, index, index, index) -> i64
  %8 = func.call @check_ceildivs(%7, %c1, %cm2, %c0) : (i64, index, index, index) -> i64
  %9 = func.call @check_ceildivs(%8, %min, %c1, %min) : (i64, index, index, index) -> i64
  %10 = func.call @check_ceildivs(%9, %min, %max, %cm1) : (i64, index, index, index) -> i64
  %11 = func.call @check_ceildivs(%10, %min, %min, %c1) : (i64, index, index, index) -> i64
  %12 = func.call @check_ceildivs(%11, %max, %c1, %max) : (i64, index, index, index) -> i64
  %13 = func.call @check_ceildivs(%12, %max, %min, %c0) : (i64, index, index, index) -> i64
  %14 = func.call @check_ceildivs(%13, %cm1, %min, %c1) : (i64, index, index, index) -> i64
  %15 = func.call @check_floordivs(%14, %c7, %c2, %c3) : (i64, index, index, index) -> i64
  %16 = func.call @check_floordivs(%15, %cm7, %c2, %cm4) : (i64, index, index, index) -> i64
  %17 = func.call @check_floordivs(%16, %c7, %cm2, %cm4) : (i64, index, index, index) -> i64
  %18 = func.call @check_floordivs(%17, %cm7, %cm2, %c3) : (i64, index, index, index) -> i64
  %19 = func.call @check_floordivs(%18, %cm6, %c2, %cm3) : (i64, index, index, index) -> i64
  %20 = func.call @check_floordivs(%19, %c0, %cm2, %c0) : (i64, index, index, index) -> i64
  %21 = func.call @check_floordivs(%20, %c1, %cm2, %cm1) : (i64, index, index, index) -> i64
  %22 = func.call @check_floordivs(%21, %min, %c1, %min) : (i64, index, index, index) -> i64
  %23 = func.call @check_floordivs(%22, %min, %max, %cm2) : (i64, index, index, index) -> i64
  %24 = func.call @check_floordivs(%23, %min, %min, %c1) : (i64, index, index, index) -> i64
  %25 = func.call @check_floordivs(%24, %max, %min, %cm1) : (i64, index, index, index) -> i64
  %26 = func.call @check_ceildivu(%25, %c7, %c2, %c4) : (i64, index, index, index) -> i64
  %27 = func.call @check_ceildivu(%26, %c6, %c2, %c3) : (i64, index, index, index) -> i64
  %28 = func.call @check_ceildivu(%27, %c0, %c2, %c0) : (i64, index, index, index) -> i64
  %29 = func.call @check_ceildivu(%28, %cm1, %c2, %min) : (i64, index, index, index) -> i64
  %30 = func.call @check_ceildivu(%29, %cm1, %cm1, %c1) : (i64, index, index, index) -> i64
  %31 = func.call @check_ceildivu(%30, %c1, %cm1, %c1) : (i64, index, index, index) -> i64
  return %31 : i64
}

func.func @check_ceildivs(%bits: i64, %a: index, %b: index, %want: index) -> i64 {
  %got = index.ceildivs %a, %b
  %ok = arith.cmpi eq, %got, %want : index
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_floordivs(%bits: i64, %a: index, %b: index, %want: index) -> i64 {
  %got = index.floordivs %a, %b
  %ok = arith.cmpi eq, %got, %want : index
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_ceildivu(%bits: i64, %a: index, %b: index, %want: index) -> i64 {
  %got = index.ceildivu %a, %b
  %ok = arith.cmpi eq, %got, %want : index
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @record(%bits: i64, %ok: i1) -> i64 {
  %shifted = arith.addi %bits, %bits : i64
  %bit = arith.extui %ok : i1 to i64
  %next = arith.addi %shifted, %bit : i64
  return %next : i64
}
