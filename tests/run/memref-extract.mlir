// A view at [1, 2] of a 4x6 table has offset 8, sizes 2, 2 and strides 12, 3. Its base buffer starts at position 0, and
// its pointer, ranked or not, is 0 bytes from the table's.
// PASSES: --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// PASSES: --expand-strided-metadata --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// RESULT: 802021203000000

!view = memref<?x2xi32, strided<[?, 3], offset: ?>>

memref.global "private" @iota : memref<4x6xi32> = dense<
  [[0, 1, 2, 3, 4, 5], [6, 7, 8, 9, 10, 11], [12, 13, 14, 15, 16, 17], [18, 19, 20, 21, 22, 23]]
>

func.func @main() -> i64 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.get_global @iota : memref<4x6xi32>
  %view = memref.subview %m[%c1, 2] [%c2, 2] [%c2, 3] : memref<4x6xi32> to !view
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %view
    : !view -> memref<i32>, index, index, index, index, index
  %first = memref.load %base[] : memref<i32>
  %erased = memref.cast %view : !view to memref<*xi32>
  %table = memref.extract_aligned_pointer_as_index %m : memref<4x6xi32> -> index
  %ranked = memref.extract_aligned_pointer_as_index %view : !view -> index
  %unranked = memref.extract_aligned_pointer_as_index %erased : memref<*xi32> -> index
  %a = arith.subi %ranked, %table : index
  %b = arith.subi %unranked, %table : index
  %offset_i64 = arith.index_cast %offset : index to i64
  %sizes_0_i64 = arith.index_cast %sizes#0 : index to i64
  %digits0 = func.call @append(%offset_i64, %sizes_0_i64) : (i64, i64) -> i64
  %sizes_1_i64 = arith.index_cast %sizes#1 : index to i64
  %digits1 = func.call @append(%digits0, %sizes_1_i64) : (i64, i64) -> i64
  %strides_0_i64 = arith.index_cast %strides#0 : index to i64
  %digits2 = func.call @append(%digits1, %strides_0_i64) : (i64, i64) -> i64
  %strides_1_i64 = arith.index_cast %strides#1 : index to i64
  %digits3 = func.call @append(%digits2, %strides_1_i64) : (i64, i64) -> i64
  %first_i64 = arith.extsi %first : i32 to i64
  %digits4 = func.call @append(%digits3, %first_i64) : (i64, i64) -> i64
  %a_i64 = arith.index_cast %a : index to i64
  %digits5 = func.call @append(%digits4, %a_i64) : (i64, i64) -> i64
  %b_i64 = arith.index_cast %b : index to i64
  %digits6 = func.call @append(%digits5, %b_i64) : (i64, i64) -> i64
  return %digits6 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
