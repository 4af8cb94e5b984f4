// A constant matches with or without its sign, as a scalar or a splat, and only where it fits: built ones too.
// RUN: opt --rules %S/constants.pdl %s

// CHECK: @minus_one_at_any_width
// CHECK-NEXT: return %arg0, %arg1, %arg2
func.func @minus_one_at_any_width(%a: i1, %b: i128, %c: vector<2xi8>) -> (i1, i128, vector<2xi8>) {
  %true = arith.constant true
  %wide = arith.constant -1 : i128
  %splat = arith.constant dense<255> : vector<2xi8>
  %x = arith.andi %true, %a : i1
  %y = arith.andi %b, %wide : i128
  %z = arith.andi %c, %splat : vector<2xi8>
  return %x, %y, %z : i1, i128, vector<2xi8>
}

// CHECK: @all_ones_is_255_only_in_a_byte
// CHECK: arith.ori %arg1, {{.*}} : i4
func.func @all_ones_is_255_only_in_a_byte(%a: i8, %b: i4) -> (i8, i4) {
  %byte = arith.constant -1 : i8
  %nibble = arith.constant -1 : i4
  %x = arith.ori %a, %byte : i8
  %y = arith.ori %b, %nibble : i4
  return %x, %y : i8, i4
}

// CHECK: @built_constant_must_fit
// CHECK-NEXT: arith.constant 3 : i8
// CHECK-NEXT: arith.muli %arg0, {{.*}} : i8
// CHECK-NEXT: arith.constant 300 : i16
// CHECK-NEXT: arith.muli %arg1, {{.*}} : i16
func.func @built_constant_must_fit(%a: i8, %b: i16) -> (i8, i16) {
  %three8 = arith.constant 3 : i8
  %three16 = arith.constant 3 : i16
  %x = arith.muli %a, %three8 : i8
  %y = arith.muli %b, %three16 overflow<nsw> : i16
  return %x, %y : i8, i16
}
// CHECK-NOT: overflow
// CHECK-NOT: arith.ori %arg0
