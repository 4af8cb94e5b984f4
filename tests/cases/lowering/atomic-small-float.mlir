// A float of eight bits is an integer in LLVM already, so nothing is cast.
// RUN: opt --convert-to-llvm --reconcile-unrealized-casts %s
// CHECK: llvm.cmpxchg {{.*}} : !llvm.ptr, i8
// CHECK-NOT: cast
func.func @exchange(%m: memref<f8E4M3FN>, %new: f8E4M3FN) -> f8E4M3FN {
  %old = memref.generic_atomic_rmw %m[] : memref<f8E4M3FN> {
  ^bb0(%seen: f8E4M3FN):
    memref.atomic_yield %new : f8E4M3FN
  }
  return %old : f8E4M3FN
}
