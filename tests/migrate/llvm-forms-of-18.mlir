// RUN: mlir-translate -mlir-to-llvmir %s | FileCheck %s

// CHECK: c"ptr nocapture <1 x i8> <i8 1>"
llvm.mlir.global internal constant @text("ptr nocapture <1 x i8> <i8 1>")

// CHECK: @shuffle(<2 x i32> %0, ptr nocapture align 8 %1, ptr nocapture noundef byval(i32) dereferenceable(4) %2)
llvm.func @shuffle(%a: vector<2xi32>, %p: !llvm.ptr {llvm.nocapture, llvm.align = 8},
                   %q: !llvm.ptr {llvm.nocapture, llvm.noundef, llvm.byval = i32, llvm.dereferenceable = 4}) -> vector<2xi32> {
  %threes = llvm.mlir.constant(dense<3> : vector<2xi32>) : vector<2xi32>
  // A mask is never printed as a splat.
  // CHECK: shufflevector <2 x i32> %0, <2 x i32> <i32 3, i32 3>, <2 x i32> <i32 1, i32 1>
  %0 = llvm.shufflevector %a, %threes [1, 1] : vector<2xi32>
  // CHECK: shufflevector
  // CHECK-SAME: <2 x i32> <i32 2, i32 2>
  %1 = llvm.shufflevector %a, %0 [2, 2] : vector<2xi32>
  // CHECK: add
  // CHECK-SAME: <2 x i32> <i32 3, i32 3>
  %2 = llvm.add %threes, %1 : vector<2xi32>
  llvm.return %2 : vector<2xi32>
}

llvm.mlir.global external @bytes() : !llvm.array<8 x i8>

// CHECK: @load(ptr nocapture sret(i32) %0
llvm.func @load(%out: !llvm.ptr {llvm.nocapture, llvm.sret = i32}, %m: vector<2xi1>) {
  %start = llvm.mlir.addressof @bytes : !llvm.ptr
  %p = llvm.getelementptr %start[4] : (!llvm.ptr) -> !llvm.ptr, i8
  // CHECK: @llvm.masked.load.v2i8.p0(ptr getelementptr (i8, ptr @bytes, i64 4), i32 2, <2 x i1> %1, <2 x i8> poison)
  %0 = llvm.intr.masked.load %p, %m {alignment = 2 : i32} : (!llvm.ptr, vector<2xi1>) -> vector<2xi8>
  llvm.return
}
