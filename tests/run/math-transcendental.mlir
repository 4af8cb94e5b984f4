// Exponentials, logarithms and trigonometry, to four places. Calls end with the right answer; each match appends a 1
// bit, giving 2^19 - 1.
// RESULT: 524287

func.func @main() -> i64 {
  %c0p5_f64 = arith.constant 0.5 : f64
  %c1p64872_f64 = arith.constant 1.64872 : f64
  %c1p41421_f64 = arith.constant 1.41421 : f64
  %c0p64872_f64 = arith.constant 0.64872 : f64
  %cm0p69315_f64 = arith.constant -0.69315 : f64
  %cm1p00000_f64 = arith.constant -1.00000 : f64
  %cm0p30103_f64 = arith.constant -0.30103 : f64
  %c0p40547_f64 = arith.constant 0.40547 : f64
  %c0p47943_f64 = arith.constant 0.47943 : f64
  %c0p87758_f64 = arith.constant 0.87758 : f64
  %c0p54630_f64 = arith.constant 0.54630 : f64
  %c0p52360_f64 = arith.constant 0.52360 : f64
  %c1p04720_f64 = arith.constant 1.04720 : f64
  %c0p46365_f64 = arith.constant 0.46365 : f64
  %c0p52110_f64 = arith.constant 0.52110 : f64
  %c1p12763_f64 = arith.constant 1.12763 : f64
  %c0p46212_f64 = arith.constant 0.46212 : f64
  %cm1_f64 = arith.constant -1.0 : f64
  %c2p67795_f64 = arith.constant 2.67795 : f64
  %0 = arith.constant 0 : i64
  %1 = func.call @check_exp(%0, %c0p5_f64, %c1p64872_f64) : (i64, f64, f64) -> i64
  %2 = func.call @check_exp2(%1, %c0p5_f64, %c1p41421_f64) : (i64, f64, f64) -> i64
  %3 = func.call @check_expm1(%2, %c0p5_f64, %c0p64872_f64) : (i64, f64, f64) -> i64
  %4 = func.call @check_log(%3, %c0p5_f64, %cm0p69315_f64) : (i64, f64, f64) -> i64
  %5 = func.call @check_log2(%4, %c0p5_f64, %cm1p00000_f64) : (i64, f64, f64) -> i64
  %6 = func.call @check_log10(%5, %c0p5_f64, %cm0p30103_f64) : (i64, f64, f64) -> i64
  %7 = func.call @check_log1p(%6, %c0p5_f64, %c0p40547_f64) : (i64, f64, f64) -> i64
  %8 = func.call @check_sin(%7, %c0p5_f64, %c0p47943_f64) : (i64, f64, f64) -> i64
  %9 = func.call @check_cos(%8, %c0p5_f64, %c0p87758_f64) : (i64, f64, f64) -> i64
  %10 = func.call @check_tan(%9, %c0p5_f64, %c0p54630_f64) : (i64, f64, f64) -> i64
  %11 = func.call @check_asin(%10, %c0p5_f64, %c0p52360_f64) : (i64, f64, f64) -> i64
  %12 = func.call @check_acos(%11, %c0p5_f64, %c1p04720_f64) : (i64, f64, f64) -> i64
  %13 = func.call @check_atan(%12, %c0p5_f64, %c0p46365_f64) : (i64, f64, f64) -> i64
  %14 = func.call @check_sinh(%13, %c0p5_f64, %c0p52110_f64) : (i64, f64, f64) -> i64
  %15 = func.call @check_cosh(%14, %c0p5_f64, %c1p12763_f64) : (i64, f64, f64) -> i64
  %16 = func.call @check_tanh(%15, %c0p5_f64, %c0p46212_f64) : (i64, f64, f64) -> i64
  %17 = func.call @check_atan2(%16, %c0p5_f64, %cm1_f64, %c2p67795_f64) : (i64, f64, f64, f64) -> i64
  %18 = func.call @check_sincos(%17, %c0p5_f64, %c0p47943_f64, %c0p87758_f64) : (i64, f64, f64, f64) -> i64
  return %18 : i64
}

