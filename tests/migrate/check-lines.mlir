// RUN: mlir-opt %s | FileCheck %s --check-prefixes=CHECK,MORE
llvm.func @print(!llvm.ptr<i8>, ...)

// CHECK-LABEL: func @f(%{{.*}}: !llvm.ptr<i32>)
// MORE: (%[[P:.*]]: !llvm.ptr<i32>)
// OTHER: !llvm.ptr<i32>
llvm.func @f(%p: !llvm.ptr<i32>) {
  // MORE-NEXT: %[[Q:[a-z0-9]+]] = llvm.bitcast %[[P]] : !llvm.ptr<i32> to !llvm.ptr<i8>
  %q = llvm.bitcast %p : !llvm.ptr<i32> to !llvm.ptr<i8>
  // MORE-NEXT: %[[X:.*]] = llvm.load %[[Q]] : !llvm.ptr<i8>
  %x = llvm.load %q : !llvm.ptr<i8>
  // CHECK: llvm.call @print(%{{.*}}) : (!llvm.ptr<i8>) -> ()
  llvm.call @print(%q) : (!llvm.ptr<i8>) -> ()
  // CHECK: llvm.store {{.*}} : !llvm.ptr<i8>
  // CHECK: !llvm.ptr<[[T:.*]]>
  // CHECK-NOT: !llvm.ptr<struct<
  llvm.store %x, %q : !llvm.ptr<i8>
  llvm.return
}

// CHECK: llvm.getelementptr %[[P]]{{\[}}%[[X]], 1] : (!llvm.ptr<array<2xf32>>, i8) -> !llvm.ptr<f32>
// CHECK: llvm.alloca [[N]] x !llvm.ptr<i8>
// CHECK: llvm.store {{.*}} !llvm.ptr<i8>
// CHECK-NOT: store i32 1, i32* %
// CHECK-NOT: #llvm.di_compile_unit<file = #[[FILE]]>
// CHECK: llvm.func @g(%[[A:.+]]: !llvm.ptr<struct<"named", {{.+}}>>)
// CHECK: llvm.load %[[A]] : !llvm.ptr<struct<"named", {{.+}}>>
// CHECK-NOT: llvm.intr.dbg.addr #[[VARIABLE]] = %[[A]]
// CHECK-NOT: "llvm.intr.memcpy"(%[[A]], %[[A]], %[[N]], %[[FALSE]])
