// Every float predicate on less, equal, greater and NaN. Calls end with the right answer; each match appends a 1 bit,
// giving 2^58 - 1.
// RESULT: 288230376151711743

func.func @main() -> i64 {
  %c1_f32 = arith.constant 1.0 : f32
  %c2_f32 = arith.constant 2.0 : f32
  %false = arith.constant false
  %c0_f32 = arith.constant 0.0 : f32
  %cm0_f32 = arith.constant -0.0 : f32
  %true = arith.constant true
  %inf_f32 = arith.constant 0x7F800000 : f32
  %nan_f32 = arith.constant 0x7FC00000 : f32
  %0 = arith.constant 0 : i64
  %1 = func.call @check_oeq(%0, %c1_f32, %c2_f32, %false) : (i64, f32, f32, i1) -> i64
  %2 = func.call @check_oeq(%1, %c0_f32, %cm0_f32, %true) : (i64, f32, f32, i1) -> i64
  %3 = func.call @check_oeq(%2, %inf_f32, %c2_f32, %false) : (i64, f32, f32, i1) -> i64
  %4 = func.call @check_oeq(%3, %nan_f32, %c1_f32, %false) : (i64, f32, f32, i1) -> i64
  %5 = func.call @check_ogt(%4, %c1_f32, %c2_f32, %false) : (i64, f32, f32, i1) -> i64
  %6 = func.call @check_ogt(%5, %c0_f32, %cm0_f32, %false) : (i64, f32, f32, i1) -> i64
  %7 = func.call @check_ogt(%6, %inf_f32, %c2_f32, %true) : (i64, f32, f32, i1) -> i64
  %8 = func.call @check_ogt(%7, %nan_f32, %c1_f32, %false) : (i64, f32, f32, i1) -> i64
  %9 = func.call @check_oge(%8, %c1_f32, %c2_f32, %false) : (i64, f32, f32, i1) -> i64
  %10 = func.call @check_oge(%9, %c0_f32, %cm0_f32, %true) : (i64, f32, f32, i1) -> i64
  %11 = func.call @check_oge(%10, %inf_f32, %c2_f32, %true) : (i64, f32, f32, i1) -> i64
  %12 = func.call @check_oge(%11, %nan_f32, %c1_f32, %false) : (i64, f32, f32, i1) -> i64
  %13 = func.call @check_olt(%12, %c1_f32, %c2_f32, %true) : (i64, f32, f32, i1) -> i64
  %14 = func.call @check_olt(%13, %c0_f32, %cm0_f32, %false) : (i64, f32, f32, i1) -> i64
  %15 = func.call @check_olt(%14, %inf_f32, %c2_f32, %false) : (i64, f32, f32, i1) -> i64
  %16 = func.call @check_olt(%15, %nan_f32, %c1_f32, %false) : (i64, f32, f32, i1) -> i64
  %17 = func.call @check_ole(%16, %c1_f32, %c2_f32, %true) : (i64, f32, f32, i1) -> i64
  %18 = func.call @check_ole(%17, %c0_f32, %cm0_f32, %true) : (i64, f32, f32, i1) -> i64
  %19 = func.call @check_ole(%18, %inf_f32, %c2_f32, %false) : (i64, f32, f32, i1) -> i64
  %20 = func.call @check_ole(%19, %nan_f32, %c1_f32, %false) : (i64, f32, f32, i1) -> i64
  %21 = func.call @check_one(%20, %c1_f32, %c2_f32, %true) : (i64, f32, f32, i1) -> i64
  %22 = func.call @check_one(%21, %c0_f32, %cm0_f32, %false) : (i64, f32, f32, i1) -> i64
  %23 = func.call @check_one(%22, %inf_f32, %c2_f32, %true) : (i64, f32, f32, i1) -> i64
  %24 = func.call @check_one(%23, %nan_f32, %c1_f32, %false) : (i64, f32, f32, i1) -> i64
  %25 = func.call @check_ord(%24, %c1_f32, %c2_f32, %true) : (i64, f32, f32, i1) -> i64
  %26 = func.call @check_ord(%25, %c0_f32, %cm0_f32, %true) : (i64, f32, f32, i1) -> i64
  %27 = func.call @check_ord(%26, %inf_f32, %c2_f32, %true) : (i64, f32, f32, i1) -> i64
  %28 = func.call @check_ord(%27, %nan_f32, %c1_f32, %false) : (i64, f32, f32, i1) -> i64
  %29 = func.call @check_ueq(%28, %c1_f32, %c2_f32, %false) : (i64, f32, f32, i1) -> i64
  %30 = func.call @check_ueq(%29, %c0_f32, %cm0_f32, %true) : (i64, f32, f32, i1) -> i64
  %31 = func.call @check_ueq(%30, %inf_f32, %c2_f32, %false) : (i64, f32, f32, i1) -> i64
  %32 = func.call @check_ueq(%31, %nan_f32, %c1_f32, %true) : (i64, f32, f32, i1) -> i64
  %33 = func.call @check_ugt(%32, %c1_f32, %c2_f32, %false) : (i64, f32, f32, i1) -> i64
  %34 = func.call @check_ugt(%33, %c0_f32, %cm0_f32, %false) : (i64, f32, f32, i1) -> i64
  %35 = func.call @check_ugt(%34, %inf_f32, %c2_f32, %true) : (i64, f32, f32, i1) -> i64
  %36 = func.call @check_ugt(%35, %nan_f32, %c1_f32, %true) : (i64, f32, f32, i1) -> i64
  %37 = func.call @check_uge(%36, %c1_f32, %c2_f32, %false) : (i64, f32, f32, i1) -> i64
  %38 = func.call @check_uge(%37, %c0_f32, %cm0_f32, %true) : (i64, f32, f32, i1) -> i64
  %39 = func.call @check_uge(%38, %inf_f32, %c2_f32, %true) : (i64, f32, f32, i1) -> i64
  %40 = func.call @check_uge(%39, %nan_f32, %c1_f32, %true) : (i64, f32, f32, i1) -> i64
  %41 = func.call @check_ult(%40, %c1_f32, %c2_f32, %true) : (i64, f32, f32, i1) -> i64
  %42 = func.call @check_ult(%41, %c0_f32, %cm0_f32, %false) : (i64, f32, f32, i1) -> i64
  %43 = func.call @check_ult(%42, %inf_f32, %c2_f32, %false) : (i64, f32, f32, i1) -> i64
  %44 = func.call @check_ult(%43, %nan_f32, %c1_f32, %true) : (i64, f32, f32, i1) -> i64
  %45 = func.call @check_ule(%44, %c1_f32, %c2_f32, %true) : (i64, f32, f32, i1) -> i64
  %46 = func.call @check_ule(%45, %c0_f32, %cm0_f32, %true) : (i64, f32, f32, i1) -> i64
  %47 = func.call @check_ule(%46, %inf_f32, %c2_f32, %false) : (i64, f32, f32, i1) -> i64
  %48 = func.call @check_ule(%47, %nan_f32, %c1_f32, %true) : (i64, f32, f32, i1) -> i64
  %49 = func.call @check_une(%48, %c1_f32, %c2_f32, %true) : (i64, f32, f32, i1) -> i64
  %50 = func.call @check_une(%49, %c0_f32, %cm0_f32, %false) : (i64, f32, f32, i1) -> i64
  %51 = func.call @check_une(%50, %inf_f32, %c2_f32, %true) : (i64, f32, f32, i1) -> i64
  %52 = func.call @check_une(%51, %nan_f32, %c1_f32, %true) : (i64, f32, f32, i1) -> i64
  %53 = func.call @check_uno(%52, %c1_f32, %c2_f32, %false) : (i64, f32, f32, i1) -> i64
  %54 = func.call @check_uno(%53, %c0_f32, %cm0_f32, %false) : (i64, f32, f32, i1) -> i64
  %55 = func.call @check_uno(%54, %inf_f32, %c2_f32, %false) : (i64, f32, f32, i1) -> i64
  %56 = func.call @check_uno(%55, %nan_f32, %c1_f32, %true) : (i64, f32, f32, i1) -> i64
  %57 = func.call @check_always(%56, %nan_f32, %c1_f32, %true) : (i64, f32, f32, i1) -> i64
  %58 = func.call @check_never(%57, %c1_f32, %c1_f32, %false) : (i64, f32, f32, i1) -> i64
  return %58 : i64
}