func.func @check_exp(%bits: i64, %a: f64, %want: f64) -> i64 {
  %got = math.exp %a : f64
  %ok = func.call @close_f64(%got, %want) : (f64, f64) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_exp2(%bits: i64, %a: f64, %want: f64) -> i64 {
  %got = math.exp2 %a : f64
  %ok = func.call @close_f64(%got, %want) : (f64, f64) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_expm1(%bits: i64, %a: f64, %want: f64) -> i64 {
  %got = math.expm1 %a : f64
  %ok = func.call @close_f64(%got, %want) : (f64, f64) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_log(%bits: i64, %a: f64, %want: f64) -> i64 {
  %got = math.log %a : f64
  %ok = func.call @close_f64(%got, %want) : (f64, f64) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_log2(%bits: i64, %a: f64, %want: f64) -> i64 {
  %got = math.log2 %a : f64
  %ok = func.call @close_f64(%got, %want) : (f64, f64) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_log10(%bits: i64, %a: f64, %want: f64) -> i64 {
  %got = math.log10 %a : f64
  %ok = func.call @close_f64(%got, %want) : (f64, f64) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_log1p(%bits: i64, %a: f64, %want: f64) -> i64 {
  %got = math.log1p %a : f64
  %ok = func.call @close_f64(%got, %want) : (f64, f64) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_sin(%bits: i64, %a: f64, %want: f64) -> i64 {
  %got = math.sin %a : f64
  %ok = func.call @close_f64(%got, %want) : (f64, f64) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_cos(%bits: i64, %a: f64, %want: f64) -> i64 {
  %got = math.cos %a : f64
  %ok = func.call @close_f64(%got, %want) : (f64, f64) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_tan(%bits: i64, %a: f64, %want: f64) -> i64 {
  %got = math.tan %a : f64
  %ok = func.call @close_f64(%got, %want) : (f64, f64) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_asin(%bits: i64, %a: f64, %want: f64) -> i64 {
  %got = math.asin %a : f64
  %ok = func.call @close_f64(%got, %want) : (f64, f64) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_acos(%bits: i64, %a: f64, %want: f64) -> i64 {
  %got = math.acos %a : f64
  %ok = func.call @close_f64(%got, %want) : (f64, f64) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_atan(%bits: i64, %a: f64, %want: f64) -> i64 {
  %got = math.atan %a : f64
  %ok = func.call @close_f64(%got, %want) : (f64, f64) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_sinh(%bits: i64, %a: f64, %want: f64) -> i64 {
  %got = math.sinh %a : f64
  %ok = func.call @close_f64(%got, %want) : (f64, f64) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_cosh(%bits: i64, %a: f64, %want: f64) -> i64 {
  %got = math.cosh %a : f64
  %ok = func.call @close_f64(%got, %want) : (f64, f64) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_tanh(%bits: i64, %a: f64, %want: f64) -> i64 {
  %got = math.tanh %a : f64
  %ok = func.call @close_f64(%got, %want) : (f64, f64) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_atan2(%bits: i64, %a: f64, %b: f64, %want: f64) -> i64 {
  %got = math.atan2 %a, %b : f64
  %ok = func.call @close_f64(%got, %want) : (f64, f64) -> i1
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_sincos(%bits: i64, %a: f64, %want0: f64, %want1: f64) -> i64 {
  %got0, %got1 = math.sincos %a : f64
  %ok0 = func.call @close_f64(%got0, %want0) : (f64, f64) -> i1
  %next0 = func.call @record(%bits, %ok0) : (i64, i1) -> i64
  %ok1 = func.call @close_f64(%got1, %want1) : (f64, f64) -> i1
  %next1 = func.call @record(%next0, %ok1) : (i64, i1) -> i64
  return %next1 : i64
}

func.func @close_f64(%a: f64, %b: f64) -> i1 {
  %tolerance = arith.constant 1.0e-4 : f64
  %difference = arith.subf %a, %b : f64
  %distance = math.absf %difference : f64
  %close = arith.cmpf olt, %distance, %tolerance : f64
  return %close : i1
}

func.func @record(%bits: i64, %ok: i1) -> i64 {
  %shifted = arith.addi %bits, %bits : i64
  %bit = arith.extui %ok : i1 to i64
  %next = arith.addi %shifted, %bit : i64
  return %next : i64
}
