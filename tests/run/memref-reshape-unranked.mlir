// A shape of dynamic length gives an unranked result: rank 3, last size 2, and [1, 2, 0] of 2x3x2 is position 10.
// mlir-opt 22 puts the descriptor in a stack slot that is aligned to one byte only.
// PASSES: --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// PASSES: --memref-expand --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// RESULT: 30210

memref.global "private" constant @shape : memref<3xindex> = dense<[2, 3, 2]>
memref.global "private" @iota : memref<12xi32> = dense<[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]>

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.get_global @iota : memref<12xi32>
  %source = memref.cast %m : memref<12xi32> to memref<*xi32>
  %sizes = memref.get_global @shape : memref<3xindex>
  %shape = memref.cast %sizes : memref<3xindex> to memref<?xindex>
  %reshaped = memref.reshape %source(%shape) : (memref<*xi32>, memref<?xindex>) -> memref<*xi32>
  %rank = memref.rank %reshaped : memref<*xi32>
  %size = memref.dim %reshaped, %c2 : memref<*xi32>
  %ranked = memref.cast %reshaped : memref<*xi32> to memref<?x?x?xi32>
  %value = memref.load %ranked[%c1, %c2, %c0] : memref<?x?x?xi32>
  %rank_i64 = arith.index_cast %rank : index to i64
  %size_i64 = arith.index_cast %size : index to i64
  %digits0 = func.call @append(%rank_i64, %size_i64) : (i64, i64) -> i64
  %value_i64 = arith.extsi %value : i32 to i64
  %digits1 = func.call @append(%digits0, %value_i64) : (i64, i64) -> i64
  return %digits1 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
