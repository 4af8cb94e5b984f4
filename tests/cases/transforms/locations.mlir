// An inlined op is at the callee's place, as called from the call's. Stripping forgets all of them.
// RUN: opt --inline --mlir-print-debuginfo --mlir-print-local-scope %s
// CHECK: arith.muli {{.*}}loc(callsite({{.*}}"inner.c":3:1{{.*}}"middle.c":2:1{{.*}}"outer.c":1:1)
// RUN: opt --inline --strip-debuginfo --mlir-print-debuginfo --mlir-print-local-scope %s
// CHECK: func.func @outer(%arg0: i32 loc(unknown))
// CHECK-NEXT: arith.muli {{.*}}loc(unknown)
// CHECK-NOT: .c"
// CHECK-NOT: locations.mlir
func.func private @inner(%x: i32) -> i32 {
  %y = arith.muli %x, %x : i32 loc("inner.c":3:1)
  return %y : i32
}
func.func private @middle(%x: i32) -> i32 {
  %y = call @inner(%x) : (i32) -> i32 loc("middle.c":2:1)
  return %y : i32
}
func.func @outer(%x: i32 loc("outer.c":1:9)) -> i32 {
  %y = call @middle(%x) : (i32) -> i32 loc("outer.c":1:1)
  return %y : i32
}
