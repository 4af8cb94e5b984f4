// `--rules` runs the rules that no pass lists, and then the file's passes.
// RUN: opt --rules %S/reuse.pdl %s
// CHECK: func.func
// CHECK-NEXT: return %arg0
func.func @f(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %a = arith.ori %zero, %x : i32
  %b = arith.addi %zero, %a : i32
  %c = arith.subi %b, %zero : i32
  %d = arith.andi %c, %x : i32
  return %d : i32
}
