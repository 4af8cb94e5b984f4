// RUN: mlir-translate -mlir-to-llvmir %s | FileCheck %s

// CHECK: define void @copy(<2 x i8>* nocapture readonly %0
llvm.func @copy(%p: !llvm.ptr<vector<2xi8>> {llvm.nocapture, llvm.readonly}, %q: !llvm.ptr<vector<2xi8>>, %m: vector<2xi1>) {
  %size = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %size x i8 : (i32) -> !llvm.ptr<i8>
  // CHECK: call void @llvm.lifetime.start.p0i8(i64 1, i8* %{{.*}})
  llvm.intr.lifetime.start 1, %slot : !llvm.ptr<i8>
  // CHECK: call <2 x i8> @llvm.masked.load.v2i8.p0v2i8(<2 x i8>* %0, i32 {{.*}}, <2 x i1> %2, <2 x i8> undef)
  %old = llvm.intr.masked.load %p, %m {alignment = 2 : i32} : (!llvm.ptr<vector<2xi8>>, vector<2xi1>) -> vector<2xi8>
  %ones = llvm.mlir.constant(dense<1> : vector<2xi8>) : vector<2xi8>
  // CHECK: call void @llvm.masked.store.v2i8.p0v2i8(<2 x i8> <i8 1, i8 1>, <2 x i8>* %1, i32 4, <2 x i1> %2)
  llvm.intr.masked.store %ones, %q, %m {alignment = 4 : i32} : vector<2xi8>, vector<2xi1> into !llvm.ptr<vector<2xi8>>
  %steps = llvm.mlir.constant(dense<[1, 2]> : vector<2xi8>) : vector<2xi8>
  // CHECK: store <2 x i8> <i8 1, i8 2>, <2 x i8>* %1
  llvm.store %steps, %q : !llvm.ptr<vector<2xi8>>
  // A pattern hides where the alignment is.
  // CHECK: call void @llvm.masked.store.{{.*}}({{.*}}, <2 x i1> %2)
  llvm.intr.masked.store %old, %q, %m {alignment = 4 : i32} : vector<2xi8>, vector<2xi1> into !llvm.ptr<vector<2xi8>>
  llvm.return
}

// CHECK-DAG: declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture) #0
// CHECK-DAG: declare <2 x i8> @llvm.masked.load.v2i8.p0v2i8(<2 x i8>*, i32 immarg, <2 x i1>, <2 x i8>)
