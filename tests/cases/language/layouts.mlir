// A loaded type rule also serves the compiled passes, here for a function's signature.
// RUN: opt --rules %S/layouts.pdl --convert-to-llvm --reconcile-unrealized-casts %s

// CHECK: llvm.func @line(%arg0: !llvm.struct<(array<1 x array<2 x i32>>, ptr)>) -> i64
// CHECK-NEXT: %0 = llvm.extractvalue %arg0[1]
// CHECK-NEXT: %1 = llvm.extractvalue %arg0[0, 0, 0]
// CHECK-NEXT: %2 = llvm.getelementptr inbounds %0[%1] : (!llvm.ptr, i32) -> !llvm.ptr, i64
// CHECK-NEXT: %3 = llvm.load %2 : !llvm.ptr -> i64
func.func @line(%g: !grid.grid<1, index>) -> index {
  %x = grid.first %g : !grid.grid<1, index>
  return %x : index
}

// With `order` there, the other fields move along.
// CHECK: llvm.func @plane
// CHECK: llvm.getelementptr %arg0[0, 1, 1, 1] : {{.*}}!llvm.struct<(i8, array<2 x array<2 x i32>>, ptr)>
// CHECK-NEXT: llvm.store {{.*}} : i32, !llvm.ptr
func.func @plane(%address: !llvm.ptr) {
  grid.clear_last %address of !grid.grid<2, f32> : !llvm.ptr
  return
}
