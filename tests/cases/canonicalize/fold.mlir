// RUN: opt --canonicalize %s

// CHECK: @wide
// CHECK-NEXT: arith.constant 340282366920938463426481119284349108225 : i200
func.func @wide() -> i200 {
  %a = arith.constant 18446744073709551615 : i200
  %r = arith.muli %a, %a : i200
  return %r : i200
}

// CHECK: @lanes
// CHECK-NEXT: arith.constant dense<[[-128, 2], [3, 4]]> : vector<2x2xi8>
// CHECK-NEXT: arith.constant dense<true> : vector<2x2xi1>
func.func @lanes() -> (vector<2x2xi8>, vector<2x2xi1>) {
  %a = arith.constant dense<[[127, 1], [2, 3]]> : vector<2x2xi8>
  %one = arith.constant dense<1> : vector<2x2xi8>
  %sum = arith.addi %a, %one : vector<2x2xi8>
  %differ = arith.cmpi ne, %sum, %a : vector<2x2xi8>
  return %sum, %differ : vector<2x2xi8>, vector<2x2xi1>
}

// CHECK: @undefined
// CHECK: arith.divsi
// CHECK: arith.divsi
// CHECK: arith.shli
func.func @undefined() -> (i8, i8, i8) {
  %least = arith.constant -128 : i8
  %zero = arith.constant 0 : i8
  %minus = arith.constant -1 : i8
  %eight = arith.constant 8 : i8
  %a = arith.divsi %least, %zero : i8
  %b = arith.divsi %least, %minus : i8
  %c = arith.shli %minus, %eight : i8
  return %a, %b, %c : i8, i8, i8
}

// 2^32 is zero on a 32-bit target. Its sum with 1 is the same bits there, but the comparison is not.
// CHECK: @either_width
// CHECK: index.constant 4294967297
// CHECK: index.cmp
func.func @either_width() -> (index, i1) {
  %big = index.constant 4294967296
  %one = index.constant 1
  %sum = index.add %big, %one
  %less = index.cmp ult(%big, %one)
  return %sum, %less : index, i1
}

// CHECK: @spellings
// CHECK-NEXT: llvm.mlir.constant(7 : index) : i64
// CHECK-NEXT: llvm.return
llvm.func @spellings() -> i64 {
  %seven = llvm.mlir.constant(7 : index) : i64
  %three = llvm.mlir.constant(3 : i32) : i64
  %four = llvm.mlir.constant(4 : i64) : i64
  %sum = llvm.add %three, %four : i64
  %same = llvm.and %sum, %seven : i64
  llvm.return %same : i64
}
