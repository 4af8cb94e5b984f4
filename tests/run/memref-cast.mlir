// Static to dynamic to unranked and back keeps the buffer: rank 2, size 3, and position 5 at [1, 2]. Rank 0 keeps 66.
// Freeing the unranked one frees it.
// RESULT: 203050066

memref.global "private" @iota : memref<2x3xi32> = dense<[[0, 1, 2], [3, 4, 5]]>

func.func @main() -> i64 {
  %c66_i32 = arith.constant 66 : i32
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %static = memref.get_global @iota : memref<2x3xi32>
  %dynamic = memref.cast %static : memref<2x3xi32> to memref<?x?xi32>
  %erased = memref.cast %dynamic : memref<?x?xi32> to memref<*xi32>
  %mixed = memref.cast %erased : memref<*xi32> to memref<2x?xi32>
  %back = memref.cast %mixed : memref<2x?xi32> to memref<2x3xi32>
  %rank = memref.rank %erased : memref<*xi32>
  %size = memref.dim %mixed, %c1 : memref<2x?xi32>
  %last = memref.load %back[%c1, %c2] : memref<2x3xi32>
  %scalar = memref.alloc() {alignment = 64} : memref<i32>
  memref.store %c66_i32, %scalar[] : memref<i32>
  %erased_scalar = memref.cast %scalar : memref<i32> to memref<*xi32>
  %scalar_back = memref.cast %erased_scalar : memref<*xi32> to memref<i32>
  %scalar_rank = memref.rank %erased_scalar : memref<*xi32>
  %value = memref.load %scalar_back[] : memref<i32>
  memref.dealloc %erased_scalar : memref<*xi32>
  %rank_i64 = arith.index_cast %rank : index to i64
  %size_i64 = arith.index_cast %size : index to i64
  %digits0 = func.call @append(%rank_i64, %size_i64) : (i64, i64) -> i64
  %last_i64 = arith.extsi %last : i32 to i64
  %digits1 = func.call @append(%digits0, %last_i64) : (i64, i64) -> i64
  %scalar_rank_i64 = arith.index_cast %scalar_rank : index to i64
  %digits2 = func.call @append(%digits1, %scalar_rank_i64) : (i64, i64) -> i64
  %value_i64 = arith.extsi %value : i32 to i64
  %digits3 = func.call @append(%digits2, %value_i64) : (i64, i64) -> i64
  return %digits3 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
