// Both ends of a contiguous copy have an offset: positions 5 to 7 land on 1 to 3, and the rest stay.
// PASSES: --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// PASSES: --expand-strided-metadata --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// RESULT: 5060704050607

!source = memref<3xi16, strided<[1], offset: 5>>
!target = memref<3xi16, strided<[1], offset: ?>>

memref.global "private" @iota : memref<8xi16> = dense<[0, 1, 2, 3, 4, 5, 6, 7]>

// Appends every element, last index fastest.
func.func @read(%m: memref<8xi16>, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : memref<8xi16>
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %element = memref.load %m[%i] : memref<8xi16>
    %element_i64 = arith.extsi %element : i16 to i64
    %next = func.call @append(%before0, %element_i64) : (i64, i64) -> i64
    scf.yield %next : i64
  }
  return %after0 : i64
}

func.func @main() -> i64 {
  %c0_i64 = arith.constant 0 : i64
  %c1 = arith.constant 1 : index
  %m = memref.get_global @iota : memref<8xi16>
  %source = memref.subview %m[5] [3] [1] : memref<8xi16> to !source
  %target = memref.subview %m[%c1] [3] [1] : memref<8xi16> to !target
  memref.copy %source, %target : !source to !target
  %digits0 = func.call @read(%m, %c0_i64) : (memref<8xi16>, i64) -> i64
  return %digits0 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
