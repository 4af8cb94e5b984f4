// RUN: mlir-translate -mlir-to-llvmir %s | FileCheck %s
// CHECK: constant [4 x i8] c"a* b
// CHECK: define void @f(i8* %0) section "te
llvm.mlir.global constant @text("a* b")
llvm.func @f(%p: !llvm.ptr<i8>) attributes {section = "text"} {
  llvm.return
}
