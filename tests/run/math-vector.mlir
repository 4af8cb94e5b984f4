// Float and math ops work lane by lane, constants in expansions too. Calls end with the right answer; each match
// appends a 1 bit, giving 2^36 - 1.
// RESULT: 68719476735

func.func @main() -> i64 {
  %v0 = arith.constant dense<[1.0, 4.0, 16.0, 0.25]> : vector<4xf32>
  %v1 = arith.constant dense<[2.0, -2.0, 0.5, 8.0]> : vector<4xf32>
  %v2 = arith.constant dense<[2.0, -8.0, 8.0, 2.0]> : vector<4xf32>
  %v3 = arith.constant dense<[1.0, -2.0, 0.5, 0.25]> : vector<4xf32>
  %v4 = arith.constant dense<[true, false, false, true]> : vector<4xi1>
  %v5 = arith.constant dense<[2, -2, 0, 8]> : vector<4xi32>
  %v6 = arith.constant dense<[1.0, 0.5, 0.25, 2.0]> : vector<4xf32>
  %v7 = arith.constant dense<[0.0, 0.0, 0xFF800000, 0x7F800000]> : vector<4xf32>
  %v8 = arith.constant dense<[0.0, 0.0, -1.0, 0x7F800000]> : vector<4xf32>
  %v9 = arith.constant dense<[0.0, 0x7FC00000, 0x7F800000, 1.0]> : vector<4xf32>
  %v10 = arith.constant dense<[false, true, false, false]> : vector<4xi1>
  %v11 = arith.constant dense<[0, 1, -1, 255]> : vector<4xi32>
  %v12 = arith.constant dense<[32, 31, 0, 24]> : vector<4xi32>
  %0 = arith.constant 0 : i64
  %1 = func.call @check_mulf(%0, %v0, %v1, %v2) : (i64, vector<4xf32>, vector<4xf32>, vector<4xf32>) -> i64
  %2 = func.call @check_minimumf(%1, %v0, %v1, %v3) : (i64, vector<4xf32>, vector<4xf32>, vector<4xf32>) -> i64
  %3 = func.call @check_cmpf(%2, %v0, %v1, %v4) : (i64, vector<4xf32>, vector<4xf32>, vector<4xi1>) -> i64
  %4 = func.call @check_fptosi(%3, %v1, %v5) : (i64, vector<4xf32>, vector<4xi32>) -> i64
  %5 = func.call @check_rsqrt(%4, %v0, %v6) : (i64, vector<4xf32>, vector<4xf32>) -> i64
  %6 = func.call @check_expm1(%5, %v7, %v8) : (i64, vector<4xf32>, vector<4xf32>) -> i64
  %7 = func.call @check_log1p(%6, %v8, %v7) : (i64, vector<4xf32>, vector<4xf32>) -> i64
  %8 = func.call @check_isnan(%7, %v9, %v10) : (i64, vector<4xf32>, vector<4xi1>) -> i64
  %9 = func.call @check_ctlz(%8, %v11, %v12) : (i64, vector<4xi32>, vector<4xi32>) -> i64
  return %9 : i64
}

func.func @check_mulf(%bits: i64, %a: vector<4xf32>, %b: vector<4xf32>, %want: vector<4xf32>) -> i64 {
  %got = arith.mulf %a, %b : vector<4xf32>
  %ok = arith.cmpf oeq, %got, %want : vector<4xf32>
  %next = func.call @record_lanes(%bits, %ok) : (i64, vector<4xi1>) -> i64
  return %next : i64
}

func.func @check_minimumf(%bits: i64, %a: vector<4xf32>, %b: vector<4xf32>, %want: vector<4xf32>) -> i64 {
  %got = arith.minimumf %a, %b : vector<4xf32>
  %ok = arith.cmpf oeq, %got, %want : vector<4xf32>
  %next = func.call @record_lanes(%bits, %ok) : (i64, vector<4xi1>) -> i64
  return %next : i64
}

func.func @check_cmpf(%bits: i64, %a: vector<4xf32>, %b: vector<4xf32>, %want: vector<4xi1>) -> i64 {
  %got = arith.cmpf olt, %a, %b : vector<4xf32>
  %ok = arith.cmpi eq, %got, %want : vector<4xi1>
  %next = func.call @record_lanes(%bits, %ok) : (i64, vector<4xi1>) -> i64
  return %next : i64
}

func.func @check_fptosi(%bits: i64, %a: vector<4xf32>, %want: vector<4xi32>) -> i64 {
  %got = arith.fptosi %a : vector<4xf32> to vector<4xi32>
  %ok = arith.cmpi eq, %got, %want : vector<4xi32>
  %next = func.call @record_lanes(%bits, %ok) : (i64, vector<4xi1>) -> i64
  return %next : i64
}

func.func @check_rsqrt(%bits: i64, %a: vector<4xf32>, %want: vector<4xf32>) -> i64 {
  %got = math.rsqrt %a : vector<4xf32>
  %ok = arith.cmpf oeq, %got, %want : vector<4xf32>
  %next = func.call @record_lanes(%bits, %ok) : (i64, vector<4xi1>) -> i64
  return %next : i64
}

func.func @check_expm1(%bits: i64, %a: vector<4xf32>, %want: vector<4xf32>) -> i64 {
  %got = math.expm1 %a : vector<4xf32>
  %ok = arith.cmpf oeq, %got, %want : vector<4xf32>
  %next = func.call @record_lanes(%bits, %ok) : (i64, vector<4xi1>) -> i64
  return %next : i64
}

func.func @check_log1p(%bits: i64, %a: vector<4xf32>, %want: vector<4xf32>) -> i64 {
  %got = math.log1p %a : vector<4xf32>
  %ok = arith.cmpf oeq, %got, %want : vector<4xf32>
  %next = func.call @record_lanes(%bits, %ok) : (i64, vector<4xi1>) -> i64
  return %next : i64
}

func.func @check_isnan(%bits: i64, %a: vector<4xf32>, %want: vector<4xi1>) -> i64 {
  %got = math.isnan %a : vector<4xf32>
  %ok = arith.cmpi eq, %got, %want : vector<4xi1>
  %next = func.call @record_lanes(%bits, %ok) : (i64, vector<4xi1>) -> i64
  return %next : i64
}

func.func @check_ctlz(%bits: i64, %a: vector<4xi32>, %want: vector<4xi32>) -> i64 {
  %got = math.ctlz %a : vector<4xi32>
  %ok = arith.cmpi eq, %got, %want : vector<4xi32>
  %next = func.call @record_lanes(%bits, %ok) : (i64, vector<4xi1>) -> i64
  return %next : i64
}

func.func @record_lanes(%bits: i64, %ok: vector<4xi1>) -> i64 {
  %c0_i32 = arith.constant 0 : i32
  %c1_i32 = arith.constant 1 : i32
  %c4_i32 = arith.constant 4 : i32
  %after = scf.for %i = %c0_i32 to %c4_i32 step %c1_i32 iter_args(%before = %bits) -> i64 : i32 {
    %lane = llvm.extractelement %ok[%i : i32] : vector<4xi1>
    %next = func.call @record(%before, %lane) : (i64, i1) -> i64
    scf.yield %next : i64
  }
  return %after : i64
}

func.func @record(%bits: i64, %ok: i1) -> i64 {
  %shifted = arith.addi %bits, %bits : i64
  %bit = arith.extui %ok : i1 to i64
  %next = arith.addi %shifted, %bit : i64
  return %next : i64
}
