// LLVM's instructions on values.

module {
  llvm.func @constants() {
    %0 = llvm.mlir.constant(1 : index) : i64
    %1 = llvm.mlir.constant(true) : i1
    %2 = llvm.mlir.constant(5.000000e-01 : f32) {acme.note} : f32
    %3 = llvm.mlir.constant("ab") : !llvm.array<2 x i8>
    %4 = llvm.mlir.constant(dense<1> : vector<2xi8>) : vector<2xi8>
    %5 = llvm.mlir.constant([1 : i32, 2.000000e+00 : f32]) : !llvm.struct<(i32, f32)>
    %6 = llvm.mlir.undef : !llvm.ptr
    %7 = llvm.mlir.poison : !llvm.ptr
    %8 = llvm.mlir.zero : !llvm.ptr
    %9 = llvm.mlir.none : !llvm.token
    llvm.return
  }

  llvm.func @integers(%arg0: i32, %arg1: vector<2x!llvm.ptr>) {
    %0 = llvm.add %arg0, %arg0 : i32
    %1 = llvm.sub %arg0, %arg0 : i32
    %2 = llvm.mul %arg0, %arg0 : i32
    %3 = llvm.shl %arg0, %arg0 : i32
    %4 = llvm.sdiv %arg0, %arg0 : i32
    %5 = llvm.udiv %arg0, %arg0 : i32
    %6 = llvm.ashr %arg0, %arg0 : i32
    %7 = llvm.lshr %arg0, %arg0 : i32
    %8 = llvm.srem %arg0, %arg0 : i32
    %9 = llvm.urem %arg0, %arg0 : i32
    %10 = llvm.and %arg0, %arg0 : i32
    %11 = llvm.or %arg0, %arg0 : i32
    %12 = llvm.xor %arg0, %arg0 : i32
    %13 = llvm.add %arg0, %arg0 overflow<nsw> : i32
    %14 = llvm.shl %arg0, %arg0 overflow<nsw, nuw> : i32
    %15 = llvm.sdiv exact %arg0, %arg0 : i32
    %16 = llvm.or disjoint %arg0, %arg0 : i32
    %17 = llvm.icmp "eq" %arg0, %arg0 : i32
    %18 = llvm.icmp "ne" %arg0, %arg0 : i32
    %19 = llvm.icmp "slt" %arg0, %arg0 : i32
    %20 = llvm.icmp "sle" %arg0, %arg0 : i32
    %21 = llvm.icmp "sgt" %arg0, %arg0 : i32
    %22 = llvm.icmp "sge" %arg0, %arg0 : i32
    %23 = llvm.icmp "ult" %arg0, %arg0 : i32
    %24 = llvm.icmp "ule" %arg0, %arg0 : i32
    %25 = llvm.icmp "ugt" %arg0, %arg0 : i32
    %26 = llvm.icmp "uge" %arg0, %arg0 : i32
    %27 = llvm.icmp "eq" %arg1, %arg1 : vector<2x!llvm.ptr>
    %28 = llvm.freeze %arg0 : i32
    llvm.return
  }

  llvm.func @floats(%arg0: f32, %arg1: i1) {
    %0 = llvm.fadd %arg0, %arg0 : f32
    %1 = llvm.fsub %arg0, %arg0 : f32
    %2 = llvm.fmul %arg0, %arg0 : f32
    %3 = llvm.fdiv %arg0, %arg0 : f32
    %4 = llvm.frem %arg0, %arg0 : f32
    %5 = llvm.fneg %arg0 {fastmathFlags = #llvm.fastmath<nnan, reassoc>} : f32
    %6 = llvm.fcmp "_false" %arg0, %arg0 : f32
    %7 = llvm.fcmp "oeq" %arg0, %arg0 : f32
    %8 = llvm.fcmp "ogt" %arg0, %arg0 : f32
    %9 = llvm.fcmp "oge" %arg0, %arg0 : f32
    %10 = llvm.fcmp "olt" %arg0, %arg0 : f32
    %11 = llvm.fcmp "ole" %arg0, %arg0 : f32
    %12 = llvm.fcmp "one" %arg0, %arg0 : f32
    %13 = llvm.fcmp "ord" %arg0, %arg0 : f32
    %14 = llvm.fcmp "ueq" %arg0, %arg0 : f32
    %15 = llvm.fcmp "ugt" %arg0, %arg0 : f32
    %16 = llvm.fcmp "uge" %arg0, %arg0 : f32
    %17 = llvm.fcmp "ult" %arg0, %arg0 : f32
    %18 = llvm.fcmp "ule" %arg0, %arg0 : f32
    %19 = llvm.fcmp "une" %arg0, %arg0 : f32
    %20 = llvm.fcmp "uno" %arg0, %arg0 : f32
    %21 = llvm.fcmp "_true" %arg0, %arg0 : f32
    %22 = llvm.select %arg1, %arg0, %arg0 {fastmathFlags = #llvm.fastmath<fast>} : i1, f32
    llvm.return
  }

  llvm.func @casts(%arg0: i32, %arg1: f32, %arg2: !llvm.ptr) {
    %0 = llvm.sext %arg0 : i32 to i64
    %1 = llvm.zext %arg0 : i32 to i64
    %2 = llvm.sitofp %arg0 : i32 to f32
    %3 = llvm.uitofp %arg0 : i32 to f32
    %4 = llvm.bitcast %arg0 : i32 to f32
    %5 = llvm.fptosi %arg1 : f32 to i8
    %6 = llvm.fptoui %arg1 : f32 to i8
    %7 = llvm.zext nneg %arg0 : i32 to i64
    %8 = llvm.uitofp nneg %arg0 : i32 to f32
    %9 = llvm.trunc %arg0 overflow<nuw> : i32 to i8
    %10 = llvm.fpext %arg1 : f32 to f64
    %11 = llvm.fptrunc %arg1 : f32 to f16
    %12 = llvm.ptrtoint %arg2 : !llvm.ptr to i64
    %13 = llvm.inttoptr %arg0 : i32 to !llvm.ptr
    %14 = llvm.inttoptr %arg0 dereferenceable<bytes = 4, mayBeNull = true> : i32 to !llvm.ptr
    %15 = llvm.addrspacecast %arg2 : !llvm.ptr to !llvm.ptr<1>
    llvm.return
  }

  llvm.func @parts(%arg0: !llvm.struct<(i32, array<2 x f32>)>, %arg1: vector<4xf32>, %arg2: i32) {
    %0 = llvm.extractvalue %arg0[1, 0] : !llvm.struct<(i32, array<2 x f32>)>
    %1 = llvm.insertvalue %arg2, %arg0[0] : !llvm.struct<(i32, array<2 x f32>)>
    %2 = llvm.extractelement %arg1[%arg2 : i32] : vector<4xf32>
    %3 = llvm.insertelement %0, %arg1[%arg2 : i32] : vector<4xf32>
    %4 = llvm.shufflevector %arg1, %arg1 [7, -1, 0] : vector<4xf32>
    llvm.return
  }
}
