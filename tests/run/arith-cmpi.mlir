// Every integer predicate, where sign matters and where not. Calls end with the right answer; each match appends a 1
// bit, giving 2^40 - 1.
// RESULT: 1099511627775

func.func @main() -> i64 {
  %cm1_i8 = arith.constant -1 : i8
  %c1_i8 = arith.constant 1 : i8
  %false = arith.constant false
  %true = arith.constant true
  %c0_i8 = arith.constant 0 : i8
  %0 = arith.constant 0 : i64
  %1 = func.call @check_eq(%0, %cm1_i8, %c1_i8, %false) : (i64, i8, i8, i1) -> i64
  %2 = func.call @check_eq(%1, %c1_i8, %cm1_i8, %false) : (i64, i8, i8, i1) -> i64
  %3 = func.call @check_eq(%2, %c1_i8, %c1_i8, %true) : (i64, i8, i8, i1) -> i64
  %4 = func.call @check_eq(%3, %c0_i8, %c1_i8, %false) : (i64, i8, i8, i1) -> i64
  %5 = func.call @check_ne(%4, %cm1_i8, %c1_i8, %true) : (i64, i8, i8, i1) -> i64
  %6 = func.call @check_ne(%5, %c1_i8, %cm1_i8, %true) : (i64, i8, i8, i1) -> i64
  %7 = func.call @check_ne(%6, %c1_i8, %c1_i8, %false) : (i64, i8, i8, i1) -> i64
  %8 = func.call @check_ne(%7, %c0_i8, %c1_i8, %true) : (i64, i8, i8, i1) -> i64
  %9 = func.call @check_slt(%8, %cm1_i8, %c1_i8, %true) : (i64, i8, i8, i1) -> i64
  %10 = func.call @check_slt(%9, %c1_i8, %cm1_i8, %false) : (i64, i8, i8, i1) -> i64
  %11 = func.call @check_slt(%10, %c1_i8, %c1_i8, %false) : (i64, i8, i8, i1) -> i64
  %12 = func.call @check_slt(%11, %c0_i8, %c1_i8, %true) : (i64, i8, i8, i1) -> i64
  %13 = func.call @check_sle(%12, %cm1_i8, %c1_i8, %true) : (i64, i8, i8, i1) -> i64
  %14 = func.call @check_sle(%13, %c1_i8, %cm1_i8, %false) : (i64, i8, i8, i1) -> i64
  %15 = func.call @check_sle(%14, %c1_i8, %c1_i8, %true) : (i64, i8, i8, i1) -> i64
  %16 = func.call @check_sle(%15, %c0_i8, %c1_i8, %true) : (i64, i8, i8, i1) -> i64
  %17 = func.call @check_sgt(%16, %cm1_i8, %c1_i8, %false) : (i64, i8, i8, i1) -> i64
  %18 = func.call @check_sgt(%17, %c1_i8, %cm1_i8, %true) : (i64, i8, i8, i1) -> i64
  %19 = func.call @check_sgt(%18, %c1_i8, %c1_i8, %false) : (i64, i8, i8, i1) -> i64
  %20 = func.call @check_sgt(%19, %c0_i8, %c1_i8, %false) : (i64, i8, i8, i1) -> i64
  %21 = func.call @check_sge(%20, %cm1_i8, %c1_i8, %false) : (i64, i8, i8, i1) -> i64
  %22 = func.call @check_sge(%21, %c1_i8, %cm1_i8, %true) : (i64, i8, i8, i1) -> i64
  %23 = func.call @check_sge(%22, %c1_i8, %c1_i8, %true) : (i64, i8, i8, i1) -> i64
  %24 = func.call @check_sge(%23, %c0_i8, %c1_i8, %false) : (i64, i8, i8, i1) -> i64
  %25 = func.call @check_ult(%24, %cm1_i8, %c1_i8, %false) : (i64, i8, i8, i1) -> i64
  %26 = func.call @check_ult(%25, %c1_i8, %cm1_i8, %true) : (i64, i8, i8, i1) -> i64
  %27 = func.call @check_ult(%26, %c1_i8, %c1_i8, %false) : (i64, i8, i8, i1) -> i64
  %28 = func.call @check_ult(%27, %c0_i8, %c1_i8, %true) : (i64, i8, i8, i1) -> i64
  %29 = func.call @check_ule(%28, %cm1_i8, %c1_i8, %false) : (i64, i8, i8, i1) -> i64
  %30 = func.call @check_ule(%29, %c1_i8, %cm1_i8, %true) : (i64, i8, i8, i1) -> i64
  %31 = func.call @check_ule(%30, %c1_i8, %c1_i8, %true) : (i64, i8, i8, i1) -> i64
  %32 = func.call @check_ule(%31, %c0_i8, %c1_i8, %true) : (i64, i8, i8, i1) -> i64
  %33 = func.call @check_ugt(%32, %cm1_i8, %c1_i8, %true) : (i64, i8, i8, i1) -> i64
  %34 = func.call @check_ugt(%33, %c1_i8, %cm1_i8, %false) : (i64, i8, i8, i1) -> i64
  %35 = func.call @check_ugt(%34, %c1_i8, %c1_i8, %false) : (i64, i8, i8, i1) -> i64
  %36 = func.call @check_ugt(%35, %c0_i8, %c1_i8, %false) : (i64, i8, i8, i1) -> i64
  %37 = func.call @check_uge(%36, %cm1_i8, %c1_i8, %true) : (i64, i8, i8, i1) -> i64
  %38 = func.call @check_uge(%37, %c1_i8, %cm1_i8, %false) : (i64, i8, i8, i1) -> i64
  %39 = func.call @check_uge(%38, %c1_i8, %c1_i8, %true) : (i64, i8, i8, i1) -> i64
  %40 = func.call @check_uge(%39, %c0_i8, %c1_i8, %false) : (i64, i8, i8, i1) -> i64
  return %40 : i64
}

func.func @check_eq(%bits: i64, %a: i8, %b: i8, %want: i1) -> i64 {
  %got = arith.cmpi eq, %a, %b : i8
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_ne(%bits: i64, %a: i8, %b: i8, %want: i1) -> i64 {
  %got = arith.cmpi ne, %a, %b : i8
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_slt(%bits: i64, %a: i8, %b: i8, %want: i1) -> i64 {
  %got = arith.cmpi slt, %a, %b : i8
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_sle(%bits: i64, %a: i8, %b: i8, %want: i1) -> i64 {
  %got = arith.cmpi sle, %a, %b : i8
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_sgt(%bits: i64, %a: i8, %b: i8, %want: i1) -> i64 {
  %got = arith.cmpi sgt, %a, %b : i8
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_sge(%bits: i64, %a: i8, %b: i8, %want: i1) -> i64 {
  %got = arith.cmpi sge, %a, %b : i8
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_ult(%bits: i64, %a: i8, %b: i8, %want: i1) -> i64 {
  %got = arith.cmpi ult, %a, %b : i8
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_ule(%bits: i64, %a: i8, %b: i8, %want: i1) -> i64 {
  %got = arith.cmpi ule, %a, %b : i8
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_ugt(%bits: i64, %a: i8, %b: i8, %want: i1) -> i64 {
  %got = arith.cmpi ugt, %a, %b : i8
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_uge(%bits: i64, %a: i8, %b: i8, %want: i1) -> i64 {
  %got = arith.cmpi uge, %a, %b : i8
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @record(%bits: i64, %ok: i1) -> i64 {
  %shifted = arith.addi %bits, %bits : i64
  %bit = arith.extui %ok : i1 to i64
  %next = arith.addi %shifted, %bit : i64
  return %next : i64
}
