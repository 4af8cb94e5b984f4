// Unranked results outlive the frame that described them, alone or in a pair: sizes 3 and 7, rank 2, element 5.
// mlir-opt 22 puts the descriptor in a stack slot that is aligned to one byte only.
// RESULT: 3070205

memref.global "private" @iota : memref<2x3xi32> = dense<[[0, 1, 2], [3, 4, 5]]>

func.func @erase(%m: memref<2x3xi32>) -> memref<*xi32> {
  %erased = memref.cast %m : memref<2x3xi32> to memref<*xi32>
  return %erased : memref<*xi32>
}

func.func @pair(%given: memref<*xi32>, %n: index) -> (memref<*xi32>, memref<*xi32>) {
  %m = memref.alloc(%n) : memref<?xi32>
  %made = memref.cast %m : memref<?xi32> to memref<*xi32>
  return %made, %given : memref<*xi32>, memref<*xi32>
}

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c7 = arith.constant 7 : index
  %m = memref.get_global @iota : memref<2x3xi32>
  %erased = call @erase(%m) : (memref<2x3xi32>) -> memref<*xi32>
  %made, %same = call @pair(%erased, %c7) : (memref<*xi32>, index) -> (memref<*xi32>, memref<*xi32>)
  %a = memref.dim %erased, %c1 : memref<*xi32>
  %b = memref.dim %made, %c0 : memref<*xi32>
  %rank = memref.rank %same : memref<*xi32>
  %ranked = memref.cast %same : memref<*xi32> to memref<2x3xi32>
  %value = memref.load %ranked[%c1, %c2] : memref<2x3xi32>
  memref.dealloc %made : memref<*xi32>
  %a_i64 = arith.index_cast %a : index to i64
  %b_i64 = arith.index_cast %b : index to i64
  %digits0 = func.call @append(%a_i64, %b_i64) : (i64, i64) -> i64
  %rank_i64 = arith.index_cast %rank : index to i64
  %digits1 = func.call @append(%digits0, %rank_i64) : (i64, i64) -> i64
  %value_i64 = arith.extsi %value : i32 to i64
  %digits2 = func.call @append(%digits1, %value_i64) : (i64, i64) -> i64
  return %digits2 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
