// RUN: opt %s '--canonicalize=max-iterations=10 max-num-rewrites=-1 region-simplify=normal test-convergence top-down=False'
// CHECK: @f
// CHECK-NEXT: return %arg0
// RUN: opt %s '--canonicalize=max-iterations={1} max-num-rewrites=1'
// CHECK: arith.muli %arg0
// RUN: opt %s '--canonicalize=max-iterations=1 test-convergence=true'
// STATUS: 1
// ERROR: did not converge
// RUN: opt %s --canonicalize=region-simplify=disabled
// CHECK: ^bb1
// RUN: opt %s --canonicalize=enable-patterns=RoundTrip
// CHECK: arith.addi
// RUN: opt %s --canonicalize=disable-patterns=RoundTrap
// STATUS: 2
// ERROR: did you mean `RoundTrip`?
func.func @f(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %y = arith.addi %x, %zero : i32
  %z = arith.muli %y, %one : i32
  return %z : i32
^never:
  return %x : i32
}
