// A call keeps what says how LLVM passes its arguments, and has its callee's convention.
// RUN: opt --convert-to-llvm %s
// CHECK: llvm.func @buffer() -> (!llvm.struct<{{.*}}> {acme.tag}) attributes
// CHECK: llvm.call %arg0(%{{.*}}, %arg4) : !llvm.ptr, (!llvm.ptr, !llvm.ptr, i64, !llvm.ptr {llvm.byval = i64}) -> (i8 {llvm.signext})
// CHECK: llvm.call fastcc @quick() {no_inline} : () -> ()
func.func private @buffer() -> (memref<f32> {llvm.noalias, acme.tag})
func.func private @quick() attributes {CConv = #llvm.cconv<fastcc>}
func.func @f(%callee: (memref<f32>, !llvm.ptr) -> i8, %m: memref<f32>, %p: !llvm.ptr) {
  %r = call_indirect %callee(%m, %p) {arg_attrs = [{llvm.noalias}, {llvm.byval = index}], res_attrs = [{llvm.signext}]}
     : (memref<f32>, !llvm.ptr) -> i8
  call @quick() {no_inline} : () -> ()
  return
}
