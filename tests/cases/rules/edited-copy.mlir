// The rule file does not include the built-in rule for `memref.load`, so its own comes first. The others still apply.
// RUN: opt --rules %S/edited-copy.pdl --finalize-memref-to-llvm %s
// CHECK: llvm.load
// CHECK-SAME: alignment = 64
// CHECK: llvm.store
func.func @f(%m: memref<4xi32>, %i: index) {
  %x = memref.load %m[%i] : memref<4xi32>
  memref.store %x, %m[%i] : memref<4xi32>
  return
}
