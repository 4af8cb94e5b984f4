// An `i128` is accessed with an alignment of 16, so asking for 8 must not give less.
// RUN: run --finalize-memref-to-llvm=use-aligned-alloc --convert-to-llvm --reconcile-unrealized-casts %s
// CHECK: 7
func.func @main() -> i64 {
  %m = memref.alloc() {alignment = 8} : memref<i128>
  %seven = arith.constant 7 : i128
  memref.store %seven, %m[] : memref<i128>
  %wide = memref.load %m[] : memref<i128>
  %narrow = arith.trunci %wide : i128 to i64
  return %narrow : i64
}
