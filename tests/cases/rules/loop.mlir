// A rewrite loop stops, and names its rules and no others.
// RUN: opt --rules %S/loop.pdl %s
// STATUS: 1
// ERROR: never ends: the rules loop through `Back`, `There`
// ERROR: `Back` is at {{.*}}loop.pdl:4:5
// ERROR-NOT: Fine
func.func @f(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %same = arith.subi %x, %zero : i32
  %sum = arith.addi %same, %x : i32
  return %sum : i32
}
