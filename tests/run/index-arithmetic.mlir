// Arithmetic on index, 64 bits wide. Calls end with the right answer; each match appends a 1 bit, giving 2^21 - 1.
// RESULT: 2097151

func.func @main() -> i64 {
  %max = arith.constant 9223372036854775807 : index
  %c1 = arith.constant 1 : index
  %min = arith.constant -9223372036854775808 : index
  %c2 = arith.constant 2 : index
  %c7 = arith.constant 7 : index
  %cm5 = arith.constant -5 : index
  %cm7 = arith.constant -7 : index
  %cm14 = arith.constant -14 : index
  %cm3 = arith.constant -3 : index
  %cm1 = arith.constant -1 : index
  %c63 = arith.constant 63 : index
  %c12 = arith.constant 12 : index
  %c10 = arith.constant 10 : index
  %c8 = arith.constant 8 : index
  %c14 = arith.constant 14 : index
  %c6 = arith.constant 6 : index
  %cm1_i8 = arith.constant -1 : i8
  %c255 = arith.constant 255 : index
  %c511 = arith.constant 511 : index
  %cm1_i64 = arith.constant -1 : i64
  %0 = arith.constant 0 : i64
  %1 = func.call @check_add(%0, %max, %c1, %min) : (i64, index, index, index) -> i64
  %2 = func.call @check_sub(%1, %c2, %c7, %cm5) : (i64, index, index, index) -> i64
  %3 = func.call @check_mul(%2, %cm7, %c2, %cm14) : (i64, index, index, index) -> i64
  %4 = func.call @check_divs(%3, %cm7, %c2, %cm3) : (i64, index, index, index) -> i64
  %5 = func.call @check_divu(%4, %cm1, %c2, %max) : (i64, index, index, index) -> i64
  %6 = func.call @check_rems(%5, %cm7, %c2, %cm1) : (i64, index, index, index) -> i64
  %7 = func.call @check_remu(%6, %cm7, %c2, %c1) : (i64, index, index, index) -> i64
  %8 = func.call @check_maxs(%7, %cm1, %c1, %c1) : (i64, index, index, index) -> i64
  %9 = func.call @check_maxu(%8, %cm1, %c1, %cm1) : (i64, index, index, index) -> i64
  %10 = func.call @check_mins(%9, %cm1, %c1, %cm1) : (i64, index, index, index) -> i64
  %11 = func.call @check_minu(%10, %cm1, %c1, %c1) : (i64, index, index, index) -> i64
  %12 = func.call @check_shl(%11, %c1, %c63, %min) : (i64, index, index, index) -> i64
  %13 = func.call @check_shrs(%12, %min, %c63, %cm1) : (i64, index, index, index) -> i64
  %14 = func.call @check_shru(%13, %min, %c63, %c1) : (i64, index, index, index) -> i64
  %15 = func.call @check_and(%14, %c12, %c10, %c8) : (i64, index, index, index) -> i64
  %16 = func.call @check_or(%15, %c12, %c10, %c14) : (i64, index, index, index) -> i64
  %17 = func.call @check_xor(%16, %c12, %c10, %c6) : (i64, index, index, index) -> i64
  %18 = func.call @check_casts(%17, %cm1_i8, %cm1) : (i64, i8, index) -> i64
  %19 = func.call @check_castu(%18, %cm1_i8, %c255) : (i64, i8, index) -> i64
  %20 = func.call @check_narrow(%19, %c511, %cm1_i8) : (i64, index, i8) -> i64
  %21 = func.call @check_same_width(%20, %cm1, %cm1_i64) : (i64, index, i64) -> i64
  return %21 : i64
}

