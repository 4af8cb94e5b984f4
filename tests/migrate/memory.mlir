!node = type !llvm.struct<"node", (ptr<struct<"node">>,  i32)>

llvm.func @memory(%node: !llvm.ptr<!node>, %shared: !llvm.ptr<i32, 3>, %lanes: !llvm.vec<4 x ptr<f32>>) -> i32 {
  %zero  = llvm.mlir.constant(0 : i32) : i32
  %one   = llvm.mlir.constant(1 : i32) : i32
  %slot  = llvm.alloca %one x !llvm.ptr<i8> {alignment = 8} : (i32) -> !llvm.ptr<ptr<i8>>
  %null  = llvm.mlir.null : !llvm.ptr<i8>
  llvm.store volatile %null, %slot { nontemporal, alignment = 8 } : !llvm.ptr<ptr<i8>>
  %field = llvm.getelementptr %node[%zero, %one]   // the value
             : (!llvm.ptr<!node>, i32, i32) -> !llvm.ptr<i32>
  %bytes = llvm.bitcast %field : !llvm.ptr<i32> to !llvm.ptr<i8>
  %float = llvm.bitcast %bytes : !llvm.ptr<i8> to !llvm.ptr<f32>  // twice over
  %x     = llvm.load %float : !llvm.ptr<f32>
  %next  = llvm.getelementptr %lanes[%one] : (!llvm.vec<4 x ptr<f32>>, i32) -> !llvm.vec<4 x ptr<f32>>
  %old   = llvm.atomicrmw add %shared, %one monotonic : i32
  %pair  = llvm.cmpxchg %shared, %old, %one acq_rel monotonic : i32
  %seen  = llvm.extractvalue %pair[0 : i32] : !llvm.struct<(i32, i1)>
  %no    = llvm.mlir.constant(false) : i1
  "llvm.intr.memcpy"(%bytes, %null, %one, %no) : (!llvm.ptr<i8>, !llvm.ptr<i8>, i32, i1) -> ()
  llvm.return %seen : i32
}
