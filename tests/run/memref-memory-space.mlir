// The heap and a global in integer memory spaces. Shows the stored 12, the global's 34, then 12 through a cast.
// mlir-opt 22 cannot lower a dealloc outside space 0.
// RESULT: 123412

memref.global "private" @shared : memref<2xi32, 3> = dense<[0, 34]>

func.func @main() -> i64 {
  %c12_i32 = arith.constant 12 : i32
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %heap = memref.alloc(%c4) : memref<?xi32, 1>
  %shared = memref.get_global @shared : memref<2xi32, 3>
  memref.store %c12_i32, %heap[%c3] : memref<?xi32, 1>
  %a = memref.load %heap[%c3] : memref<?xi32, 1>
  %b = memref.load %shared[%c1] : memref<2xi32, 3>
  %plain = memref.memory_space_cast %heap : memref<?xi32, 1> to memref<?xi32>
  %c = memref.load %plain[%c3] : memref<?xi32>
  memref.dealloc %heap : memref<?xi32, 1>
  %a_i64 = arith.extsi %a : i32 to i64
  %b_i64 = arith.extsi %b : i32 to i64
  %digits0 = func.call @append(%a_i64, %b_i64) : (i64, i64) -> i64
  %c_i64 = arith.extsi %c : i32 to i64
  %digits1 = func.call @append(%digits0, %c_i64) : (i64, i64) -> i64
  return %digits1 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
