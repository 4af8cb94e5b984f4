// MLIR 22 cannot read `%0#1` on some edges of a switch, so such a switch is printed in the generic form.
// RUN: opt %s
// CHECK: "cf.switch"(%arg0, %0#1, %arg0)
// CHECK: cf.switch %arg0 : i32, [
// CHECK: "llvm.switch"(%arg0, %arg0, %0#1)
func.func @f(%flag: i32) {
  %a, %b = "test.two"() : () -> (i32, i32)
  cf.switch %flag : i32, [default: ^second(%b : i32), 0: ^second(%flag : i32)]
^second(%x: i32):
  cf.switch %flag : i32, [default: ^third(%flag : i32), 0: ^third(%b : i32)]
^third(%y: i32):
  llvm.switch %flag : i32, ^second(%flag : i32) [0: ^second(%b : i32)]
}
