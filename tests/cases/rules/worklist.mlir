// RUN: opt --rules %S/worklist.pdl %s

// One rewrite opens the way for the next. What they leave dead goes, and what was dead before stays.
// CHECK: @chain
// CHECK-NEXT: arith.constant 7
// CHECK-NEXT: return %arg0
func.func @chain(%x: i32, %mask: i32, %y: i32) -> i32 {
  %unused = arith.constant 7 : i32
  %flipped = arith.xori %mask, %x : i32
  %sum = arith.addi %y, %flipped : i32
  %back = arith.subi %sum, %y : i32
  %result = arith.xori %back, %mask : i32
  return %result : i32
}

// A higher benefit wins, and then the more specific rule.
// CHECK: @priority
// CHECK: arith.andi %arg0, %arg0
// CHECK-NEXT: arith.muli %arg0
func.func @priority(%x: i32) -> (i32, i32) {
  %one = arith.constant 1 : i32
  %a = arith.shli %x, %x : i32
  %b = arith.shli %x, %one : i32
  return %a, %b : i32, i32
}

// In a block that cannot be reached, a value may depend on itself. It is not replaced by itself.
// CHECK: @cycle
// CHECK: arith.subi
func.func @cycle(%y: i32) {
  return
^dead:
  %sum = arith.addi %back, %y : i32
  %back = arith.subi %sum, %y : i32
  return
}
