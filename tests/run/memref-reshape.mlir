// Twelve elements as 3x4, by a shape of index and one of i32: [2, 1] is position 9 in both, and there are 3 rows.
// mlir-opt 22 needs --memref-expand first.
// PASSES: --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// PASSES: --memref-expand --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// RESULT: 90903

memref.global "private" constant @wide : memref<2xindex> = dense<[3, 4]>
memref.global "private" constant @narrow : memref<2xi32> = dense<[3, 4]>
memref.global "private" @iota : memref<2x6xi32> = dense<[[0, 1, 2, 3, 4, 5], [6, 7, 8, 9, 10, 11]]>

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %m = memref.get_global @iota : memref<2x6xi32>
  %wide = memref.get_global @wide : memref<2xindex>
  %narrow = memref.get_global @narrow : memref<2xi32>
  %mixed = memref.reshape %m(%wide) : (memref<2x6xi32>, memref<2xindex>) -> memref<?x4xi32>
  %dynamic = memref.reshape %m(%narrow) : (memref<2x6xi32>, memref<2xi32>) -> memref<?x?xi32>
  %a = memref.load %mixed[%c2, %c1] : memref<?x4xi32>
  %b = memref.load %dynamic[%c2, %c1] : memref<?x?xi32>
  %rows = memref.dim %dynamic, %c0 : memref<?x?xi32>
  %a_i64 = arith.extsi %a : i32 to i64
  %b_i64 = arith.extsi %b : i32 to i64
  %digits0 = func.call @append(%a_i64, %b_i64) : (i64, i64) -> i64
  %rows_i64 = arith.index_cast %rows : index to i64
  %digits1 = func.call @append(%digits0, %rows_i64) : (i64, i64) -> i64
  return %digits1 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
