// Blocks are written after the blocks that use their values, and a back edge swaps its operands. Three swaps of (1, 2)
// leave 2 first, and the buffer holds 40.
// RESULT: 42

func.func @main() -> i64 {
  %c1_i64 = arith.constant 1 : i64
  %c2_i64 = arith.constant 2 : i64
  %c40_i64 = arith.constant 40 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  cf.br ^setup
^exit:
  %stored = memref.load %m[%c1] : memref<?xi64>
  %sum = arith.addi %stored, %a : i64
  return %sum : i64
^loop(%i: index, %a: i64, %b: i64):
  %next = arith.addi %i, %c1 : index
  %again = arith.cmpi ult, %i, %trips : index
  cf.cond_br %again, ^loop(%next, %b, %a : index, i64, i64), ^exit
^setup:
  %trips = arith.addi %c1, %c2 : index
  %m = memref.alloca(%trips) : memref<?xi64>
  memref.store %c40_i64, %m[%c1] : memref<?xi64>
  cf.br ^loop(%c0, %c1_i64, %c2_i64 : index, i64, i64)
}
