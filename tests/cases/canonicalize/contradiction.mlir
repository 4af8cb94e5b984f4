// RUN: opt --rules %S/contradiction.pdl --saturate %s
func.func @f(%a: i32, %b: i32) -> i32 {
  // expected-error @below {{the rules conclude that 0 equals 1}}
  %r = arith.maxsi %a, %b : i32
  return %r : i32
}
