// What an LLVM module holds.

module {
  llvm.comdat @groups {
    llvm.comdat_selector @any any
    llvm.comdat_selector @exactmatch exactmatch
    llvm.comdat_selector @largest largest
    llvm.comdat_selector @nodeduplicate nodeduplicate
    llvm.comdat_selector @samesize samesize
  }

  llvm.mlir.global external @declared() : i32
  llvm.mlir.global internal constant @text("hi\0A\00") : !llvm.array<4 x i8>
  llvm.mlir.global private hidden thread_local unnamed_addr constant @number(1 : i32) comdat(@groups::@any) {addr_space = 3 : i32, alignment = 4 : i64, section = ".data"} : i32
  llvm.mlir.global linkonce_odr local_unnamed_addr @computed() : !llvm.ptr {
    %0 = llvm.mlir.addressof @declared : !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }

  llvm.mlir.alias weak protected @other {dso_local} : i32 {
    %0 = llvm.mlir.addressof @computed : !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }

  llvm.mlir.ifunc external @chosen : !llvm.func<void ()>, !llvm.ptr @resolver
  llvm.func @nothing()
  llvm.func extern_weak @variadic(...) -> i32
  llvm.func @attributed(!llvm.ptr {llvm.noalias}, i32, ...) -> (i8 {llvm.zeroext}) attributes {passthrough = ["cold"], sym_visibility = "private"}
  llvm.func internal hidden unnamed_addr fastcc @resolver(%arg0: !llvm.ptr {llvm.byval = i32}) -> !llvm.ptr vscale_range(1, 16) comdat(@groups::@largest) attributes {no_inline} {
    %0 = llvm.dso_local_equivalent @nothing : !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }

  llvm.mlir.global_ctors ctors = [@resolver], priorities = [0 : i32], data = [#llvm.zero]
  llvm.mlir.global_dtors dtors = [], priorities = [], data = []
  llvm.linker_options ["-lm"]
  llvm.module_flags [#llvm.mlir.module_flag<error, "wchar_size", 4 : i32>]
}
