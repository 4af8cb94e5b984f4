// What an op becomes has its location.
// RUN: opt --convert-to-llvm --mlir-print-debuginfo %s
// CHECK: llvm.sdiv {{.*}} loc("divide.c":3:14)
// CHECK: llvm.select {{.*}} loc("divide.c":3:14)
// CHECK-NEXT: llvm.return {{.*}}locations.mlir":8:3)
func.func @f(%a: i32, %b: i32) -> i32 {
  %r = arith.floordivsi %a, %b : i32 loc("divide.c":3:14)
  return %r : i32
}

// So does each field of a memref argument.
// CHECK: llvm.func @g(%arg0: !llvm.ptr loc("g.c":1:8), %arg1: !llvm.ptr loc("g.c":1:8), %arg2: i64 loc("g.c":1:8), %arg3: i32 loc("g.c":1:20))
func.func @g(%m: memref<f32> loc("g.c":1:8), %n: i32 loc("g.c":1:20)) {
  return
}
