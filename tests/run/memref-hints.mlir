// Prefetches, an alignment assumption and nontemporal access change no value: the stored 58 comes back.
// RESULT: 58

func.func @main() -> i64 {
  %c58_i64 = arith.constant 58 : i64
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %m = memref.alloc(%c3) {alignment = 64} : memref<4x?xi64>
  %aligned = memref.assume_alignment %m, 64 : memref<4x?xi64>
  memref.prefetch %aligned[%c3, %c2], write, locality<3>, data : memref<4x?xi64>
  memref.store %c58_i64, %aligned[%c3, %c2] {nontemporal = true} : memref<4x?xi64>
  memref.prefetch %m[%c3, %c2], read, locality<0>, data : memref<4x?xi64>
  %value = memref.load %m[%c3, %c2] {nontemporal = true} : memref<4x?xi64>
  memref.dealloc %m : memref<4x?xi64>
  return %value : i64
}
