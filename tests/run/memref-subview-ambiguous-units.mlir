// Of two unit sizes, the result's strides say which one is kept: the outer has stride 12, the inner 4. The casts make
// the descriptor answer. Both views hold position 21 at [0, 1].
// PASSES: --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// PASSES: --expand-strided-metadata --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// RESULT: 12210421

!outer = memref<1x2xi32, strided<[12, 1], offset: 20>>
!inner = memref<1x2xi32, strided<[4, 1], offset: 20>>
!any = memref<?x?xi32, strided<[?, ?], offset: ?>>

memref.global "private" @iota : memref<2x3x4xi32> = dense<
  [[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]], [[12, 13, 14, 15], [16, 17, 18, 19], [20, 21, 22, 23]]]
>

func.func @inspect(%m: !any) -> (index, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m
    : !any -> memref<i32>, index, index, index, index, index
  %element = memref.load %m[%c0, %c1] : !any
  return %strides#0, %element : index, i32
}

func.func @main() -> i64 {
  %m = memref.get_global @iota : memref<2x3x4xi32>
  %outer = memref.subview %m[1, 2, 0] [1, 1, 2] [1, 1, 1] : memref<2x3x4xi32> to !outer
  %inner = memref.subview %m[1, 2, 0] [1, 1, 2] [1, 1, 1] : memref<2x3x4xi32> to !inner
  %any_outer = memref.cast %outer : !outer to !any
  %any_inner = memref.cast %inner : !inner to !any
  %a, %b = func.call @inspect(%any_outer) : (!any) -> (index, i32)
  %c, %d = func.call @inspect(%any_inner) : (!any) -> (index, i32)
  %a_i64 = arith.index_cast %a : index to i64
  %b_i64 = arith.extsi %b : i32 to i64
  %digits0 = func.call @append(%a_i64, %b_i64) : (i64, i64) -> i64
  %c_i64 = arith.index_cast %c : index to i64
  %digits1 = func.call @append(%digits0, %c_i64) : (i64, i64) -> i64
  %d_i64 = arith.extsi %d : i32 to i64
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
