// The width of `index` is the option's, or else that of the nearest module that states one.
// RUN: opt --convert-to-llvm %s
// CHECK: llvm.func @outer(!llvm.ptr, !llvm.ptr, i32, i32, i32) -> i32
// CHECK: llvm.func @inherits(i32)
// CHECK: llvm.func @own(i16)
// CHECK: llvm.func @aliased(i8)
// CHECK: llvm.func @after(i32)
// RUN: opt --convert-to-llvm=index-bitwidth=64 %s
// CHECK: llvm.func @own(i64)
#width = 8 : i64
#entry = #dlti.dl_entry<index, #width>
module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "little", index = 32 : i32>} {
  func.func private @outer(memref<?xf32>) -> index
  module attributes {dlti.dl_spec = #dlti.dl_spec<i64 = dense<64> : vector<2xi64>>} {
    func.func private @inherits(index)
  }
  module attributes {dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<index, 16>>} {
    func.func private @own(index)
  }
  module attributes {dlti.dl_spec = #dlti.dl_spec<#entry>} {
    func.func private @aliased(index)
  }
  func.func private @after(index)
}
