// Nothing changes in the first sweep but the constants' places, and that lets a rule apply.
// RUN: opt --canonicalize %s
// CHECK-NOT: scf.if
// CHECK: return
func.func @same(%condition: i1) -> i32 {
  %result = scf.if %condition -> i32 {
    %one = arith.constant 1 : i32
    scf.yield %one : i32
  } else {
    %one = arith.constant 1 : i32
    scf.yield %one : i32
  }
  return %result : i32
}
