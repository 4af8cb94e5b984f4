// RUN: opt --saturate %s

// CHECK: @expand_first
// CHECK-NEXT: %0 = arith.constant 1 : i32
// CHECK-NEXT: return %0
func.func @expand_first(%a: i32, %b: i32) -> i32 {
  %one = arith.constant 1 : i32
  %a1 = arith.addi %a, %one : i32
  %b1 = arith.addi %b, %one : i32
  %product = arith.muli %a1, %b1 : i32
  %ab = arith.muli %a, %b : i32
  %x = arith.subi %product, %ab : i32
  %y = arith.subi %x, %a : i32
  %z = arith.subi %y, %b : i32
  return %z : i32
}

// Regrouped, the second sum shares the first. It did not depend on `nsw` before, so the flag has to go.
// CHECK: @shares
// CHECK-NEXT: %0 = arith.addi %arg0, %arg2 : i32
// CHECK-NEXT: %1 = arith.addi %{{.*}} : i32
// CHECK-NEXT: return %0, %1
func.func @shares(%a: i32, %b: i32, %c: i32) -> (i32, i32) {
  %ac = arith.addi %a, %c overflow<nsw> : i32
  %ab = arith.addi %a, %b : i32
  %abc = arith.addi %ab, %c : i32
  return %ac, %abc : i32, i32
}

// CHECK: @keeps_flags
// CHECK-NEXT: arith.muli %arg0, %arg1 overflow<nsw>
// CHECK-NEXT: arith.xori
// CHECK-NEXT: arith.xori
// CHECK-NEXT: return
func.func @keeps_flags(%a: i32, %b: i32, %c: i32, %d: i32) -> i32 {
  %p = arith.muli %a, %b overflow<nsw> : i32
  %0 = arith.xori %p, %a : i32
  %1 = arith.xori %0, %c : i32
  %2 = arith.xori %1, %d : i32
  %3 = arith.xori %2, %a : i32
  return %3 : i32
}

// %sum is also %ay ^ %rest, in one op less. But %y may be poison, and %sum did not depend on it.
// CHECK: @no_new_poison
// CHECK-NEXT: arith.xori
// CHECK-NEXT: arith.xori
// CHECK-NEXT: arith.xori
// CHECK-NEXT: arith.xori
// CHECK-NEXT: arith.xori
// CHECK-NEXT: return
func.func @no_new_poison(%a: i32, %b: i32, %c: i32, %y: i32) -> (i32, i32, i32, i32) {
  %ay = arith.xori %a, %y : i32
  %by = arith.xori %b, %y : i32
  %rest = arith.xori %by, %c : i32
  %ac = arith.xori %a, %c : i32
  %sum = arith.xori %ac, %b : i32
  return %ay, %by, %rest, %sum : i32, i32, i32, i32
}

// The division stays behind the call that may not return, and the load behind the store.
// CHECK: @order
// CHECK-NEXT: "acme.check"
// CHECK-NEXT: arith.divsi
// CHECK-NEXT: memref.store
// CHECK-NEXT: memref.load
// CHECK-NEXT: arith.xori
// CHECK-NEXT: arith.xori
// CHECK-NEXT: return
func.func @order(%a: i32, %b: i32, %c: i32, %m: memref<i32>) -> i32 {
  "acme.check"(%b) : (i32) -> ()
  %q = arith.divsi %a, %b : i32
  %0 = arith.xori %q, %c : i32
  memref.store %a, %m[] : memref<i32>
  %l = memref.load %m[] : memref<i32>
  %1 = arith.xori %0, %l : i32
  %2 = arith.xori %1, %b : i32
  %3 = arith.xori %2, %c : i32
  return %3 : i32
}

// Rules see through what an outer block computed.
// CHECK: @nested
// CHECK-NEXT: scf.if
// CHECK-NEXT: arith.xori
// CHECK-NEXT: "acme.use"
func.func @nested(%a: i32, %b: i32, %c: i32, %d: i32, %when: i1) {
  %0 = arith.xori %a, %b : i32
  %1 = arith.xori %0, %c : i32
  scf.if %when {
    %2 = arith.xori %1, %d : i32
    %3 = arith.xori %2, %a : i32
    %4 = arith.xori %3, %b : i32
    "acme.use"(%4) : (i32) -> ()
  }
  return
}

// Neither sum can be regrouped alone at a gain. Both together share %a + %b.
// CHECK: @shares_in_pairs
// CHECK-NEXT: arith.addi
// CHECK-NEXT: arith.addi
// CHECK-NEXT: arith.addi
// CHECK-NEXT: return
func.func @shares_in_pairs(%a: i32, %b: i32, %c: i32, %d: i32) -> (i32, i32) {
  %ac = arith.addi %a, %c : i32
  %abc = arith.addi %ac, %b : i32
  %ad = arith.addi %a, %d : i32
  %abd = arith.addi %ad, %b : i32
  return %abc, %abd : i32, i32
}

// An address with the strides 4 * %s and %s takes one product.
// CHECK: @strides
// CHECK-NEXT: arith.constant 2
// CHECK-NEXT: arith.shli %arg1
// CHECK-NEXT: arith.addi
// CHECK-NEXT: arith.muli
// CHECK-NEXT: arith.addi
// CHECK-NEXT: return
func.func @strides(%base: i64, %i: i64, %j: i64, %s: i64) -> i64 {
  %two = arith.constant 2 : i64
  %outer = arith.shli %s, %two : i64
  %row = arith.muli %i, %outer : i64
  %start = arith.addi %base, %row : i64
  %column = arith.muli %j, %s : i64
  %address = arith.addi %start, %column : i64
  return %address : i64
}
