func.func @f(%x: i32) {
  %sum = arith.addi %x, %x : i32
  %less = arith.cmpi slt, %sum, %x : i32
  scf.if %less { "test.effect"() : () -> () }
  return
}
