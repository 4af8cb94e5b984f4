// An uninitialized global, declared after its uses, keeps 20 + 1 + 1 between calls, and is aligned as asked.
// RESULT: 2200

func.func @bump() {
  %c1_i32 = arith.constant 1 : i32
  %c1 = arith.constant 1 : index
  %m = memref.get_global @state : memref<2x2xi32>
  %old = memref.load %m[%c1, %c1] : memref<2x2xi32>
  %new = arith.addi %old, %c1_i32 : i32
  memref.store %new, %m[%c1, %c1] : memref<2x2xi32>
  return
}

func.func @main() -> i64 {
  %c20_i32 = arith.constant 20 : i32
  %c1 = arith.constant 1 : index
  %c128 = arith.constant 128 : index
  %m = memref.get_global @state : memref<2x2xi32>
  memref.store %c20_i32, %m[%c1, %c1] : memref<2x2xi32>
  func.call @bump() : () -> ()
  func.call @bump() : () -> ()
  %count = memref.load %m[%c1, %c1] : memref<2x2xi32>
  %address = memref.extract_aligned_pointer_as_index %m : memref<2x2xi32> -> index
  %remainder = arith.remui %address, %c128 : index
  %count_i64 = arith.extsi %count : i32 to i64
  %remainder_i64 = arith.index_cast %remainder : index to i64
  %digits0 = func.call @append(%count_i64, %remainder_i64) : (i64, i64) -> i64
  return %digits0 : i64
}

memref.global "private" @state : memref<2x2xi32> = uninitialized {alignment = 128}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
