// The built-in pass folds an op that a loaded file gives a meaning.
// RUN: opt --rules %S/own-meaning.pdl --canonicalize %s
// CHECK: arith.constant -56 : i8
// CHECK-NOT: acme.twice
func.func @f() -> i8 {
  %a = arith.constant 100 : i8
  %b = "acme.twice"(%a) : (i8) -> i8
  return %b : i8
}
