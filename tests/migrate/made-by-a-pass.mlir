// The code has no cast to remove, so the one that is looked for may still be there.
// CHECK: %[[Q:.*]] = llvm.bitcast %{{.*}} : !llvm.ptr<i32> to !llvm.ptr<i8>
// CHECK-NEXT: llvm.load %[[Q]] : !llvm.ptr<i8>
llvm.func @f(!llvm.ptr<i32>)
