// RUN: opt %s --mlir-print-local-scope --mlir-elide-elementsattrs-if-larger=2 --mlir-print-debuginfo=true
// CHECK-NOT: #map =
// CHECK-NOT: #inner
// CHECK: {hex = dense_resource<__elided__> : tensor<3xi8>, map = affine_map<(d0) -> (d0 + 1)>, pairs = dense<[{{.*}}, same = dense<1> : tensor<9xi8>, text = "#map dense<[1, 2, 3]>"}
// CHECK: arith.constant dense_resource<__elided__> : tensor<3xi32> loc(callsite("a":1:2 at "b":3:4))
// RUN: opt %s --mlir-print-op-generic -mlir-print-op-generic=0 --verify-each --verify-each --o -
// CHECK: func.func @f
// RUN: opt %s --verify-each=perhaps
// STATUS: 2
// ERROR: is `true` or `false`
// RUN: opt %s --cse --convert-func-to-llvm --canonicalize --mlir-print-ir-before=cse --mlir-print-ir-after-all --mlir-print-ir-after-change --mlir-timing
// ERROR: // -----// IR Dump Before Cse (cse) //----- //
// ERROR: arith.constant
// ERROR: IR Dump After Cse (cse)
// ERROR: func.func @f
// ERROR: IR Dump After ConvertFuncToLlvm (convert-func-to-llvm)
// ERROR: llvm.func @f
// ERROR: Execution time report
// ERROR: --canonicalize
// ERROR-NOT: (canonicalize)
// RUN: opt --version
// CHECK: patternc 0.
#map = affine_map<(d0) -> (d0 + 1)>
#inner = loc("a":1:2)
func.func @f() attributes {hex = dense<"0x010203"> : tensor<3xi8>, map = #map, same = dense<1> : tensor<9xi8>,
                           pairs = dense<[(1, 2), (3, 4)]> : tensor<2xcomplex<i8>>, text = "#map dense<[1, 2, 3]>"} {
  %c = arith.constant dense<[1, 2, 3]> : tensor<3xi32> loc(callsite(#inner at "b":3:4))
  return
}
