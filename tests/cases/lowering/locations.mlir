// What an op becomes has its location.
// RUN: opt --convert-to-llvm --mlir-print-debuginfo %s
// CHECK: llvm.sdiv {{.*}} loc("divide.c":3:14)
// CHECK: llvm.select {{.*}} loc("divide.c":3:14)
// CHECK-NEXT: llvm.return {{.*}}locations.mlir":8:3)
func.func @f(%a: i32, %b: i32) -> i32 {
  %r = arith.floordivsi %a, %b : i32 loc("divide.c":3:14)
  return %r : i32
}
