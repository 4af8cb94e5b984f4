// The example of a user's dialect passes its own examples, and lowers the whole way.
// RUN: test %S/../../../examples/print
// CHECK: 3 examples passed
// RUN: opt --rules %S/../../../examples/print/print.pdl --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts %s
// CHECK: llvm.func @printf(!llvm.ptr, ...) -> i32
// CHECK: llvm.sext {{.*}} : i16 to i32
// CHECK: llvm.call @printf({{.*}}) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
// CHECK-NOT: unrealized_conversion_cast

func.func @show(%cube: memref<2x?x4xi16>) {
  demo.print %cube : memref<2x?x4xi16>
  return
}
