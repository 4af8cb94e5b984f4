// Sums with a carry and products with a high half. Calls end with the right answer; each match appends a 1 bit, giving
// 2^18 - 1.
// RESULT: 262143

func.func @main() -> i64 {
  %cm1_i32 = arith.constant -1 : i32
  %c1_i32 = arith.constant 1 : i32
  %c0_i32 = arith.constant 0 : i32
  %true = arith.constant true
  %max_i32 = arith.constant 2147483647 : i32
  %min_i32 = arith.constant -2147483648 : i32
  %false = arith.constant false
  %min_i64 = arith.constant -9223372036854775808 : i64
  %c0_i64 = arith.constant 0 : i64
  %c1073741824_i32 = arith.constant 1073741824 : i32
  %c2_i32 = arith.constant 2 : i32
  %cm2_i32 = arith.constant -2 : i32
  %cm1_i64 = arith.constant -1 : i64
  %c1_i64 = arith.constant 1 : i64
  %cm2_i64 = arith.constant -2 : i64
  %c2_i64 = arith.constant 2 : i64
  %min = arith.constant -9223372036854775808 : index
  %c2 = arith.constant 2 : index
  %c0 = arith.constant 0 : index
  %cm1 = arith.constant -1 : index
  %0 = arith.constant 0 : i64
  %1 = func.call @check_addui(%0, %cm1_i32, %c1_i32, %c0_i32, %true) : (i64, i32, i32, i32, i1) -> i64
  %2 = func.call @check_addui(%1, %max_i32, %c1_i32, %min_i32, %false) : (i64, i32, i32, i32, i1) -> i64
  %3 = func.call @check_addui_wide(%2, %min_i64, %min_i64, %c0_i64, %true) : (i64, i64, i64, i64, i1) -> i64
  %4 = func.call @check_mulsi(%3, %cm1_i32, %cm1_i32, %c1_i32, %c0_i32) : (i64, i32, i32, i32, i32) -> i64
  %5 = func.call @check_mulsi(%4, %min_i32, %min_i32, %c0_i32, %c1073741824_i32) : (i64, i32, i32, i32, i32) -> i64
  %6 = func.call @check_mulsi(%5, %cm1_i32, %c2_i32, %cm2_i32, %cm1_i32) : (i64, i32, i32, i32, i32) -> i64
  %7 = func.call @check_mului(%6, %cm1_i64, %cm1_i64, %c1_i64, %cm2_i64) : (i64, i64, i64, i64, i64) -> i64
  %8 = func.call @check_mului(%7, %min_i64, %c2_i64, %c0_i64, %c1_i64) : (i64, i64, i64, i64, i64) -> i64
  %9 = func.call @check_mulsi_index(%8, %min, %c2, %c0, %cm1) : (i64, index, index, index, index) -> i64
  return %9 : i64
}

func.func @check_addui(%bits: i64, %a: i32, %b: i32, %want0: i32, %want1: i1) -> i64 {
  %got0, %got1 = arith.addui_extended %a, %b : i32, i1
  %ok0 = arith.cmpi eq, %got0, %want0 : i32
  %next0 = func.call @record(%bits, %ok0) : (i64, i1) -> i64
  %ok1 = arith.cmpi eq, %got1, %want1 : i1
  %next1 = func.call @record(%next0, %ok1) : (i64, i1) -> i64
  return %next1 : i64
}

func.func @check_addui_wide(%bits: i64, %a: i64, %b: i64, %want0: i64, %want1: i1) -> i64 {
  %got0, %got1 = arith.addui_extended %a, %b : i64, i1
  %ok0 = arith.cmpi eq, %got0, %want0 : i64
  %next0 = func.call @record(%bits, %ok0) : (i64, i1) -> i64
  %ok1 = arith.cmpi eq, %got1, %want1 : i1
  %next1 = func.call @record(%next0, %ok1) : (i64, i1) -> i64
  return %next1 : i64
}

func.func @check_mulsi(%bits: i64, %a: i32, %b: i32, %want0: i32, %want1: i32) -> i64 {
  %got0, %got1 = arith.mulsi_extended %a, %b : i32
  %ok0 = arith.cmpi eq, %got0, %want0 : i32
  %next0 = func.call @record(%bits, %ok0) : (i64, i1) -> i64
  %ok1 = arith.cmpi eq, %got1, %want1 : i32
  %next1 = func.call @record(%next0, %ok1) : (i64, i1) -> i64
  return %next1 : i64
}

func.func @check_mului(%bits: i64, %a: i64, %b: i64, %want0: i64, %want1: i64) -> i64 {
  %got0, %got1 = arith.mului_extended %a, %b : i64
  %ok0 = arith.cmpi eq, %got0, %want0 : i64
  %next0 = func.call @record(%bits, %ok0) : (i64, i1) -> i64
  %ok1 = arith.cmpi eq, %got1, %want1 : i64
  %next1 = func.call @record(%next0, %ok1) : (i64, i1) -> i64
  return %next1 : i64
}

func.func @check_mulsi_index(%bits: i64, %a: index, %b: index, %want0: index, %want1: index) -> i64 {
  %got0, %got1 = arith.mulsi_extended %a, %b : index
  %ok0 = arith.cmpi eq, %got0, %want0 : index
  %next0 = func.call @record(%bits, %ok0) : (i64, i1) -> i64
  %ok1 = arith.cmpi eq, %got1, %want1 : index
  %next1 = func.call @record(%next0, %ok1) : (i64, i1) -> i64
  return %next1 : i64
}

func.func @record(%bits: i64, %ok: i1) -> i64 {
  %shifted = arith.addi %bits, %bits : i64
  %bit = arith.extui %ok : i1 to i64
  %next = arith.addi %shifted, %bit : i64
  return %next : i64
}
