// `arith.truncf` rounds as its mode says. Each row has the bits that the five modes give, and counts if all are right.
// MLIR 22 rounds to the nearest whatever the mode.
// RESULT: 6

func.func @row(%x: f64, %e0: i32, %e1: i32, %e2: i32, %e3: i32, %e4: i32) -> i64 {
  %all0 = arith.constant true
  %r0 = arith.truncf %x to_nearest_even : f64 to f32
  %all1 = call @agrees(%all0, %r0, %e0) : (i1, f32, i32) -> i1
  %r1 = arith.truncf %x to_nearest_away : f64 to f32
  %all2 = call @agrees(%all1, %r1, %e1) : (i1, f32, i32) -> i1
  %r2 = arith.truncf %x toward_zero : f64 to f32
  %all3 = call @agrees(%all2, %r2, %e2) : (i1, f32, i32) -> i1
  %r3 = arith.truncf %x upward : f64 to f32
  %all4 = call @agrees(%all3, %r3, %e3) : (i1, f32, i32) -> i1
  %r4 = arith.truncf %x downward : f64 to f32
  %all5 = call @agrees(%all4, %r4, %e4) : (i1, f32, i32) -> i1
  %count = arith.extui %all5 : i1 to i64
  return %count : i64
}

func.func @agrees(%so_far: i1, %x: f32, %expected: i32) -> i1 {
  %bits = arith.bitcast %x : f32 to i32
  %same = arith.cmpi eq, %bits, %expected : i32
  %all = arith.andi %so_far, %same : i1
  return %all : i1
}

func.func @main() -> i64 {
  %sum0 = arith.constant 0 : i64
  %h0 = arith.constant 0x00000000 : i32
  %h1 = arith.constant 0x00000001 : i32
  %h3fc00000 = arith.constant 0x3FC00000 : i32
  %h4b800000 = arith.constant 0x4B800000 : i32
  %h4b800001 = arith.constant 0x4B800001 : i32
  %hcb800000 = arith.constant 0xCB800000 : i32
  %hcb800001 = arith.constant 0xCB800001 : i32
  %hcb800002 = arith.constant 0xCB800002 : i32
  %hff7fffff = arith.constant 0xFF7FFFFF : i32
  %hff800000 = arith.constant 0xFF800000 : i32
  %x0 = arith.constant 16777217.0 : f64  // a tie whose even side is the smaller
  %n0 = call @row(%x0, %h4b800000, %h4b800001, %h4b800000, %h4b800001, %h4b800000) : (f64, i32, i32, i32, i32, i32) -> i64
  %sum1 = arith.addi %sum0, %n0 : i64
  %x1 = arith.constant -16777219.0 : f64  // a tie whose even side is the larger
  %n1 = call @row(%x1, %hcb800002, %hcb800002, %hcb800001, %hcb800001, %hcb800002) : (f64, i32, i32, i32, i32, i32) -> i64
  %sum2 = arith.addi %sum1, %n1 : i64
  %x2 = arith.constant -16777216.5 : f64  // no tie
  %n2 = call @row(%x2, %hcb800000, %hcb800000, %hcb800000, %hcb800000, %hcb800001) : (f64, i32, i32, i32, i32, i32) -> i64
  %sum3 = arith.addi %sum2, %n2 : i64
  %x3 = arith.constant 1.5 : f64  // exact
  %n3 = call @row(%x3, %h3fc00000, %h3fc00000, %h3fc00000, %h3fc00000, %h3fc00000) : (f64, i32, i32, i32, i32, i32) -> i64
  %sum4 = arith.addi %sum3, %n3 : i64
  %x4 = arith.constant 1.0e-60 : f64  // too small
  %n4 = call @row(%x4, %h0, %h0, %h0, %h1, %h0) : (f64, i32, i32, i32, i32, i32) -> i64
  %sum5 = arith.addi %sum4, %n4 : i64
  %x5 = arith.constant -1.0e60 : f64  // too large
  %n5 = call @row(%x5, %hff800000, %hff800000, %hff7fffff, %hff7fffff, %hff800000) : (f64, i32, i32, i32, i32, i32) -> i64
  %sum6 = arith.addi %sum5, %n5 : i64
  return %sum6 : i64
}
