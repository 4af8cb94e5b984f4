// The cases :-1, 2, 4:6, 9: and the default give the digits 1 to 5, for -7, 2, 4, 6, 7 and 9.
// PASSES: --fir-to-llvm-ir
// RESULT: 123354

func.func @classify(%digits: i64, %x: i32) -> i64 {
  %minus = arith.constant -1 : i32
  %two = arith.constant 2 : i32
  %four = arith.constant 4 : i32
  %six = arith.constant 6 : i32
  %nine = arith.constant 9 : i32
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  "fir.select_case"(%x, %minus, %two, %four, %six, %nine, %c1, %c2, %c3, %c4, %c5)[^end, ^end, ^end, ^end, ^end]
    <{operandSegmentSizes = array<i32: 1, 5, 5>}>
    {case_tags = [#fir.upper, #fir.point, #fir.interval, #fir.lower, unit],
     compare_operand_offsets = array<i32: 1, 1, 2, 1, 0>, target_operand_offsets = array<i32: 1, 1, 1, 1, 1>}
    : (i32, i32, i32, i32, i32, i32, index, index, index, index, index) -> ()
^end(%case: index):
  %ten = arith.constant 10 : i64
  %shifted = arith.muli %digits, %ten : i64
  %digit = fir.convert %case : (index) -> i64
  %sum = arith.addi %shifted, %digit : i64
  return %sum : i64
}

func.func @main() -> i64 {
  %start = arith.constant 0 : i64
  %a = arith.constant -7 : i32
  %b = arith.constant 2 : i32
  %c = arith.constant 4 : i32
  %d = arith.constant 6 : i32
  %e = arith.constant 7 : i32
  %f = arith.constant 9 : i32
  %0 = fir.call @classify(%start, %a) : (i64, i32) -> i64
  %1 = fir.call @classify(%0, %b) : (i64, i32) -> i64
  %2 = fir.call @classify(%1, %c) : (i64, i32) -> i64
  %3 = fir.call @classify(%2, %d) : (i64, i32) -> i64
  %4 = fir.call @classify(%3, %e) : (i64, i32) -> i64
  %5 = fir.call @classify(%4, %f) : (i64, i32) -> i64
  return %5 : i64
}
