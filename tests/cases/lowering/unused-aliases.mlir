// An alias that lowering leaves unused is dropped, and one that is still named is kept.
// RUN: opt --convert-to-llvm %s
// CHECK: #tag = #acme.tag<1>
// CHECK: llvm.func @f({{.*}}acme.note = #acme.note<#tag>
// CHECK-NOT: #layout
// CHECK-NOT: memref
#layout = affine_map<(d0) -> (d0 * 2)>
#tag = #acme.tag<1>
!buffer = memref<4xf32, #layout>
func.func private @f(!buffer) attributes {acme.note = #acme.note<#tag>}
