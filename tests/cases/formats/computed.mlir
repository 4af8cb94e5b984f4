// What the text leaves out is computed, and is left out again only where that loses nothing.
// RUN: opt --rules %S/computed.pdl --mlir-print-op-generic %s
// CHECK: "t.sum"(%arg0) <{axes = array<i64: 0, 1>}> ({
// CHECK-NEXT: ^bb0({{.*}}: f32, {{.*}}: f32):
// CHECK-NEXT: "arith.addf"
// CHECK: "t.sum"(%arg0) <{axes = array<i64: 1>}> ({
// CHECK: "t.sum"(%arg0) <{axes = array<i64: 0, 1>}> ({
// CHECK: "t.sum"(%arg0) <{axes = array<i64: 0, 1>}> ({
// CHECK: "arith.addf"
// CHECK: "t.reduce"
// CHECK: "arith.mulf"
// CHECK: "t.count"() <{label = "a", n = -8 : i64, shared}>

// RUN: opt --rules %S/computed.pdl --mlir-print-op-generic %s | opt --rules %S/computed.pdl
// CHECK: t.sum %arg0 : vector<2x4xf32>
// CHECK-NEXT: t.sum %arg0 {axes = array<i64: 1>} : vector<2x4xf32>
// CHECK-NEXT: "t.sum"(%arg0)
// CHECK: arith.subf
// CHECK: t.sum %arg0 : vector<2x4xf32>
// CHECK-NEXT: t.reduce product %arg0
// CHECK-NEXT: t.reduce sum %arg0
// CHECK-NEXT: t.reduce by {
// CHECK: t.count twice -4 label "a" shared
// CHECK-NEXT: t.count twice 3
// CHECK-NEXT: t.count 7
// CHECK-NEXT: t.count 26
func.func @f(%v: vector<2x4xf32>) {
  t.sum %v : vector<2x4xf32>
  t.sum %v {axes = array<i64: 1>} : vector<2x4xf32>
  "t.sum"(%v) ({
  ^bb0(%a: f32, %b: f32):
    %c = arith.subf %a, %b : f32
    t.yield %c : f32
  }) : (vector<2x4xf32>) -> ()
  t.request %v : vector<2x4xf32>
  t.reduce product %v : vector<2x4xf32>
  t.reduce by {
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %a, %b : f32
    t.yield %c : f32
  } %v : vector<2x4xf32>
  t.reduce by {
  ^bb0(%a: f32, %b: f32):
    %c = arith.addf %b, %a : f32
    t.yield %c : f32
  } %v : vector<2x4xf32>
  t.count twice -4 shared label "a"
  t.count 6
  t.count 7
  t.count 26
  return
}
