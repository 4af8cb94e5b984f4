// RUN: opt --rules %S/expressions.pdl %s
// CHECK: arith.constant 111 : i32
func.func @f(%x: i32) -> i32 {
  %r = arith.addi %x, %x : i32
  return %r : i32
}
