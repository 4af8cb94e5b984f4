// Nested branches with two results, and one with no else: below 0 gives 1, 2, zero gives 3, 4, and 9 gives 4, 3 and is
// the one call that is counted.
// RESULT: 1020304040301

func.func @sign(%n: i32, %count: memref<index>) -> (index, index) {
  %c0_i32 = arith.constant 0 : i32
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %negative = arith.cmpi slt, %n, %c0_i32 : i32
  %r:2 = scf.if %negative -> (index, index) {
    scf.yield %c1, %c2 : index, index
  } else {
    %positive = arith.cmpi sgt, %n, %c0_i32 : i32
    scf.if %positive {
      %old = memref.load %count[] : memref<index>
      %new = arith.addi %old, %c1 : index
      memref.store %new, %count[] : memref<index>
    }
    %inner:2 = scf.if %positive -> (index, index) {
      scf.yield %c4, %c3 : index, index
    } else {
      scf.yield %c3, %c4 : index, index
    }
    scf.yield %inner#0, %inner#1 : index, index
  }
  return %r#0, %r#1 : index, index
}

func.func @main() -> i64 {
  %cm9_i32 = arith.constant -9 : i32
  %c0_i32 = arith.constant 0 : i32
  %c9_i32 = arith.constant 9 : i32
  %c0 = arith.constant 0 : index
  %count = memref.alloca() : memref<index>
  memref.store %c0, %count[] : memref<index>
  %a, %b = call @sign(%cm9_i32, %count) : (i32, memref<index>) -> (index, index)
  %c, %d = call @sign(%c0_i32, %count) : (i32, memref<index>) -> (index, index)
  %e, %f = call @sign(%c9_i32, %count) : (i32, memref<index>) -> (index, index)
  %counted = memref.load %count[] : memref<index>
  %a_i64 = arith.index_cast %a : index to i64
  %b_i64 = arith.index_cast %b : index to i64
  %digits0 = func.call @append(%a_i64, %b_i64) : (i64, i64) -> i64
  %c_i64 = arith.index_cast %c : index to i64
  %digits1 = func.call @append(%digits0, %c_i64) : (i64, i64) -> i64
  %d_i64 = arith.index_cast %d : index to i64
  %digits2 = func.call @append(%digits1, %d_i64) : (i64, i64) -> i64
  %e_i64 = arith.index_cast %e : index to i64
  %digits3 = func.call @append(%digits2, %e_i64) : (i64, i64) -> i64
  %f_i64 = arith.index_cast %f : index to i64
  %digits4 = func.call @append(%digits3, %f_i64) : (i64, i64) -> i64
  %counted_i64 = arith.index_cast %counted : index to i64
  %digits5 = func.call @append(%digits4, %counted_i64) : (i64, i64) -> i64
  return %digits5 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
