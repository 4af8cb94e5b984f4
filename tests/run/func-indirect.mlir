// Functions are passed, selected and called with a buffer: the first of six positions is 0, the last 5, their count 6.
// RESULT: 5060006

!pick = (memref<?xi32>) -> (i32, index)

memref.global "private" @iota : memref<6xi32> = dense<[0, 1, 2, 3, 4, 5]>

func.func @first(%m: memref<?xi32>) -> (i32, index) {
  %c0 = arith.constant 0 : index
  %size = memref.dim %m, %c0 : memref<?xi32>
  %value = memref.load %m[%c0] : memref<?xi32>
  return %value, %size : i32, index
}

func.func @last(%m: memref<?xi32>) -> (i32, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = memref.dim %m, %c0 : memref<?xi32>
  %end = arith.subi %size, %c1 : index
  %value = memref.load %m[%end] : memref<?xi32>
  return %value, %size : i32, index
}

func.func @choose(%which: i1, %a: !pick, %b: !pick) -> !pick {
  %chosen = arith.select %which, %a, %b : !pick
  return %chosen : !pick
}

func.func @main() -> i64 {
  %false = arith.constant false
  %table = memref.get_global @iota : memref<6xi32>
  %m = memref.cast %table : memref<6xi32> to memref<?xi32>
  %first = func.constant @first : !pick
  %last = func.constant @last : !pick
  %chosen = call @choose(%false, %first, %last) : (i1, !pick, !pick) -> !pick
  %a, %b = func.call_indirect %chosen(%m) : (memref<?xi32>) -> (i32, index)
  %c, %d = func.call_indirect %first(%m) : (memref<?xi32>) -> (i32, index)
  %a_i64 = arith.extsi %a : i32 to i64
  %b_i64 = arith.index_cast %b : index to i64
  %digits0 = func.call @append(%a_i64, %b_i64) : (i64, i64) -> i64
  %c_i64 = arith.extsi %c : i32 to i64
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
