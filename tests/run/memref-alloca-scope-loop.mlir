// A hundred buffers of a megabyte fit the stack only if each scope gives its own back. Sums 0 to 99.
// RESULT: 4950

func.func @main() -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1_i64 = arith.constant 1 : i64
  %c100_i64 = arith.constant 100 : i64
  %c131071 = arith.constant 131071 : index
  %c131072 = arith.constant 131072 : index
  %sum = scf.for %i = %c0_i64 to %c100_i64 step %c1_i64 iter_args(%before = %c0_i64) -> i64 : i64 {
    %value = memref.alloca_scope -> i64 {
      %m = memref.alloca(%c131072) : memref<?xi64>
      memref.store %i, %m[%c131071] : memref<?xi64>
      %loaded = memref.load %m[%c131071] : memref<?xi64>
      memref.alloca_scope.return %loaded : i64
    }
    %after = arith.addi %before, %value : i64
    scf.yield %after : i64
  }
  return %sum : i64
}
