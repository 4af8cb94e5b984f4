// Growing keeps 11 and 12 and makes room for 13; shrinking to one element keeps 11.
// PASSES: --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// PASSES: --expand-realloc --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// RESULT: 11121311

// Appends every element, last index fastest.
func.func @read(%m: memref<?xi32>, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : memref<?xi32>
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %element = memref.load %m[%i] : memref<?xi32>
    %element_i64 = arith.extsi %element : i32 to i64
    %next = func.call @append(%before0, %element_i64) : (i64, i64) -> i64
    scf.yield %next : i64
  }
  return %after0 : i64
}

func.func @main() -> i64 {
  %c11_i32 = arith.constant 11 : i32
  %c12_i32 = arith.constant 12 : i32
  %c13_i32 = arith.constant 13 : i32
  %c0_i64 = arith.constant 0 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %two = memref.alloc() : memref<2xi32>
  memref.store %c11_i32, %two[%c0] : memref<2xi32>
  memref.store %c12_i32, %two[%c1] : memref<2xi32>
  %three = memref.realloc %two(%c3) {alignment = 32} : memref<2xi32> to memref<?xi32>
  memref.store %c13_i32, %three[%c2] : memref<?xi32>
  %digits0 = func.call @read(%three, %c0_i64) : (memref<?xi32>, i64) -> i64
  %one = memref.realloc %three : memref<?xi32> to memref<1xi32>
  %kept = memref.load %one[%c0] : memref<1xi32>
  memref.dealloc %one : memref<1xi32>
  %kept_i64 = arith.extsi %kept : i32 to i64
  %digits1 = func.call @append(%digits0, %kept_i64) : (i64, i64) -> i64
  return %digits1 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
