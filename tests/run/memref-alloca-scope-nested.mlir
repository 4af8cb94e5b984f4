// Scopes nest and give several results or none. Leaving the inner one spares outer buffers, which hold 5 and 6.
// mlir-opt 22 cannot lower a scope that returns a memref.
// RESULT: 506

func.func @main() -> i64 {
  %c5_i32 = arith.constant 5 : i32
  %c6_i32 = arith.constant 6 : i32
  %outer = memref.alloca() : memref<i32>
  %a, %view = memref.alloca_scope -> (i32, memref<i32>) {
    %middle = memref.alloca() : memref<i32>
    memref.alloca_scope {
      %inner = memref.alloca() : memref<i32>
      memref.store %c5_i32, %inner[] : memref<i32>
      memref.copy %inner, %middle : memref<i32> to memref<i32>
      memref.store %c6_i32, %outer[] : memref<i32>
    }
    %loaded = memref.load %middle[] : memref<i32>
    memref.alloca_scope.return %loaded, %outer : i32, memref<i32>
  }
  %b = memref.load %view[] : memref<i32>
  %a_i64 = arith.extsi %a : i32 to i64
  %b_i64 = arith.extsi %b : i32 to i64
  %digits0 = func.call @append(%a_i64, %b_i64) : (i64, i64) -> i64
  return %digits0 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
