// Ops that hold something their custom form cannot say, and so stay generic.

module {
  "llvm.func"() <{function_type = !llvm.func<void ()>, sym_name = "without_unnamed_addr"}> ({
  }) : () -> ()
  func.func @f(%arg0: memref<f32>, %arg1: !llvm.ptr, %arg2: i128) {
    "memref.prefetch"(%arg0) <{isDataCache = true, isWrite = true, localityHint = 3 : i32}> {acme.note} : (memref<f32>) -> ()
    "llvm.call"(%arg1, %arg1) <{arg_attrs = [{}], op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 2, 0>}> : (!llvm.ptr, !llvm.ptr) -> ()
    "cf.switch"(%arg2)[^bb1, ^bb1] <{case_operand_segments = array<i32: 0>, case_values = dense<36893488147419103232> : vector<1xi128>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i128) -> ()
  ^bb1:
    return
  }
}
