// Casts between numbers. On these, `fastmath<none>` is kept.

module {
  func.func @integers(%arg0: i32, %arg1: index, %arg2: memref<?xi32>) {
    %0 = arith.extsi %arg0 : i32 to i64
    %1 = arith.extui %arg0 : i32 to i64
    %2 = arith.sitofp %arg0 : i32 to f32
    %3 = arith.uitofp %arg0 : i32 to f32
    %4 = arith.bitcast %arg0 : i32 to f32
    %5 = arith.trunci %arg0 : i32 to i1
    %6 = arith.trunci %arg0 overflow<nuw> : i32 to i8
    %7 = arith.index_cast %arg0 : i32 to index
    %8 = arith.index_castui %arg1 : index to i8
    %9 = arith.index_cast %arg2 : memref<?xi32> to memref<?xindex>
    return
  }

  func.func @floats(%arg0: f32, %arg1: f8E8M0FNU) {
    %0 = arith.fptosi %arg0 : f32 to i8
    %1 = arith.fptoui %arg0 : f32 to i8
    %2 = arith.extf %arg0 : f32 to f64
    %3 = arith.extf %arg0 fastmath<none> : f32 to f64
    %4 = arith.truncf %arg0 : f32 to bf16
    %5 = arith.truncf %arg0 to_nearest_even : f32 to f16
    %6 = arith.truncf %arg0 downward : f32 to f16
    %7 = arith.truncf %arg0 upward : f32 to f16
    %8 = arith.truncf %arg0 toward_zero : f32 to f16
    %9 = arith.truncf %arg0 to_nearest_away : f32 to f16
    %10 = arith.truncf %arg0 upward fastmath<fast> : f32 to f16
    %11 = arith.scaling_truncf %arg0, %arg1 downward fastmath<nnan> : f32, f8E8M0FNU to f4E2M1FN
    %12 = arith.scaling_extf %11, %arg1 : f4E2M1FN, f8E8M0FNU to f32
    return
  }
}
