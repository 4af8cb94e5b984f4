// RUN: migrate --from 22 %s | opt
// CHECK: memref.atomic_rmw andi

func.func @mask(%m: memref<i32>, %v: i32) -> i32 {
  %old = "memref.atomic_rmw"(%v, %m) {kind = 2 : i64} : (i32, memref<i32>) -> i32
  return %old : i32
}
