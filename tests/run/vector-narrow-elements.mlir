// Each `i1` or `i4` of a memref has a byte to itself, also when vectors move them. MLIR 22 packs their bits.
// RESULT: 1074

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %bits = memref.alloca() : memref<4xi1>
  %false = arith.constant false
  memref.store %false, %bits[%c2] : memref<4xi1>
  %pattern = arith.constant dense<[false, false, true, false]> : vector<4xi1>
  vector.store %pattern, %bits[%c0] : memref<4xi1>, vector<4xi1>
  %bit = memref.load %bits[%c2] : memref<4xi1>

  %nibbles = memref.alloca() : memref<3xi4>
  %seven = arith.constant 7 : i4
  %pad = arith.constant 4 : i4
  memref.store %seven, %nibbles[%c2] : memref<3xi4>
  %read = vector.transfer_read %nibbles[%c2], %pad : memref<3xi4>, vector<2xi4>

  %wide = arith.extui %read : vector<2xi4> to vector<2xi64>
  %places = arith.constant dense<[10, 1]> : vector<2xi64>
  %digits = arith.muli %wide, %places : vector<2xi64>
  %thousand = arith.constant 1000 : i64
  %zero = arith.constant 0 : i64
  %start = arith.select %bit, %thousand, %zero : i64
  %sum = vector.reduction <add>, %digits, %start : vector<2xi64> into i64
  return %sum : i64
}
