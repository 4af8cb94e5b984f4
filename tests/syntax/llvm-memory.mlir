// LLVM's instructions on memory.

module {
  llvm.func @addresses(%arg0: !llvm.ptr, %arg1: i32) {
    %0 = llvm.alloca %arg1 x f32 : (i32) -> !llvm.ptr
    %1 = llvm.alloca inalloca %arg1 x !llvm.array<2 x i8> {alignment = 8 : i64} : (i32) -> !llvm.ptr<5>
    %2 = llvm.getelementptr %arg0[-1] : (!llvm.ptr) -> !llvm.ptr, i8
    %3 = llvm.getelementptr %arg0[%arg1, 1, %arg1] : (!llvm.ptr, i32, i32) -> !llvm.ptr, !llvm.struct<(i8, array<2 x f32>)>
    %4 = llvm.getelementptr inbounds %arg0[%arg1] : (!llvm.ptr, i32) -> !llvm.ptr, f32
    %5 = llvm.getelementptr inbounds|nuw %arg0[%arg1] : (!llvm.ptr, i32) -> !llvm.ptr, f32
    %6 = llvm.getelementptr nusw %arg0[%arg1] : (!llvm.ptr, i32) -> !llvm.ptr, f32
    %7 = llvm.getelementptr nusw|nuw %arg0[%arg1] : (!llvm.ptr, i32) -> !llvm.ptr, f32
    %8 = llvm.getelementptr nuw %arg0[%arg1] : (!llvm.ptr, i32) -> !llvm.ptr, f32
    llvm.return
  }

  llvm.func @access(%arg0: !llvm.ptr, %arg1: i32, %arg2: f32) {
    %0 = llvm.load %arg0 : !llvm.ptr -> i32
    %1 = llvm.load volatile %arg0 atomic syncscope("agent") acquire invariant invariant_group {alignment = 4 : i64, nontemporal} : !llvm.ptr -> i32
    %2 = llvm.load %arg0 dereferenceable<bytes = 4> : !llvm.ptr -> !llvm.ptr
    llvm.store %arg1, %arg0 : i32, !llvm.ptr
    llvm.store volatile %arg1, %arg0 atomic unordered invariant_group {alignment = 4 : i64} : i32, !llvm.ptr
    %3 = llvm.atomicrmw xchg %arg0, %arg1 monotonic : !llvm.ptr, i32
    %4 = llvm.atomicrmw add %arg0, %arg1 monotonic : !llvm.ptr, i32
    %5 = llvm.atomicrmw sub %arg0, %arg1 monotonic : !llvm.ptr, i32
    %6 = llvm.atomicrmw _and %arg0, %arg1 monotonic : !llvm.ptr, i32
    %7 = llvm.atomicrmw nand %arg0, %arg1 monotonic : !llvm.ptr, i32
    %8 = llvm.atomicrmw _or %arg0, %arg1 monotonic : !llvm.ptr, i32
    %9 = llvm.atomicrmw _xor %arg0, %arg1 monotonic : !llvm.ptr, i32
    %10 = llvm.atomicrmw max %arg0, %arg1 monotonic : !llvm.ptr, i32
    %11 = llvm.atomicrmw min %arg0, %arg1 monotonic : !llvm.ptr, i32
    %12 = llvm.atomicrmw umax %arg0, %arg1 monotonic : !llvm.ptr, i32
    %13 = llvm.atomicrmw umin %arg0, %arg1 monotonic : !llvm.ptr, i32
    %14 = llvm.atomicrmw uinc_wrap %arg0, %arg1 monotonic : !llvm.ptr, i32
    %15 = llvm.atomicrmw udec_wrap %arg0, %arg1 monotonic : !llvm.ptr, i32
    %16 = llvm.atomicrmw usub_cond %arg0, %arg1 monotonic : !llvm.ptr, i32
    %17 = llvm.atomicrmw usub_sat %arg0, %arg1 monotonic : !llvm.ptr, i32
    %18 = llvm.atomicrmw fadd %arg0, %arg2 release : !llvm.ptr, f32
    %19 = llvm.atomicrmw fsub %arg0, %arg2 release : !llvm.ptr, f32
    %20 = llvm.atomicrmw fmax %arg0, %arg2 release : !llvm.ptr, f32
    %21 = llvm.atomicrmw fmin %arg0, %arg2 release : !llvm.ptr, f32
    %22 = llvm.atomicrmw fmaximum %arg0, %arg2 release : !llvm.ptr, f32
    %23 = llvm.atomicrmw volatile fminimum %arg0, %arg2 syncscope("agent") seq_cst {alignment = 4 : i64} : !llvm.ptr, f32
    %24 = llvm.cmpxchg %arg0, %arg1, %arg1 acq_rel monotonic : !llvm.ptr, i32
    %25 = llvm.cmpxchg weak volatile %arg0, %arg1, %arg1 syncscope("agent") seq_cst acquire : !llvm.ptr, i32
    llvm.fence acquire
    llvm.fence syncscope("agent") seq_cst
    %26 = llvm.va_arg %arg0 : (!llvm.ptr) -> i32
    llvm.return
  }
}
