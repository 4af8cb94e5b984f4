// Integer ops work lane by lane. Calls end with the right answer; each match appends a 1 bit, giving 2^56 - 1.
// PASSES: --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// PASSES: --arith-expand --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// RESULT: 72057594037927935

func.func @main() -> i64 {
  %v0 = arith.constant dense<[7, -7, 7, -7]> : vector<4xi32>
  %v1 = arith.constant dense<[2, 2, -2, -2]> : vector<4xi32>
  %v2 = arith.constant dense<[9, -5, 5, -9]> : vector<4xi32>
  %v3 = arith.constant dense<[4, -3, -3, 4]> : vector<4xi32>
  %v4 = arith.constant dense<[3, -4, -4, 3]> : vector<4xi32>
  %v5 = arith.constant dense<[7, 0, 6, -1]> : vector<4xi32>
  %v6 = arith.constant dense<[2, 2, 2, 2]> : vector<4xi32>
  %v7 = arith.constant dense<[4, 0, 3, -2147483648]> : vector<4xi32>
  %v8 = arith.constant dense<[7, -7, -2, -2]> : vector<4xi32>
  %v9 = arith.constant dense<[false, true, false, true]> : vector<4xi1>
  %v10 = arith.constant dense<[2, -7, -2, -7]> : vector<4xi32>
  %false = arith.constant false
  %v12 = arith.constant dense<[false, false, true, true]> : vector<4xi1>
  %v13 = arith.constant dense<[14, -14, -14, 14]> : vector<4xi32>
  %v14 = arith.constant dense<[0, -1, -1, 0]> : vector<4xi32>
  %v15 = arith.constant dense<[0, 1, -1, -128]> : vector<4xi8>
  %v16 = arith.constant dense<[0, 1, 255, 128]> : vector<4xi32>
  %v17 = arith.constant dense<[7, -7, 7, -7]> : vector<4xindex>
  %0 = arith.constant 0 : i64
  %1 = func.call @check_addi(%0, %v0, %v1, %v2) : (i64, vector<4xi32>, vector<4xi32>, vector<4xi32>) -> i64
  %2 = func.call @check_ceildivsi(%1, %v0, %v1, %v3) : (i64, vector<4xi32>, vector<4xi32>, vector<4xi32>) -> i64
  %3 = func.call @check_floordivsi(%2, %v0, %v1, %v4) : (i64, vector<4xi32>, vector<4xi32>, vector<4xi32>) -> i64
  %4 = func.call @check_ceildivui(%3, %v5, %v6, %v7) : (i64, vector<4xi32>, vector<4xi32>, vector<4xi32>) -> i64
  %5 = func.call @check_maxui(%4, %v0, %v1, %v8) : (i64, vector<4xi32>, vector<4xi32>, vector<4xi32>) -> i64
  %6 = func.call @check_cmpi(%5, %v0, %v1, %v9) : (i64, vector<4xi32>, vector<4xi32>, vector<4xi1>) -> i64
  %7 = func.call @check_select_lanes(%6, %v9, %v0, %v1, %v10) : (i64, vector<4xi1>, vector<4xi32>, vector<4xi32>, vector<4xi32>) -> i64
  %8 = func.call @check_select_whole(%7, %false, %v0, %v1, %v1) : (i64, i1, vector<4xi32>, vector<4xi32>, vector<4xi32>) -> i64
  %9 = func.call @check_addui(%8, %v0, %v1, %v2, %v12) : (i64, vector<4xi32>, vector<4xi32>, vector<4xi32>, vector<4xi1>) -> i64
  %10 = func.call @check_mulsi(%9, %v0, %v1, %v13, %v14) : (i64, vector<4xi32>, vector<4xi32>, vector<4xi32>, vector<4xi32>) -> i64
  %11 = func.call @check_extui(%10, %v15, %v16) : (i64, vector<4xi8>, vector<4xi32>) -> i64
  %12 = func.call @check_index_cast(%11, %v0, %v17) : (i64, vector<4xi32>, vector<4xindex>) -> i64
  return %12 : i64
}

func.func @check_addi(%bits: i64, %a: vector<4xi32>, %b: vector<4xi32>, %want: vector<4xi32>) -> i64 {
  %got = arith.addi %a, %b : vector<4xi32>
  %ok = arith.cmpi eq, %got, %want : vector<4xi32>
  %next = func.call @record_lanes(%bits, %ok) : (i64, vector<4xi1>) -> i64
  return %next : i64
}

func.func @check_ceildivsi(%bits: i64, %a: vector<4xi32>, %b: vector<4xi32>, %want: vector<4xi32>) -> i64 {
  %got = arith.ceildivsi %a, %b : vector<4xi32>
  %ok = arith.cmpi eq, %got, %want : vector<4xi32>
  %next = func.call @record_lanes(%bits, %ok) : (i64, vector<4xi1>) -> i64
  return %next : i64
}