func.func @check_add(%bits: i64, %a: index, %b: index, %want: index) -> i64 {
  %got = index.add %a, %b
  %ok = arith.cmpi eq, %got, %want : index
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_sub(%bits: i64, %a: index, %b: index, %want: index) -> i64 {
  %got = index.sub %a, %b
  %ok = arith.cmpi eq, %got, %want : index
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_mul(%bits: i64, %a: index, %b: index, %want: index) -> i64 {
  %got = index.mul %a, %b
  %ok = arith.cmpi eq, %got, %want : index
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_divs(%bits: i64, %a: index, %b: index, %want: index) -> i64 {
  %got = index.divs %a, %b
  %ok = arith.cmpi eq, %got, %want : index
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_divu(%bits: i64, %a: index, %b: index, %want: index) -> i64 {
  %got = index.divu %a, %b
  %ok = arith.cmpi eq, %got, %want : index
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_rems(%bits: i64, %a: index, %b: index, %want: index) -> i64 {
  %got = index.rems %a, %b
  %ok = arith.cmpi eq, %got, %want : index
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_remu(%bits: i64, %a: index, %b: index, %want: index) -> i64 {
  %got = index.remu %a, %b
  %ok = arith.cmpi eq, %got, %want : index
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_maxs(%bits: i64, %a: index, %b: index, %want: index) -> i64 {
  %got = index.maxs %a, %b
  %ok = arith.cmpi eq, %got, %want : index
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_maxu(%bits: i64, %a: index, %b: index, %want: index) -> i64 {
  %got = index.maxu %a, %b
  %ok = arith.cmpi eq, %got, %want : index
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_mins(%bits: i64, %a: index, %b: index, %want: index) -> i64 {
  %got = index.mins %a, %b
  %ok = arith.cmpi eq, %got, %want : index
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_minu(%bits: i64, %a: index, %b: index, %want: index) -> i64 {
  %got = index.minu %a, %b
  %ok = arith.cmpi eq, %got, %want : index
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_shl(%bits: i64, %a: index, %b: index, %want: index) -> i64 {
  %got = index.shl %a, %b
  %ok = arith.cmpi eq, %got, %want : index
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_shrs(%bits: i64, %a: index, %b: index, %want: index) -> i64 {
  %got = index.shrs %a, %b
  %ok = arith.cmpi eq, %got, %want : index
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_shru(%bits: i64, %a: index, %b: index, %want: index) -> i64 {
  %got = index.shru %a, %b
  %ok = arith.cmpi eq, %got, %want : index
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_and(%bits: i64, %a: index, %b: index, %want: index) -> i64 {
  %got = index.and %a, %b
  %ok = arith.cmpi eq, %got, %want : index
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_or(%bits: i64, %a: index, %b: index, %want: index) -> i64 {
  %got = index.or %a, %b
  %ok = arith.cmpi eq, %got, %want : index
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_xor(%bits: i64, %a: index, %b: index, %want: index) -> i64 {
  %got = index.xor %a, %b
  %ok = arith.cmpi eq, %got, %want : index
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_casts(%bits: i64, %a: i8, %want: index) -> i64 {
  %got = index.casts %a : i8 to index
  %ok = arith.cmpi eq, %got, %want : index
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_castu(%bits: i64, %a: i8, %want: index) -> i64 {
  %got = index.castu %a : i8 to index
  %ok = arith.cmpi eq, %got, %want : index
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_narrow(%bits: i64, %a: index, %want: i8) -> i64 {
  %got = index.casts %a : index to i8
  %ok = arith.cmpi eq, %got, %want : i8
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @check_same_width(%bits: i64, %a: index, %want: i64) -> i64 {
  %got = index.castu %a : index to i64
  %ok = arith.cmpi eq, %got, %want : i64
  %next = func.call @record(%bits, %ok) : (i64, i1) -> i64
  return %next : i64
}

func.func @record(%bits: i64, %ok: i1) -> i64 {
  %shifted = arith.addi %bits, %bits : i64
  %bit = arith.extui %ok : i1 to i64
  %next = arith.addi %shifted, %bit : i64
  return %next : i64
}
