// Aligned buffers keep their last element, 9 and 8, and their addresses leave remainder 0 on the heap and the stack.
// RESULT: 9080000

func.func @main() -> i64 {
  %c8_i16 = arith.constant 8 : i16
  %c9_i8 = arith.constant 9 : i8
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %c64 = arith.constant 64 : index
  %c256 = arith.constant 256 : index
  %heap = memref.alloc(%c5) {alignment = 256} : memref<?xi8>
  %stack = memref.alloca() {alignment = 64} : memref<3xi16>
  memref.store %c9_i8, %heap[%c4] : memref<?xi8>
  memref.store %c8_i16, %stack[%c2] : memref<3xi16>
  %a = memref.load %heap[%c4] : memref<?xi8>
  %b = memref.load %stack[%c2] : memref<3xi16>
  %heap_address = memref.extract_aligned_pointer_as_index %heap : memref<?xi8> -> index
  %stack_address = memref.extract_aligned_pointer_as_index %stack : memref<3xi16> -> index
  %c = arith.remui %heap_address, %c256 : index
  %d = arith.remui %stack_address, %c64 : index
  memref.dealloc %heap : memref<?xi8>
  %a_i64 = arith.extsi %a : i8 to i64
  %b_i64 = arith.extsi %b : i16 to i64
  %digits0 = func.call @append(%a_i64, %b_i64) : (i64, i64) -> i64
  %c_i64 = arith.index_cast %c : index to i64
  %digits1 = func.call @append(%digits0, %c_i64) : (i64, i64) -> i64
  %d_i64 = arith.index_cast %d : index to i64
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
