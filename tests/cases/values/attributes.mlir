// Rules take attributes apart and make them. What MLIR would refuse is not made, so the question stays.
// RUN: opt --rules %S/attributes.pdl %s

// CHECK: value = dense<[9, 1]> : tensor<2xi8>
"t.ask"() <{what = "squares", of = dense<[3, -1]> : tensor<2xi8>}> : () -> ()
// CHECK-NEXT: value = dense<4> : tensor<2xi8>
"t.ask"() <{what = "as text", of = dense<[2, -2]> : tensor<2xi8>}> : () -> ()
// CHECK-NEXT: what = "squares"
"t.ask"() <{what = "squares", of = dense<[100, 1]> : tensor<2xi8>}> : () -> ()
// CHECK-NEXT: what = "as text"
"t.ask"() <{what = "as text", of = dense<[100, 1]> : tensor<2xi8>}> : () -> ()
// CHECK-NEXT: what = "squares"
"t.ask"() <{what = "squares", of = dense<[1, 2, 3]> : tensor<3xi8>}> : () -> ()
// CHECK-NEXT: value = dense<[2.048000e+03, -1.000000e+00]> : tensor<2xf16>
"t.ask"() <{what = "as floats", of = dense<[2048, -1]> : tensor<2xi32>}> : () -> ()
// CHECK-NEXT: what = "as floats"
"t.ask"() <{what = "as floats", of = dense<[2049, -1]> : tensor<2xi32>}> : () -> ()
// CHECK-NEXT: value = dense<{{.*}}[4.000000e+00, 0x7FC00000], [2.500000e+00, -0.000000e+00]]> : tensor<2x2xf32>
"t.ask"() <{what = "reversed", of = dense<[[-0.0, 2.5], [0x7FC00000, 4.0]]> : tensor<2x2xf32>}> : () -> ()
// CHECK-NEXT: value = dense<[1, -9223372036854775808]> : tensor<2xi64>
"t.ask"() <{what = "reversed", of = dense<[-9223372036854775808, 1]> : tensor<2xi64>}> : () -> ()
// CHECK-NEXT: value = [1 : i8, 2 : i8, 1 : i8, 2 : i8]
"t.ask"() <{what = "listed", of = dense<(1, 2)> : tensor<2xcomplex<i8>>}> : () -> ()
// CHECK-NEXT: value = [1.500000e+00 : f32]
"t.ask"() <{what = "listed", of = array<f32: 1.5>}> : () -> ()
// CHECK-NEXT: value = "[1, 2]"
"t.ask"() <{what = "literal", of = dense<"0x0102"> : tensor<2xi8>}> : () -> ()
// CHECK-NEXT: value = "0.1"
"t.ask"() <{what = "literal", of = 0x2E66 : f16}> : () -> ()
// CHECK-NEXT: value = "(d0) : (d0 - 1 >= 0)"
"t.ask"() <{what = "literal", of = affine_set<(i) : (i >= 1)>}> : () -> ()
// CHECK-NEXT: value = affine_map<(d0) -> (d0 * 2)>
"t.ask"() <{what = "doubled"}> : () -> ()
// CHECK-NEXT: what = "squared"
"t.ask"() <{what = "squared"}> : () -> ()
// CHECK-NEXT: what = "unbound"
"t.ask"() <{what = "unbound"}> : () -> ()
// CHECK-NEXT: value = affine_set<(d0) : (-d0 + 4 >= 0)>
"t.ask"() <{what = "set of text"}> : () -> ()
// CHECK-NEXT: value = affine_set<(d0)[s0] : (d0 - s0 == 0, d0 == 0)>
"t.ask"() <{what = "tightened", of = affine_set<(i)[n] : (i >= n, i == 0)>}> : () -> ()
#place = loc("f":1:2)
// CHECK-NEXT: value = loc("outer"("inner"(#place)))
"t.ask"() <{what = "wrapped", of = loc("inner"(#place))}> : () -> ()
// CHECK-NEXT: value = "why"
"t.ask"() <{what = "metadata", of = loc(fused<"why">[#place])}> : () -> ()
