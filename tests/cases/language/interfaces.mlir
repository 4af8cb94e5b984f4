func.func @f(%x: i32) -> (i32, i32, i32, i32) {
  %a = "shop.item"() {cost = 3 : i32} : () -> i32
  %b = arith.muli %x, %x : i32
  %c = arith.addi %x, %x : i32
  %d = arith.subi %x, %x : i32
  return %a, %b, %c, %d : i32, i32, i32, i32
}
