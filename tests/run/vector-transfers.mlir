// Transfers with permutations, broadcasts, masks and padding. The evaluator fails on any access outside the buffer.
// The result hashes every element that is read, and all of the buffer after the writes.
// PASSES: --convert-vector-to-llvm --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// PASSES: --convert-vector-to-scf --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// PASSES: --convert-vector-to-scf=full-unroll --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// PASSES: --convert-vector-to-scf=target-rank=0 --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// RESULT: -5907151855347596432

memref.global "private" @grid : memref<3x4xi64> = dense<[[11, 12, 13, 14], [21, 22, 23, 24], [31, 32, 33, 34]]>

func.func @mix(%hash: i64, %v: vector<2x3xi64>) -> i64 {
  %weights = arith.constant dense<[[1, 131, 17161], [2248091, 294499921, 38579489651]]> : vector<2x3xi64>
  %factor = arith.constant 1000003 : i64
  %start = arith.muli %hash, %factor : i64
  %terms = arith.muli %v, %weights : vector<2x3xi64>
  %sum = vector.multi_reduction <add>, %terms, %start [0, 1] : vector<2x3xi64> to i64
  return %sum : i64
}

func.func @walk(%m: memref<?x?xi64>, %i: index, %j: index, %h0: i64) -> i64 {
  %pad = arith.constant -7 : i64
  %some = arith.constant dense<[[true, false], [true, true], [false, true]]> : vector<3x2xi1>
  %first = vector.create_mask %j : vector<2xi1>
  %plain = vector.transfer_read %m[%i, %j], %pad : memref<?x?xi64>, vector<2x3xi64>
  %h1 = func.call @mix(%h0, %plain) : (i64, vector<2x3xi64>) -> i64
  %turned = vector.transfer_read %m[%i, %j], %pad, %some {permutation_map = affine_map<(i, j) -> (j, i)>}
    : memref<?x?xi64>, vector<2x3xi64>
  %h2 = func.call @mix(%h1, %turned) : (i64, vector<2x3xi64>) -> i64
  %spread = vector.transfer_read %m[%i, %j], %pad, %first {permutation_map = affine_map<(i, j) -> (i, 0)>}
    : memref<?x?xi64>, vector<2x3xi64>
  %h3 = func.call @mix(%h2, %spread) : (i64, vector<2x3xi64>) -> i64
  %sum = arith.addi %plain, %spread : vector<2x3xi64>
  vector.mask %some {
    vector.transfer_write %sum, %m[%i, %j] {permutation_map = affine_map<(i, j) -> (j, i)>}
      : vector<2x3xi64>, memref<?x?xi64>
  } : vector<3x2xi1>
  vector.transfer_write %turned, %m[%j, %i] : vector<2x3xi64>, memref<?x?xi64>
  return %h3 : i64
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0 : i64
  %grid = memref.get_global @grid : memref<3x4xi64>
  %m = memref.cast %grid : memref<3x4xi64> to memref<?x?xi64>
  %hash = scf.for %i = %c0 to %c3 step %c1 iter_args(%outer = %zero) -> i64 {
    %row = scf.for %j = %c0 to %c4 step %c1 iter_args(%inner = %outer) -> i64 {
      %next = func.call @walk(%m, %i, %j, %inner) : (memref<?x?xi64>, index, index, i64) -> i64
      scf.yield %next : i64
    }
    scf.yield %row : i64
  }
  %all = vector.transfer_read %grid[%c0, %c0], %zero : memref<3x4xi64>, vector<3x4xi64>
  %halves = vector.shape_cast %all : vector<3x4xi64> to vector<2x2x3xi64>
  %top = vector.extract %halves[0] : vector<2x3xi64> from vector<2x2x3xi64>
  %bottom = vector.extract %halves[1] : vector<2x3xi64> from vector<2x2x3xi64>
  %h1 = func.call @mix(%hash, %top) : (i64, vector<2x3xi64>) -> i64
  %h2 = func.call @mix(%h1, %bottom) : (i64, vector<2x3xi64>) -> i64
  return %h2 : i64
}
