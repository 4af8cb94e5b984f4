// A 2x3x5 buffer with one static size. Its last element holds 77; the sizes are 2, 3, 5 and the strides 15, 5, 1.
// RESULT: 77020305150501

func.func @main() -> i64 {
  %c77_f32 = arith.constant 77.0 : f32
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %m = memref.alloc(%c2, %c5) : memref<?x3x?xf32>
  memref.store %c77_f32, %m[%c1, %c2, %c4] : memref<?x3x?xf32>
  %last = memref.load %m[%c1, %c2, %c4] : memref<?x3x?xf32>
  %base, %offset, %sizes:3, %strides:3 = memref.extract_strided_metadata %m
    : memref<?x3x?xf32> -> memref<f32>, index, index, index, index, index, index, index
  %last_i64 = arith.fptosi %last : f32 to i64
  %sizes_0_i64 = arith.index_cast %sizes#0 : index to i64
  %digits0 = func.call @append(%last_i64, %sizes_0_i64) : (i64, i64) -> i64
  %sizes_1_i64 = arith.index_cast %sizes#1 : index to i64
  %digits1 = func.call @append(%digits0, %sizes_1_i64) : (i64, i64) -> i64
  %sizes_2_i64 = arith.index_cast %sizes#2 : index to i64
  %digits2 = func.call @append(%digits1, %sizes_2_i64) : (i64, i64) -> i64
  %strides_0_i64 = arith.index_cast %strides#0 : index to i64
  %digits3 = func.call @append(%digits2, %strides_0_i64) : (i64, i64) -> i64
  %strides_1_i64 = arith.index_cast %strides#1 : index to i64
  %digits4 = func.call @append(%digits3, %strides_1_i64) : (i64, i64) -> i64
  %strides_2_i64 = arith.index_cast %strides#2 : index to i64
  %digits5 = func.call @append(%digits4, %strides_2_i64) : (i64, i64) -> i64
  memref.dealloc %m : memref<?x3x?xf32>
  return %digits5 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
