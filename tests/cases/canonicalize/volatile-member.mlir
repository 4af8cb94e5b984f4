// Loads of SPIR-V memory that is decorated Volatile are not merged, and are volatile in LLVM. Others are merged.
// RUN: opt --cse %s
// CHECK: "test.use"(%4, %5, %7, %7, %9, %10)
// RUN: opt --convert-spirv-to-llvm %s
// CHECK: llvm.load volatile
// CHECK-NEXT: llvm.load volatile
// CHECK: llvm.load %
// CHECK-NEXT: llvm.load %
// CHECK: llvm.load volatile
!block = !spirv.ptr<!spirv.struct<(i32 [0, Volatile], i32 [4])>, Private>
spirv.GlobalVariable @block : !block
spirv.GlobalVariable @flag {volatile} : !spirv.ptr<i32, Private>
spirv.func @f() "None" {
  %zero = spirv.Constant 0 : i32
  %one = spirv.Constant 1 : i32
  %block = spirv.mlir.addressof @block : !block
  %p = spirv.AccessChain %block[%zero] : !block, i32 -> !spirv.ptr<i32, Private>
  %a = spirv.Load "Private" %p : i32
  %b = spirv.Load "Private" %p : i32
  %q = spirv.AccessChain %block[%one] : !block, i32 -> !spirv.ptr<i32, Private>
  %c = spirv.Load "Private" %q : i32
  %d = spirv.Load "Private" %q : i32
  %flag = spirv.mlir.addressof @flag : !spirv.ptr<i32, Private>
  %e = spirv.Load "Private" %flag : i32
  %g = spirv.Load "Private" %flag : i32
  "test.use"(%a, %b, %c, %d, %e, %g) : (i32, i32, i32, i32, i32, i32) -> ()
  spirv.Return
}
