"module"() ({
  "llvm.func"() ({
  ^bb0(%p: !llvm.ptr<struct<(i8, f32)>>, %c: i1):
    %0 = "llvm.mlir.constant"() {value = 1 : i32} : () -> i32
    %1 = "llvm.getelementptr"(%p, %0, %0) : (!llvm.ptr<struct<(i8, f32)>>, i32, i32) -> !llvm.ptr<f32>
    %2 = "llvm.getelementptr"(%1, %0) {inbounds, rawConstantIndices = array<i32: -2147483648>} : (!llvm.ptr<f32>, i32) -> !llvm.ptr<f32>
    %3 = "llvm.load"(%2) {alignment = 4 : i64} : (!llvm.ptr<f32>) -> f32
    %4 = "llvm.alloca"(%0) : (i32) -> !llvm.ptr<i64>
    "llvm.call"(%p, %c) {callee = @f} : (!llvm.ptr<struct<(i8, f32)>>, i1) -> ()
    "llvm.cond_br"(%c)[^end, ^end] {operand_segment_sizes = dense<[1, 0, 0]> : vector<3xi32>} : (i1) -> ()
  ^end:
    "llvm.return"() : () -> ()
  }) {arg_attrs = [{llvm.sret}, {}], linkage = 10 : i64, sym_name = "f", type = !llvm.func<void (ptr<struct<(i8, f32)>>, i1)>} : () -> ()
}) : () -> ()
