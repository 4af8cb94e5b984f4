// In a graph region a value may feed itself. Rewriting ends, and still simplifies along the cycle.
// RUN: opt --canonicalize %s
// CHECK: %2 = arith.select %arg0, %arg1, %2 : i8
// CHECK-NEXT: %3 = arith.addi %3, %0 : i8
// CHECK: %5 = builtin.unrealized_conversion_cast %5 : i8 to i8
// CHECK-NEXT: "hw.output"(%2, %4, %5)
// RUN: opt --saturate %s
// CHECK: %2 = arith.select %arg0, %arg1, %2 : i8
"hw.module"() ({
^bb0(%enable: i1, %data: i8):
  %held = arith.select %enable, %data, %held : i8
  %one = arith.constant 1 : i8
  %zero = arith.constant 0 : i8
  %a = arith.addi %b, %one : i8
  %b = arith.addi %a, %one : i8
  %after = arith.addi %a, %one : i8
  %same = arith.addi %same, %zero : i8
  "hw.output"(%held, %after, %same) : (i8, i8, i8) -> ()
}) : () -> ()
