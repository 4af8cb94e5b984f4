// `llvm.emit_c_interface` wraps a definition for C to call, and turns a declaration into a call to C.
// RUN: opt --convert-to-llvm %s

// CHECK: llvm.func @same(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: i64, %arg4: i64, %arg5: f32 {llvm.noundef})
// CHECK: llvm.func @_mlir_ciface_same(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: f32 {llvm.noundef}) attributes
// CHECK: llvm.call @same(
// CHECK-NEXT: llvm.store {{.*}}, %arg0 : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>, !llvm.ptr
func.func @same(%m: memref<?xf32>, %x: f32 {llvm.noundef}) -> memref<?xf32> attributes {llvm.emit_c_interface} {
  return %m : memref<?xf32>
}

// CHECK: llvm.func private @in_c(%arg0: i64, %arg1: !llvm.ptr) -> i32
// CHECK: llvm.alloca {{.*}} x !llvm.struct<(i64, ptr)>
// CHECK: llvm.call @_mlir_ciface_in_c({{.*}}) : (!llvm.ptr) -> i32
// CHECK: llvm.func @_mlir_ciface_in_c(!llvm.ptr) -> i32
func.func private @in_c(memref<*xf32>) -> i32 attributes {llvm.emit_c_interface}
