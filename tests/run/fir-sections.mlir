// a(3, 4) holds 0 to 11. Each section adds its lower bound, its extent and its elements as digits in base 16.
// PASSES: --fir-to-llvm-ir
// RESULT: 0

!matrix = !fir.box<!fir.array<?x?xi32>>
!vector = !fir.box<!fir.array<?xi32>>

"fir.global"() <{sym_name = "a", symref = @a, type = !fir.array<3x4xi32>,
                 initVal = dense<[[0, 1, 2], [3, 4, 5], [6, 7, 8], [9, 10, 11]]> : tensor<4x3xi32>}> ({}) : () -> ()

func.func @digit(%digits: i64, %digit: index) -> i64 {
  %base = arith.constant 16 : i64
  %shifted = arith.muli %digits, %base : i64
  %wide = fir.convert %digit : (index) -> i64
  %sum = arith.addi %shifted, %wide : i64
  return %sum : i64
}

func.func @show(%start: i64, %v: !vector) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %dims:3 = fir.box_dims %v, %c0 : (!vector, index) -> (index, index, index)
  %lower = fir.call @digit(%start, %dims#0) : (i64, index) -> i64
  %extent = fir.call @digit(%lower, %dims#1) : (i64, index) -> i64
  cf.br ^test(%c1, %extent : index, i64)
^test(%i: index, %digits: i64):
  %more = arith.cmpi sle, %i, %dims#1 : index
  cf.cond_br %more, ^body, ^done
^body:
  %address = fircg.ext_array_coor %v<%i> : (!vector, index) -> !fir.ref<i32>
  %value = fir.load %address : !fir.ref<i32>
  %digit = fir.convert %value : (i32) -> index
  %longer = fir.call @digit(%digits, %digit) : (i64, index) -> i64
  %next = arith.addi %i, %c1 : index
  cf.br ^test(%next, %longer : index, i64)
^done:
  return %digits : i64
}

func.func @main() -> i64 {
  %start = arith.constant 0 : i64
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %back = arith.constant -2 : index
  %none = fir.undefined index
  %a = fir.address_of(@a) : !fir.ref<!fir.array<3x4xi32>>
  %whole = fircg.ext_embox %a(%c3, %c4) : (!fir.ref<!fir.array<3x4xi32>>, index, index) -> !matrix

  // a(2, 4:1:-2) is 1, 2, [a, 4].
  %row = fircg.ext_rebox %whole[%c2, %none, %none, %c4, %c1, %back]
    : (!matrix, index, index, index, index, index, index) -> !vector
  %0 = fir.call @show(%start, %row) : (i64, !vector) -> i64

  // With a(2:, 3:), a(2:4:2, 4) is 1, 2, [3, 5].
  %column = fircg.ext_embox %a(%c3, %c4) origin %c2, %c3[%c2, %c4, %c2, %c4, %none, %none]
    : (!fir.ref<!fir.array<3x4xi32>>, index, index, index, index, index, index, index, index, index, index) -> !vector
  %1 = fir.call @show(%0, %column) : (i64, !vector) -> i64

  // row(1:4:-2) is empty, and keeps the lower bound 1 when given another: 1, 0.
  %empty = fircg.ext_rebox %row[%c1, %c4, %back] : (!vector, index, index, index) -> !vector
  %moved = fircg.ext_rebox %empty origin %c3 : (!vector, index) -> !vector
  %2 = fir.call @show(%1, %moved) : (i64, !vector) -> i64

  // p(4:6) => a is 4, 3, [0, 1, 2].
  %flat = fircg.ext_rebox %whole(%c3) origin %c4 : (!matrix, index, index) -> !vector
  %3 = fir.call @show(%2, %flat) : (i64, !vector) -> i64

  %expected = arith.constant 0x12a412351043012 : i64
  %difference = arith.xori %3, %expected : i64
  return %difference : i64
}
