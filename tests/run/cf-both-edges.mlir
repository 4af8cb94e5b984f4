// Both edges reach one block with different operands, a buffer among them: true gives 1 and 3, false gives 2 and 5.
// RESULT: 1030205

func.func @pick(%which: i1, %a: memref<?xi8>, %b: memref<?xi8>) -> (index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  cf.cond_br %which, ^join(%c1, %a : index, memref<?xi8>), ^join(%c2, %b : index, memref<?xi8>)
^join(%number: index, %m: memref<?xi8>):
  %size = memref.dim %m, %c0 : memref<?xi8>
  return %number, %size : index, index
}

func.func @main() -> i64 {
  %false = arith.constant false
  %true = arith.constant true
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %three = memref.alloca(%c3) : memref<?xi8>
  %five = memref.alloca(%c5) : memref<?xi8>
  %a, %b = call @pick(%true, %three, %five) : (i1, memref<?xi8>, memref<?xi8>) -> (index, index)
  %c, %d = call @pick(%false, %three, %five) : (i1, memref<?xi8>, memref<?xi8>) -> (index, index)
  %a_i64 = arith.index_cast %a : index to i64
  %b_i64 = arith.index_cast %b : index to i64
  %digits0 = func.call @append(%a_i64, %b_i64) : (i64, i64) -> i64
  %c_i64 = arith.index_cast %c : index to i64
  %digits1 = func.call @append(%digits0, %c_i64) : (i64, i64) -> i64
  %d_i64 = arith.index_cast %d : index to i64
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
