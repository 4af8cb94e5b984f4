// The tensor and bufferization dialects.

module {
  func.func @t(%arg0: tensor<?x4xf32>, %arg1: tensor<8x4xf32>, %arg2: tensor<*xf32>, %arg3: index, %arg4: f32, %arg5: tensor<2xindex>, %arg6: tensor<3x1xindex>, %arg7: memref<8x4xf32>, %arg8: i1, %arg9: tensor<8xf32>, %arg10: tensor<4x8xf32>, %arg11: tensor<8x8xf32>) {
    %0 = tensor.bitcast %arg1 : tensor<8x4xf32> to tensor<8x4xi32>
    %1 = tensor.cast %arg1 : tensor<8x4xf32> to tensor<?x4xf32>
    %2 = tensor.concat dim(0) %arg1, %arg0 : (tensor<8x4xf32>, tensor<?x4xf32>) -> tensor<?x4xf32>
    %3 = tensor.dim %arg0, %arg3 : tensor<?x4xf32>
    %4 = tensor.empty(%arg3) : tensor<?x4xf32>
    %5 = tensor.extract %arg0[%arg3, %arg3] : tensor<?x4xf32>
    %6 = tensor.extract_slice %arg0[%arg3, 0] [1, 4] [1, 1] : tensor<?x4xf32> to tensor<4xf32>
    %7 = tensor.from_elements %arg4, %arg4 : tensor<2xf32>
    %8 = tensor.gather %arg1[%arg6] gather_dims([0]) unique : (tensor<8x4xf32>, tensor<3x1xindex>) -> tensor<3x1x4xf32>
    %9 = tensor.generate %arg3 {
    ^bb0(%arg12: index):
      tensor.yield %arg4 : f32
    } : tensor<?xf32>
    %10 = tensor.insert %arg4 into %arg0[%arg3, %arg3] : tensor<?x4xf32>
    %11 = tensor.insert_slice %6 into %arg0[%arg3, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<?x4xf32>
    %12 = tensor.rank %arg2 : tensor<*xf32>
    %13 = tensor.reshape %arg1(%arg5) : (tensor<8x4xf32>, tensor<2xindex>) -> tensor<?x?xf32>
    %14 = tensor.expand_shape %arg0 [[0, 1], [2]] output_shape [%arg3, 2, 4] : tensor<?x4xf32> into tensor<?x2x4xf32>
    %15 = tensor.collapse_shape %arg0 [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
    %16 = tensor.pad %arg0 nofold low[%arg3, 1] high[2, 0] {
    ^bb0(%arg12: index, %arg13: index):
      tensor.yield %arg4 : f32
    } : tensor<?x4xf32> to tensor<?x5xf32>
    %17 = tensor.scatter %8 into %arg1[%arg6] scatter_dims([0]) unique : (tensor<3x1x4xf32>, tensor<8x4xf32>, tensor<3x1xindex>) -> tensor<8x4xf32>
    %18 = tensor.splat %arg4[%arg3] : tensor<?x4xf32>
    %19 = scf.forall (%arg12) in (8) shared_outs(%arg13 = %arg1) -> (tensor<8x4xf32>) {
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %6 into %arg13[%arg12, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<8x4xf32>
      }
    }
    %20 = bufferization.alloc_tensor(%arg3) size_hint=%arg3 {memory_space = 1 : i64} : tensor<?x4xf32>
    %21 = bufferization.alloc_tensor() copy(%arg0) : tensor<?x4xf32>
    %22 = bufferization.clone %arg7 : memref<8x4xf32> to memref<8x4xf32>
    %23 = bufferization.materialize_in_destination %arg1 in %arg1 : (tensor<8x4xf32>, tensor<8x4xf32>) -> tensor<8x4xf32>
    bufferization.materialize_in_destination %arg1 in restrict writable %arg7 : (tensor<8x4xf32>, memref<8x4xf32>) -> ()
    bufferization.dealloc_tensor %21 : tensor<?x4xf32>
    %24 = bufferization.to_tensor %arg7 restrict writable : memref<8x4xf32> to tensor<8x4xf32>
    %25 = bufferization.to_buffer %arg1 read_only : tensor<8x4xf32> to memref<8x4xf32>
    %26 = bufferization.dealloc (%arg7 : memref<8x4xf32>) if (%arg8) retain (%22 : memref<8x4xf32>)
    return
  }
}