func.func @check_floordivsi(%bits: i64, %a: vector<4xi32>, %b: vector<4xi32>, %want: vector<4xi32>) -> i64 {
  %got = arith.floordivsi %a, %b : vector<4xi32>
  %ok = arith.cmpi eq, %got, %want : vector<4xi32>
  %next = func.call @record_lanes(%bits, %ok) : (i64, vector<4xi1>) -> i64
  return %next : i64
}

func.func @check_ceildivui(%bits: i64, %a: vector<4xi32>, %b: vector<4xi32>, %want: vector<4xi32>) -> i64 {
  %got = arith.ceildivui %a, %b : vector<4xi32>
  %ok = arith.cmpi eq, %got, %want : vector<4xi32>
  %next = func.call @record_lanes(%bits, %ok) : (i64, vector<4xi1>) -> i64
  return %next : i64
}

func.func @check_maxui(%bits: i64, %a: vector<4xi32>, %b: vector<4xi32>, %want: vector<4xi32>) -> i64 {
  %got = arith.maxui %a, %b : vector<4xi32>
  %ok = arith.cmpi eq, %got, %want : vector<4xi32>
  %next = func.call @record_lanes(%bits, %ok) : (i64, vector<4xi1>) -> i64
  return %next : i64
}

func.func @check_cmpi(%bits: i64, %a: vector<4xi32>, %b: vector<4xi32>, %want: vector<4xi1>) -> i64 {
  %got = arith.cmpi slt, %a, %b : vector<4xi32>
  %ok = arith.cmpi eq, %got, %want : vector<4xi1>
  %next = func.call @record_lanes(%bits, %ok) : (i64, vector<4xi1>) -> i64
  return %next : i64
}

func.func @check_select_lanes(%bits: i64, %a: vector<4xi1>, %b: vector<4xi32>, %c: vector<4xi32>, %want: vector<4xi32>) -> i64 {
  %got = arith.select %a, %b, %c : vector<4xi1>, vector<4xi32>
  %ok = arith.cmpi eq, %got, %want : vector<4xi32>
  %next = func.call @record_lanes(%bits, %ok) : (i64, vector<4xi1>) -> i64
  return %next : i64
}

func.func @check_select_whole(%bits: i64, %a: i1, %b: vector<4xi32>, %c: vector<4xi32>, %want: vector<4xi32>) -> i64 {
  %got = arith.select %a, %b, %c : vector<4xi32>
  %ok = arith.cmpi eq, %got, %want : vector<4xi32>
  %next = func.call @record_lanes(%bits, %ok) : (i64, vector<4xi1>) -> i64
  return %next : i64
}

func.func @check_addui(%bits: i64, %a: vector<4xi32>, %b: vector<4xi32>, %want0: vector<4xi32>, %want1: vector<4xi1>) -> i64 {
  %got0, %got1 = arith.addui_extended %a, %b : vector<4xi32>, vector<4xi1>
  %ok0 = arith.cmpi eq, %got0, %want0 : vector<4xi32>
  %next0 = func.call @record_lanes(%bits, %ok0) : (i64, vector<4xi1>) -> i64
  %ok1 = arith.cmpi eq, %got1, %want1 : vector<4xi1>
  %next1 = func.call @record_lanes(%next0, %ok1) : (i64, vector<4xi1>) -> i64
  return %next1 : i64
}

func.func @check_mulsi(%bits: i64, %a: vector<4xi32>, %b: vector<4xi32>, %want0: vector<4xi32>, %want1: vector<4xi32>) -> i64 {
  %got0, %got1 = arith.mulsi_extended %a, %b : vector<4xi32>
  %ok0 = arith.cmpi eq, %got0, %want0 : vector<4xi32>
  %next0 = func.call @record_lanes(%bits, %ok0) : (i64, vector<4xi1>) -> i64
  %ok1 = arith.cmpi eq, %got1, %want1 : vector<4xi32>
  %next1 = func.call @record_lanes(%next0, %ok1) : (i64, vector<4xi1>) -> i64
  return %next1 : i64
}

func.func @check_extui(%bits: i64, %a: vector<4xi8>, %want: vector<4xi32>) -> i64 {
  %got = arith.extui %a : vector<4xi8> to vector<4xi32>
  %ok = arith.cmpi eq, %got, %want : vector<4xi32>
  %next = func.call @record_lanes(%bits, %ok) : (i64, vector<4xi1>) -> i64
  return %next : i64
}

func.func @check_index_cast(%bits: i64, %a: vector<4xi32>, %want: vector<4xindex>) -> i64 {
  %got = arith.index_cast %a : vector<4xi32> to vector<4xindex>
  %ok = arith.cmpi eq, %got, %want : vector<4xindex>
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
