// In a 2x3x2x4 table of positions, [1, 2, 0, 3] is 24 + 16 + 3 = 43 and [0, 1, 1, 2] is 14, whether the shape is
// static, mixed or dynamic.
// RESULT: 43144314

memref.global "private" @iota : memref<2x3x2x4xi8> = dense<
  [[[[0, 1, 2, 3], [4, 5, 6, 7]], [[8, 9, 10, 11], [12, 13, 14, 15]], [[16, 17, 18, 19], [20, 21, 22, 23]]], [[[24,
  25, 26, 27], [28, 29, 30, 31]], [[32, 33, 34, 35], [36, 37, 38, 39]], [[40, 41, 42, 43], [44, 45, 46, 47]]]]
>

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %static = memref.get_global @iota : memref<2x3x2x4xi8>
  %mixed = memref.cast %static : memref<2x3x2x4xi8> to memref<2x?x2x?xi8>
  %dynamic = memref.cast %mixed : memref<2x?x2x?xi8> to memref<?x?x?x?xi8>
  %a = memref.load %static[%c1, %c2, %c0, %c3] : memref<2x3x2x4xi8>
  %b = memref.load %mixed[%c0, %c1, %c1, %c2] : memref<2x?x2x?xi8>
  %c = memref.load %dynamic[%c1, %c2, %c0, %c3] : memref<?x?x?x?xi8>
  %d = memref.load %dynamic[%c0, %c1, %c1, %c2] : memref<?x?x?x?xi8>
  %a_i64 = arith.extsi %a : i8 to i64
  %b_i64 = arith.extsi %b : i8 to i64
  %digits0 = func.call @append(%a_i64, %b_i64) : (i64, i64) -> i64
  %c_i64 = arith.extsi %c : i8 to i64
  %digits1 = func.call @append(%digits0, %c_i64) : (i64, i64) -> i64
  %d_i64 = arith.extsi %d : i8 to i64
  %digits2 = func.call @append(%digits1, %d_i64) : (i64, i64) -> i64
  return %digits2 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