func.func @check_oeq(%bits: i64, %a: f32, %b: f32, %want: i1) -> i64 {
  %got = arith.cmpf oeq, %a, %b : f32
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_ogt(%bits: i64, %a: f32, %b: f32, %want: i1) -> i64 {
  %got = arith.cmpf ogt, %a, %b : f32
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_oge(%bits: i64, %a: f32, %b: f32, %want: i1) -> i64 {
  %got = arith.cmpf oge, %a, %b : f32
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_olt(%bits: i64, %a: f32, %b: f32, %want: i1) -> i64 {
  %got = arith.cmpf olt, %a, %b : f32
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_ole(%bits: i64, %a: f32, %b: f32, %want: i1) -> i64 {
  %got = arith.cmpf ole, %a, %b : f32
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_one(%bits: i64, %a: f32, %b: f32, %want: i1) -> i64 {
  %got = arith.cmpf one, %a, %b : f32
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_ord(%bits: i64, %a: f32, %b: f32, %want: i1) -> i64 {
  %got = arith.cmpf ord, %a, %b : f32
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_ueq(%bits: i64, %a: f32, %b: f32, %want: i1) -> i64 {
  %got = arith.cmpf ueq, %a, %b : f32
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_ugt(%bits: i64, %a: f32, %b: f32, %want: i1) -> i64 {
  %got = arith.cmpf ugt, %a, %b : f32
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_uge(%bits: i64, %a: f32, %b: f32, %want: i1) -> i64 {
  %got = arith.cmpf uge, %a, %b : f32
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_ult(%bits: i64, %a: f32, %b: f32, %want: i1) -> i64 {
  %got = arith.cmpf ult, %a, %b : f32
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_ule(%bits: i64, %a: f32, %b: f32, %want: i1) -> i64 {
  %got = arith.cmpf ule, %a, %b : f32
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_une(%bits: i64, %a: f32, %b: f32, %want: i1) -> i64 {
  %got = arith.cmpf une, %a, %b : f32
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_uno(%bits: i64, %a: f32, %b: f32, %want: i1) -> i64 {
  %got = arith.cmpf uno, %a, %b : f32
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_always(%bits: i64, %a: f32, %b: f32, %want: i1) -> i64 {
  %got = arith.cmpf true, %a, %b : f32
  %ok = arith.cmpi eq, %got, %want : i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_never(%bits: i64, %a: f32, %b: f32, %want: i1) -> i64 {
  %got = arith.cmpf false, %a, %b : f32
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
