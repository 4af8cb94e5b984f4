// LLVM's types, which drop their prefix inside one another.

module {
  func.func private @simple(!llvm.ptr, !llvm.ptr<3>, !llvm.void, !llvm.token, !llvm.label, !llvm.metadata, !llvm.ppc_fp128, !llvm.x86_amx)
  func.func private @arrays(!llvm.array<0 x i8>, !llvm.array<2 x array<3 x ptr<1>>>, !llvm.array<4 x vector<2x!llvm.ptr>>)
  func.func private @structs(!llvm.struct<()>, !llvm.struct<(i32, ptr)>, !llvm.struct<packed (i8, struct<(f32)>)>)
  func.func private @named(!llvm.struct<"a", (i32)>, !llvm.struct<"b c", packed ()>, !llvm.struct<"d", opaque>, !llvm.struct<"e", (struct<"e">)>)
  func.func private @functions(!llvm.func<void ()>, !llvm.func<ptr (i32, ptr)>, !llvm.func<i32 (...)>, !llvm.func<i32 (ptr, ...)>)
  func.func private @targets(!llvm.target<"a">, !llvm.target<"b", i32, ptr, 1, 2>, !llvm.target<"c", 3>)
}
