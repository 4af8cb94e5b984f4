// LLVM's intrinsics on whole vectors.

module {
  llvm.func @whole(%arg0: vector<4xf32>, %arg1: vector<4xi32>, %arg2: vector<4xi1>, %arg3: i32, %arg4: f32, %arg5: !llvm.ptr, %arg6: vector<4x!llvm.ptr>) {
    %0 = "llvm.intr.vscale"() : () -> i64
    %1 = llvm.intr.stepvector : vector<4xi32>
    %2 = "llvm.intr.vector.reduce.add"(%arg1) : (vector<4xi32>) -> i32
    %3 = "llvm.intr.vector.reduce.mul"(%arg1) : (vector<4xi32>) -> i32
    %4 = "llvm.intr.vector.reduce.and"(%arg1) : (vector<4xi32>) -> i32
    %5 = "llvm.intr.vector.reduce.or"(%arg1) : (vector<4xi32>) -> i32
    %6 = "llvm.intr.vector.reduce.xor"(%arg1) : (vector<4xi32>) -> i32
    %7 = "llvm.intr.vector.reduce.smax"(%arg1) : (vector<4xi32>) -> i32
    %8 = "llvm.intr.vector.reduce.smin"(%arg1) : (vector<4xi32>) -> i32
    %9 = "llvm.intr.vector.reduce.umax"(%arg1) : (vector<4xi32>) -> i32
    %10 = "llvm.intr.vector.reduce.umin"(%arg1) : (vector<4xi32>) -> i32
    %11 = llvm.intr.vector.reduce.fmax(%arg0) : (vector<4xf32>) -> f32
    %12 = llvm.intr.vector.reduce.fmin(%arg0) : (vector<4xf32>) -> f32
    %13 = llvm.intr.vector.reduce.fmaximum(%arg0) : (vector<4xf32>) -> f32
    %14 = llvm.intr.vector.reduce.fminimum(%arg0) : (vector<4xf32>) -> f32
    %15 = "llvm.intr.vector.reduce.fadd"(%arg4, %arg0) : (f32, vector<4xf32>) -> f32
    %16 = "llvm.intr.vector.reduce.fmul"(%arg4, %arg0) : (f32, vector<4xf32>) -> f32
    %17 = llvm.intr.vector.extract %arg0[2] : vector<2xf32> from vector<4xf32>
    %18 = llvm.intr.vector.insert %17, %arg0[0] : vector<2xf32> into vector<4xf32>
    %19 = "llvm.intr.vector.interleave2"(%17, %17) : (vector<2xf32>, vector<2xf32>) -> vector<4xf32>
    %20 = "llvm.intr.vector.deinterleave2"(%arg0) : (vector<4xf32>) -> !llvm.struct<(vector<2xf32>, vector<2xf32>)>
    llvm.return
  }

  llvm.func @masked(%arg0: vector<4xf32>, %arg1: vector<4xi32>, %arg2: vector<4xi1>, %arg3: i32, %arg4: f32, %arg5: !llvm.ptr, %arg6: vector<4x!llvm.ptr>) {
    %0 = llvm.intr.get.active.lane.mask %arg3, %arg3 : i32, i32 to vector<4xi1>
    %1 = llvm.intr.masked.load %arg5, %arg2 {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>) -> vector<4xf32>
    %2 = llvm.intr.masked.load %arg5, %arg2, %arg0 {alignment = 4 : i32, nontemporal} : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
    %3 = llvm.intr.masked.gather %arg6, %arg2, %arg0 {alignment = 4 : i32} : (vector<4x!llvm.ptr>, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
    llvm.intr.masked.store %arg0, %arg5, %arg2 {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into !llvm.ptr
    llvm.intr.masked.scatter %arg0, %arg6, %arg2 {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into vector<4x!llvm.ptr>
    %4 = "llvm.intr.masked.expandload"(%arg5, %arg2, %arg0) : (!llvm.ptr, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
    "llvm.intr.masked.compressstore"(%arg0, %arg5, %arg2) : (vector<4xf32>, !llvm.ptr, vector<4xi1>) -> ()
    llvm.return
  }

  llvm.func @matrices(%arg0: vector<4xf32>, %arg1: vector<4xi32>, %arg2: vector<4xi1>, %arg3: i32, %arg4: f32, %arg5: !llvm.ptr, %arg6: vector<4x!llvm.ptr>) {
    %0 = llvm.intr.matrix.column.major.load %arg5, <stride = %arg3> {columns = 2 : i32, isVolatile = false, rows = 2 : i32} : vector<4xf32> from !llvm.ptr stride i32
    llvm.intr.matrix.column.major.store %arg0, %arg5, <stride = %arg3> {columns = 2 : i32, isVolatile = false, rows = 2 : i32} : vector<4xf32> to !llvm.ptr stride i32
    %1 = llvm.intr.matrix.transpose %arg0 {columns = 2 : i32, rows = 2 : i32} : vector<4xf32> into vector<4xf32>
    %2 = llvm.intr.matrix.multiply %arg0, %arg0 {lhs_columns = 2 : i32, lhs_rows = 2 : i32, rhs_columns = 2 : i32} : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    llvm.return
  }

  llvm.func @predicated(%arg0: vector<4xf32>, %arg1: vector<4xi32>, %arg2: vector<4xi1>, %arg3: i32, %arg4: f32, %arg5: !llvm.ptr, %arg6: vector<4x!llvm.ptr>) {
    %0 = "llvm.intr.vp.fneg"(%arg0, %arg2, %arg3) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
    %1 = "llvm.intr.vp.trunc"(%arg1, %arg2, %arg3) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xi1>
    %2 = "llvm.intr.vp.zext"(%arg1, %arg2, %arg3) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xi64>
    %3 = "llvm.intr.vp.sext"(%arg1, %arg2, %arg3) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xi64>
    %4 = "llvm.intr.vp.fptrunc"(%arg0, %arg2, %arg3) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xf16>
    %5 = "llvm.intr.vp.fpext"(%arg0, %arg2, %arg3) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xf64>
    %6 = "llvm.intr.vp.fptoui"(%arg0, %arg2, %arg3) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xi32>
    %7 = "llvm.intr.vp.fptosi"(%arg0, %arg2, %arg3) : (vector<4xf32>, vector<4xi1>, i32) -> vector<4xi32>
    %8 = "llvm.intr.vp.uitofp"(%arg1, %arg2, %arg3) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xf32>
    %9 = "llvm.intr.vp.sitofp"(%arg1, %arg2, %arg3) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4xf32>
    %10 = "llvm.intr.vp.ptrtoint"(%arg6, %arg2, %arg3) : (vector<4x!llvm.ptr>, vector<4xi1>, i32) -> vector<4xi32>
    %11 = "llvm.intr.vp.inttoptr"(%arg1, %arg2, %arg3) : (vector<4xi32>, vector<4xi1>, i32) -> vector<4x!llvm.ptr>
    %12 = "llvm.intr.vp.add"(%arg1, %arg1, %arg2, %arg3) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %13 = "llvm.intr.vp.sub"(%arg1, %arg1, %arg2, %arg3) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %14 = "llvm.intr.vp.mul"(%arg1, %arg1, %arg2, %arg3) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %15 = "llvm.intr.vp.sdiv"(%arg1, %arg1, %arg2, %arg3) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %16 = "llvm.intr.vp.udiv"(%arg1, %arg1, %arg2, %arg3) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %17 = "llvm.intr.vp.srem"(%arg1, %arg1, %arg2, %arg3) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %18 = "llvm.intr.vp.urem"(%arg1, %arg1, %arg2, %arg3) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %19 = "llvm.intr.vp.ashr"(%arg1, %arg1, %arg2, %arg3) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %20 = "llvm.intr.vp.lshr"(%arg1, %arg1, %arg2, %arg3) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %21 = "llvm.intr.vp.shl"(%arg1, %arg1, %arg2, %arg3) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %22 = "llvm.intr.vp.or"(%arg1, %arg1, %arg2, %arg3) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %23 = "llvm.intr.vp.and"(%arg1, %arg1, %arg2, %arg3) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %24 = "llvm.intr.vp.xor"(%arg1, %arg1, %arg2, %arg3) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %25 = "llvm.intr.vp.smax"(%arg1, %arg1, %arg2, %arg3) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %26 = "llvm.intr.vp.smin"(%arg1, %arg1, %arg2, %arg3) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %27 = "llvm.intr.vp.umax"(%arg1, %arg1, %arg2, %arg3) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %28 = "llvm.intr.vp.umin"(%arg1, %arg1, %arg2, %arg3) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
    %29 = "llvm.intr.vp.fadd"(%arg0, %arg0, %arg2, %arg3) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
    %30 = "llvm.intr.vp.fsub"(%arg0, %arg0, %arg2, %arg3) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
    %31 = "llvm.intr.vp.fmul"(%arg0, %arg0, %arg2, %arg3) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
    %32 = "llvm.intr.vp.fdiv"(%arg0, %arg0, %arg2, %arg3) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
    %33 = "llvm.intr.vp.frem"(%arg0, %arg0, %arg2, %arg3) : (vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
    %34 = "llvm.intr.vp.fma"(%arg0, %arg0, %arg0, %arg2, %arg3) : (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
    %35 = "llvm.intr.vp.fmuladd"(%arg0, %arg0, %arg0, %arg2, %arg3) : (vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xi1>, i32) -> vector<4xf32>
    %36 = "llvm.intr.vp.reduce.add"(%arg3, %arg1, %arg2, %arg3) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
    %37 = "llvm.intr.vp.reduce.mul"(%arg3, %arg1, %arg2, %arg3) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
    %38 = "llvm.intr.vp.reduce.and"(%arg3, %arg1, %arg2, %arg3) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
    %39 = "llvm.intr.vp.reduce.or"(%arg3, %arg1, %arg2, %arg3) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
    %40 = "llvm.intr.vp.reduce.xor"(%arg3, %arg1, %arg2, %arg3) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
    %41 = "llvm.intr.vp.reduce.smax"(%arg3, %arg1, %arg2, %arg3) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
    %42 = "llvm.intr.vp.reduce.smin"(%arg3, %arg1, %arg2, %arg3) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
    %43 = "llvm.intr.vp.reduce.umax"(%arg3, %arg1, %arg2, %arg3) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
    %44 = "llvm.intr.vp.reduce.umin"(%arg3, %arg1, %arg2, %arg3) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
    %45 = "llvm.intr.vp.reduce.fadd"(%arg4, %arg0, %arg2, %arg3) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
    %46 = "llvm.intr.vp.reduce.fmul"(%arg4, %arg0, %arg2, %arg3) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
    %47 = "llvm.intr.vp.reduce.fmax"(%arg4, %arg0, %arg2, %arg3) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
    %48 = "llvm.intr.vp.reduce.fmin"(%arg4, %arg0, %arg2, %arg3) : (f32, vector<4xf32>, vector<4xi1>, i32) -> f32
    %49 = "llvm.intr.vp.select"(%arg2, %arg0, %arg0, %arg3) : (vector<4xi1>, vector<4xf32>, vector<4xf32>, i32) -> vector<4xf32>
    %50 = "llvm.intr.vp.merge"(%arg2, %arg0, %arg0, %arg3) : (vector<4xi1>, vector<4xf32>, vector<4xf32>, i32) -> vector<4xf32>
    %51 = "llvm.intr.vp.load"(%arg5, %arg2, %arg3) : (!llvm.ptr, vector<4xi1>, i32) -> vector<4xf32>
    "llvm.intr.vp.store"(%arg0, %arg5, %arg2, %arg3) : (vector<4xf32>, !llvm.ptr, vector<4xi1>, i32) -> ()
    %52 = "llvm.intr.experimental.vp.strided.load"(%arg5, %arg3, %arg2, %arg3) : (!llvm.ptr, i32, vector<4xi1>, i32) -> vector<4xf32>
    "llvm.intr.experimental.vp.strided.store"(%arg0, %arg5, %arg3, %arg2, %arg3) : (vector<4xf32>, !llvm.ptr, i32, vector<4xi1>, i32) -> ()
    llvm.return
  }
}
