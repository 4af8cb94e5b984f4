// Declarations go into the nearest module, once, and a fresh name avoids those that are taken.
// RUN: opt --convert-to-llvm %s
// CHECK: module {
// CHECK-NEXT: module @inner {
// CHECK-NEXT: llvm.func @puts(!llvm.ptr)
// CHECK-NEXT: llvm.func @abort()
// CHECK-NEXT: llvm.mlir.global internal constant @assert_msg_1("no\00")
// CHECK-NEXT: llvm.func @assert_msg_0
// CHECK: llvm.mlir.addressof @assert_msg_1
// CHECK: llvm.mlir.addressof @assert_msg_1
module {
  module @inner {
    func.func @assert_msg_0(%ok: i1) {
      cf.assert %ok, "no"
      cf.assert %ok, "no"
      return
    }
  }
}
