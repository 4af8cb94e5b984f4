// LLVM's branches, calls and exceptions.

module {
  llvm.func @plain(i32) -> i32
  llvm.func @variadic(!llvm.ptr, ...)
  llvm.func @branches(%arg0: i1, %arg1: i32, %arg2: !llvm.ptr) -> i32 {
    llvm.cond_br %arg0 weights([1, 2]), ^bb1(%arg1 : i32), ^bb2
  ^bb1(%0: i32):
    llvm.switch %0 : i32, ^bb2 [
      -1: ^bb1(%arg1 : i32),
      4: ^bb3
    ] {branch_weights = array<i32: 1, 2, 3>}
  ^bb2:
    llvm.switch %arg1 : i32, ^bb3 [
    ]
  ^bb3:
    llvm.blocktag <id = 1>
    %1 = llvm.blockaddress <function = @branches, tag = <id = 1>> : !llvm.ptr
    llvm.indirectbr %1 : !llvm.ptr, [^bb1(%arg1 : i32), ^bb4, ^bb5]
  ^bb4:
    llvm.br ^bb6(%arg1 : i32)
  ^bb5:
    llvm.unreachable
  ^bb6(%2: i32):
    llvm.return %2 : i32
  }

  llvm.func @calls(%arg0: i32, %arg1: !llvm.ptr) {
    %0 = llvm.call @plain(%arg0) : (i32) -> i32
    %1 = llvm.call fastcc musttail @plain(%arg0) {fastmathFlags = #llvm.fastmath<fast>, no_unwind} : (i32 {llvm.noundef}) -> (i32 {llvm.signext})
    llvm.call @variadic(%arg1, %arg0) vararg(!llvm.func<void (ptr, ...)>) : (!llvm.ptr, i32) -> ()
    llvm.call %arg1() : !llvm.ptr, () -> ()
    %2 = llvm.call tail %arg1(%arg0, %arg0) ["first"(%arg0, %arg1 : i32, !llvm.ptr), "second"()] : !llvm.ptr, (i32, i32 {llvm.noundef}) -> f32
    llvm.call_intrinsic "llvm.donothing"() : () -> ()
    %3 = llvm.call_intrinsic "llvm.abs"(%arg0) ["tag"(%arg1 : !llvm.ptr)] : (i32 {llvm.noundef}) -> i32
    llvm.inline_asm "nop", "" : () -> ()
    %4 = llvm.inline_asm has_side_effects is_align_stack tail_call_kind = <tail> asm_dialect = intel operand_attrs = [{}] "bswap $0", "=r,r" %arg0 : (i32) -> i32
    llvm.return
  }

  llvm.func @exceptions(%arg0: i32, %arg1: !llvm.ptr, %arg2: !llvm.array<1 x ptr>) attributes {personality = @plain} {
    %0 = llvm.mlir.zero : !llvm.ptr
    %1 = llvm.invoke @plain(%arg0) to ^bb1(%arg0 : i32) unwind ^bb2 : (i32) -> i32
  ^bb1(%2: i32):
    llvm.invoke coldcc %arg1(%2) to ^bb4 unwind ^bb3 vararg(!llvm.func<void (...)>) ["tag"(%arg1 : !llvm.ptr)] : !llvm.ptr, (i32) -> ()
  ^bb2:
    %3 = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
    llvm.resume %3 : !llvm.struct<(ptr, i32)>
  ^bb3:
    %4 = llvm.landingpad (catch %0 : !llvm.ptr) (filter %arg2 : !llvm.array<1 x ptr>) : !llvm.struct<(ptr, i32)>
    llvm.return
  ^bb4:
    llvm.return
  }
}
