// RUN: opt --rules %S/own-identities.pdl --saturate %s
// CHECK: "acme.meet"
// CHECK: "acme.join"
// CHECK-NOT: acme.combine
// CHECK-NOT: arith.muli
func.func @f(%a: f32, %b: f32, %n: i32) -> (f32, i32) {
  %r = "acme.combine"(%a, %b) : (f32, f32) -> f32
  %three = arith.constant 3 : i32
  %triple = arith.muli %n, %three : i32
  return %r, %triple : f32, i32
}
