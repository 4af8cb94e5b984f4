// Contractions, scans, gathers and rearrangements, with and without masks. The result hashes all that they give.
// PASSES: --convert-vector-to-llvm --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// PASSES: --convert-vector-to-llvm=vector-contract-lowering=outerproduct --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// PASSES: --convert-vector-to-llvm=vector-transpose-lowering=shuffle1d --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// RESULT: -461727814876915290

memref.global "private" @cells : memref<8xi64> = dense<[3, 1, 4, 1, 5, 9, 2, 6]>

func.func @mix(%hash: i64, %v: vector<2x2xi64>) -> i64 {
  %weights = arith.constant dense<[1, 131, 17161, 2248091]> : vector<4xi64>
  %factor = arith.constant 1000003 : i64
  %start = arith.muli %hash, %factor : i64
  %flat = vector.shape_cast %v : vector<2x2xi64> to vector<4xi64>
  %terms = arith.muli %flat, %weights : vector<4xi64>
  %sum = vector.reduction <add>, %terms, %start : vector<4xi64> into i64
  return %sum : i64
}

#product = {
  indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}

func.func @main() -> i64 {
  %c1 = arith.constant 1 : index
  %h0 = arith.constant 0 : i64
  %a = arith.constant dense<[[1, -2, 3], [4, 5, -6]]> : vector<2x3xi8>
  %b = arith.constant dense<[[7, 8], [-9, 100], [11, 12]]> : vector<3x2xi8>
  %acc = arith.constant dense<[[10, 20], [30, 40]]> : vector<2x2xi64>
  %row = arith.constant dense<[-3, 8]> : vector<2xi64>

  %product = vector.contract #product %a, %b, %acc : vector<2x3xi8>, vector<3x2xi8> into vector<2x2xi64>
  %h1 = func.call @mix(%h0, %product) : (i64, vector<2x2xi64>) -> i64
  %part = vector.constant_mask [2, 1, 2] : vector<2x2x2xi1>
  %masked = vector.mask %part {
    vector.contract #product %product, %acc, %acc : vector<2x2xi64>, vector<2x2xi64> into vector<2x2xi64>
  } : vector<2x2x2xi1> -> vector<2x2xi64>
  %h2 = func.call @mix(%h1, %masked) : (i64, vector<2x2xi64>) -> i64
  %outer = vector.outerproduct %row, %row, %acc {kind = #vector.kind<maxsi>} : vector<2xi64>, vector<2xi64>
  %turned = vector.transpose %outer, [1, 0] : vector<2x2xi64> to vector<2x2xi64>
  %totals, %last = vector.scan <add>, %turned, %row {inclusive = false, reduction_dim = 1}
    : vector<2x2xi64>, vector<2xi64>
  %h3 = func.call @mix(%h2, %totals) : (i64, vector<2x2xi64>) -> i64

  %cells = memref.get_global @cells : memref<8xi64>
  %offsets = arith.constant dense<[5, 1000, -1, 3]> : vector<4xi32>
  %some = arith.constant dense<[true, false, true, true]> : vector<4xi1>
  %woven = vector.interleave %row, %last : vector<2xi64> -> vector<4xi64>
  %gathered = vector.gather %cells[%c1][%offsets], %some, %woven
    : memref<8xi64>, vector<4xi32>, vector<4xi1>, vector<4xi64> into vector<4xi64>
  vector.scatter %cells[%c1][%offsets], %some, %woven : memref<8xi64>, vector<4xi32>, vector<4xi1>, vector<4xi64>
  vector.compressstore %cells[%c1], %some, %gathered : memref<8xi64>, vector<4xi1>, vector<4xi64>
  %c3 = arith.constant 3 : index
  %expanded = vector.expandload %cells[%c3], %some, %gathered
    : memref<8xi64>, vector<4xi1>, vector<4xi64> into vector<4xi64>
  vector.maskedstore %cells[%c3], %some, %expanded : memref<8xi64>, vector<4xi1>, vector<4xi64>
  %tail = vector.maskedload %cells[%c3], %some, %expanded
    : memref<8xi64>, vector<4xi1>, vector<4xi64> into vector<4xi64>
  %square = vector.shape_cast %tail : vector<4xi64> to vector<2x2xi64>
  %h4 = func.call @mix(%h3, %square) : (i64, vector<2x2xi64>) -> i64
  return %h4 : i64
}
