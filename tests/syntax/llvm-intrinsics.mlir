// LLVM's intrinsics. Some have only the generic form.

module {
  llvm.func @floats(%arg0: f32, %arg1: i32) {
    %0 = llvm.intr.acos(%arg0) : (f32) -> f32
    %1 = llvm.intr.asin(%arg0) : (f32) -> f32
    %2 = llvm.intr.atan(%arg0) : (f32) -> f32
    %3 = llvm.intr.ceil(%arg0) : (f32) -> f32
    %4 = llvm.intr.cos(%arg0) : (f32) -> f32
    %5 = llvm.intr.cosh(%arg0) : (f32) -> f32
    %6 = llvm.intr.exp(%arg0) : (f32) -> f32
    %7 = llvm.intr.exp10(%arg0) : (f32) -> f32
    %8 = llvm.intr.exp2(%arg0) : (f32) -> f32
    %9 = llvm.intr.fabs(%arg0) : (f32) -> f32
    %10 = llvm.intr.floor(%arg0) : (f32) -> f32
    %11 = llvm.intr.log(%arg0) : (f32) -> f32
    %12 = llvm.intr.log10(%arg0) : (f32) -> f32
    %13 = llvm.intr.log2(%arg0) : (f32) -> f32
    %14 = llvm.intr.nearbyint(%arg0) : (f32) -> f32
    %15 = llvm.intr.rint(%arg0) : (f32) -> f32
    %16 = llvm.intr.round(%arg0) : (f32) -> f32
    %17 = llvm.intr.roundeven(%arg0) : (f32) -> f32
    %18 = llvm.intr.sin(%arg0) : (f32) -> f32
    %19 = llvm.intr.sinh(%arg0) : (f32) -> f32
    %20 = llvm.intr.sqrt(%arg0) : (f32) -> f32
    %21 = llvm.intr.tan(%arg0) : (f32) -> f32
    %22 = llvm.intr.tanh(%arg0) : (f32) -> f32
    %23 = llvm.intr.trunc(%arg0) : (f32) -> f32
    %24 = llvm.intr.atan2(%arg0, %arg0) : (f32, f32) -> f32
    %25 = llvm.intr.copysign(%arg0, %arg0) : (f32, f32) -> f32
    %26 = llvm.intr.maximum(%arg0, %arg0) : (f32, f32) -> f32
    %27 = llvm.intr.maxnum(%arg0, %arg0) : (f32, f32) -> f32
    %28 = llvm.intr.minimum(%arg0, %arg0) : (f32, f32) -> f32
    %29 = llvm.intr.minnum(%arg0, %arg0) : (f32, f32) -> f32
    %30 = llvm.intr.pow(%arg0, %arg0) : (f32, f32) -> f32
    %31 = llvm.intr.fma(%arg0, %arg0, %arg0) : (f32, f32, f32) -> f32
    %32 = llvm.intr.fmuladd(%arg0, %arg0, %arg0) {fastmathFlags = #llvm.fastmath<fast>} : (f32, f32, f32) -> f32
    %33 = llvm.intr.powi(%arg0, %arg1) : (f32, i32) -> f32
    %34 = llvm.intr.ldexp(%arg0, %arg1) : (f32, i32) -> f32
    %35 = llvm.intr.frexp(%arg0) : (f32) -> !llvm.struct<(f32, i32)>
    %36 = llvm.intr.sincos(%arg0) : (f32) -> !llvm.struct<(f32, f32)>
    %37 = llvm.intr.lrint(%arg0) : (f32) -> i64
    %38 = llvm.intr.llrint(%arg0) : (f32) -> i64
    %39 = llvm.intr.lround(%arg0) : (f32) -> i64
    %40 = llvm.intr.llround(%arg0) : (f32) -> i64
    %41 = "llvm.intr.is.fpclass"(%arg0) <{bit = 3 : i32}> : (f32) -> i1
    %42 = llvm.intr.experimental.constrained.fptrunc %arg0 towardzero ignore : f32 to f16
    %43 = llvm.intr.experimental.constrained.sitofp %arg1 dynamic maytrap : i32 to f32
    %44 = llvm.intr.experimental.constrained.uitofp %arg1 tonearestaway strict : i32 to f32
    %45 = llvm.intr.experimental.constrained.fpext %arg0 strict : f32 to f64
    llvm.return
  }

  llvm.func @integers(%arg0: i32) {
    %0 = llvm.intr.bitreverse(%arg0) : (i32) -> i32
    %1 = llvm.intr.bswap(%arg0) : (i32) -> i32
    %2 = llvm.intr.ctpop(%arg0) : (i32) -> i32
    %3 = "llvm.intr.ctlz"(%arg0) <{is_zero_poison = true}> : (i32) -> i32
    %4 = "llvm.intr.cttz"(%arg0) <{is_zero_poison = true}> : (i32) -> i32
    %5 = "llvm.intr.abs"(%arg0) <{is_int_min_poison = false}> : (i32) -> i32
    %6 = llvm.intr.smax(%arg0, %arg0) : (i32, i32) -> i32
    %7 = llvm.intr.smin(%arg0, %arg0) : (i32, i32) -> i32
    %8 = llvm.intr.umax(%arg0, %arg0) : (i32, i32) -> i32
    %9 = llvm.intr.umin(%arg0, %arg0) : (i32, i32) -> i32
    %10 = llvm.intr.sadd.sat(%arg0, %arg0) : (i32, i32) -> i32
    %11 = llvm.intr.uadd.sat(%arg0, %arg0) : (i32, i32) -> i32
    %12 = llvm.intr.ssub.sat(%arg0, %arg0) : (i32, i32) -> i32
    %13 = llvm.intr.usub.sat(%arg0, %arg0) : (i32, i32) -> i32
    %14 = llvm.intr.sshl.sat(%arg0, %arg0) : (i32, i32) -> i32
    %15 = llvm.intr.ushl.sat(%arg0, %arg0) : (i32, i32) -> i32
    %16 = llvm.intr.scmp(%arg0, %arg0) : (i32, i32) -> i32
    %17 = llvm.intr.ucmp(%arg0, %arg0) : (i32, i32) -> i32
    %18 = llvm.intr.fshl(%arg0, %arg0, %arg0) : (i32, i32, i32) -> i32
    %19 = llvm.intr.fshr(%arg0, %arg0, %arg0) : (i32, i32, i32) -> i32
    %20 = "llvm.intr.sadd.with.overflow"(%arg0, %arg0) : (i32, i32) -> !llvm.struct<(i32, i1)>
    %21 = "llvm.intr.ssub.with.overflow"(%arg0, %arg0) : (i32, i32) -> !llvm.struct<(i32, i1)>
    %22 = "llvm.intr.smul.with.overflow"(%arg0, %arg0) : (i32, i32) -> !llvm.struct<(i32, i1)>
    %23 = "llvm.intr.uadd.with.overflow"(%arg0, %arg0) : (i32, i32) -> !llvm.struct<(i32, i1)>
    %24 = "llvm.intr.usub.with.overflow"(%arg0, %arg0) : (i32, i32) -> !llvm.struct<(i32, i1)>
    %25 = "llvm.intr.umul.with.overflow"(%arg0, %arg0) : (i32, i32) -> !llvm.struct<(i32, i1)>
    llvm.return
  }

  llvm.mlir.global external thread_local @local() : i32
  llvm.func @memory(%arg0: !llvm.ptr, %arg1: i64, %arg2: i8) {
    "llvm.intr.memcpy"(%arg0, %arg0, %arg1) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
    "llvm.intr.memmove"(%arg0, %arg0, %arg1) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
    "llvm.intr.memset"(%arg0, %arg2, %arg1) <{isVolatile = true}> : (!llvm.ptr, i8, i64) -> ()
    "llvm.intr.memcpy.inline"(%arg0, %arg0) <{isVolatile = false, len = 4 : i32}> : (!llvm.ptr, !llvm.ptr) -> ()
    "llvm.intr.memset.inline"(%arg0, %arg2) <{isVolatile = false, len = 4 : i64}> : (!llvm.ptr, i8) -> ()
    "llvm.intr.prefetch"(%arg0) <{cache = 1 : i32, hint = 3 : i32, rw = 0 : i32}> : (!llvm.ptr) -> ()
    llvm.intr.lifetime.start %arg0 : !llvm.ptr
    llvm.intr.lifetime.end %arg0 : !llvm.ptr
    llvm.intr.stackrestore %arg0 : !llvm.ptr
    llvm.intr.vastart %arg0 : !llvm.ptr
    llvm.intr.vaend %arg0 : !llvm.ptr
    %0 = llvm.intr.launder.invariant.group %arg0 : !llvm.ptr
    %1 = llvm.intr.strip.invariant.group %arg0 : !llvm.ptr
    %2 = llvm.intr.invariant.start 4, %arg0 : !llvm.ptr
    llvm.intr.invariant.end %2, 4, %arg0 : !llvm.ptr
    llvm.intr.vacopy %arg0 to %2 : !llvm.ptr, !llvm.ptr
    %3 = llvm.intr.stacksave : !llvm.ptr
    %4 = llvm.intr.ptrmask %arg0, %arg1 : (!llvm.ptr, i64) -> !llvm.ptr
    %5 = llvm.intr.eh.typeid.for %arg0 : (!llvm.ptr) -> i32
    %6 = llvm.mlir.addressof @local : !llvm.ptr
    %7 = "llvm.intr.threadlocal.address"(%6) : (!llvm.ptr) -> !llvm.ptr
    llvm.return
  }

  llvm.func @coroutines(%arg0: !llvm.ptr, %arg1: i32, %arg2: i1) {
    %0 = llvm.intr.coro.id %arg1, %arg0, %arg0, %arg0 : (i32, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> !llvm.token
    %1 = llvm.intr.coro.begin %0, %arg0 : (!llvm.token, !llvm.ptr) -> !llvm.ptr
    %2 = llvm.intr.coro.free %0, %arg0 : (!llvm.token, !llvm.ptr) -> !llvm.ptr
    %3 = llvm.intr.coro.size : i64
    %4 = llvm.intr.coro.align : i32
    %5 = llvm.intr.coro.save %arg0 : (!llvm.ptr) -> !llvm.token
    %6 = llvm.intr.coro.suspend %0, %arg2 : i8
    %7 = llvm.intr.coro.end %arg0, %arg2, %0 : (!llvm.ptr, i1, !llvm.token) -> i1
    llvm.intr.coro.resume %arg0 : !llvm.ptr
    %8 = llvm.intr.coro.promise %arg0, %arg1, %arg2 : (!llvm.ptr, i32, i1) -> !llvm.ptr
    llvm.return
  }

  llvm.func @hints(%arg0: !llvm.ptr, %arg1: i32, %arg2: i1) {
    llvm.intr.assume %arg2 : i1
    llvm.intr.assume %arg2 ["align"(%arg0, %arg1 : !llvm.ptr, i32)] : i1
    %0 = llvm.intr.expect %arg1, %arg1 : i32
    %1 = llvm.intr.expect.with.probability %arg1, %arg1, 2.500000e-01 : i32
    %2 = llvm.intr.ssa.copy %arg1 : i32
    llvm.intr.trap
    llvm.intr.debugtrap
    llvm.intr.ubsantrap <{failureKind = 1 : i8}>
    %3 = "llvm.intr.is.constant"(%arg1) : (i32) -> i1
    %4 = "llvm.intr.annotation"(%arg1, %arg0, %arg0, %arg1) : (i32, !llvm.ptr, !llvm.ptr, i32) -> i32
    "llvm.intr.var.annotation"(%arg0, %arg0, %arg0, %arg1, %arg0) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, !llvm.ptr) -> ()
    %5 = "llvm.intr.ptr.annotation"(%arg0, %arg0, %arg0, %arg1, %arg0) : (!llvm.ptr, !llvm.ptr, !llvm.ptr, i32, !llvm.ptr) -> !llvm.ptr
    llvm.return
  }
}
