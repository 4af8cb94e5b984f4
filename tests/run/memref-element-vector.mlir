// A vector<3xi32> is padded to 16 bytes, and a vector<8xf32> needs more alignment than malloc gives. Shows 13 and 25.
// RESULT: 1325

func.func @main() -> i64 {
  %c2_i32 = arith.constant 2 : i32
  %c7_i32 = arith.constant 7 : i32
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %three = arith.constant dense<[11, 12, 13]> : vector<3xi32>
  %eight = arith.constant dense<25.0> : vector<8xf32>
  %padded = memref.alloc() : memref<2xvector<3xi32>>
  %wide = memref.alloc(%c3) : memref<?xvector<8xf32>>
  memref.store %three, %padded[%c1] : memref<2xvector<3xi32>>
  memref.store %eight, %wide[%c2] : memref<?xvector<8xf32>>
  %v = memref.load %padded[%c1] : memref<2xvector<3xi32>>
  %w = memref.load %wide[%c2] : memref<?xvector<8xf32>>
  %a = llvm.extractelement %v[%c2_i32 : i32] : vector<3xi32>
  %b = llvm.extractelement %w[%c7_i32 : i32] : vector<8xf32>
  memref.dealloc %padded : memref<2xvector<3xi32>>
  memref.dealloc %wide : memref<?xvector<8xf32>>
  %a_i64 = arith.extsi %a : i32 to i64
  %b_i64 = arith.fptosi %b : f32 to i64
  %digits0 = func.call @append(%a_i64, %b_i64) : (i64, i64) -> i64
  return %digits0 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
