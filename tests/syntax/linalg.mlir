// The linalg ops that have a body or attributes of their own.

module {
  func.func @written_out(%arg0: tensor<4x8xf32>, %arg1: tensor<4xf32>, %arg2: memref<4x8xf32>, %arg3: f32) {
    %0 = linalg.generic {doc = "sums", indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"], library_call = "sums"} ins(%arg0 : tensor<4x8xf32>) outs(%arg1 : tensor<4xf32>) attrs = {note} {
    ^bb0(%arg4: f32, %arg5: f32):
      %4 = linalg.index 1 : index
      %5 = arith.addf %arg4, %arg5 : f32
      linalg.yield %5 : f32
    } -> tensor<4xf32>
    %1 = linalg.map { arith.addf } ins(%arg0, %arg0 : tensor<4x8xf32>, tensor<4x8xf32>) outs(%arg0 : tensor<4x8xf32>)
    linalg.map outs(%arg2 : memref<4x8xf32>)
      (%arg4: f32) {
      linalg.yield %arg3 : f32
    }
    %2 = linalg.reduce { arith.maximumf } ins(%arg0 : tensor<4x8xf32>) outs(%arg1 : tensor<4xf32>) dimensions = [1]
    %3 = linalg.softmax dimension(1) ins(%arg0 : tensor<4x8xf32>) outs(%arg0 : tensor<4x8xf32>) -> tensor<4x8xf32>
    return
  }
  func.func @with_attributes(%arg0: tensor<4x8xf32>, %arg1: tensor<8x4xf32>, %arg2: tensor<4x4xf32>, %arg3: tensor<4xf32>, %arg4: tensor<4xi8>, %arg5: f32, %arg6: f64, %arg7: i32) {
    %0 = linalg.fill ins(%arg5 : f32) outs(%arg0 : tensor<4x8xf32>) -> tensor<4x8xf32>
    %1 = linalg.transpose ins(%arg0 : tensor<4x8xf32>) outs(%arg1 : tensor<8x4xf32>) permutation = [1, 0]
    %2 = linalg.broadcast ins(%arg3 : tensor<4xf32>) outs(%arg0 : tensor<4x8xf32>) dimensions = [1]
    %3 = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%arg4 : tensor<4xi8>) outs(%arg3 : tensor<4xf32>) -> tensor<4xf32>
    %4 = linalg.matmul indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d1, d2)>, affine_map<(d0, d1, d2) -> (d0, d1)>] ins(%arg0, %arg0 : tensor<4x8xf32>, tensor<4x8xf32>) outs(%arg2 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %5 = linalg.contract indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>] ins(%arg0, %arg1 : tensor<4x8xf32>, tensor<8x4xf32>) outs(%arg2 : tensor<4x4xf32>) -> tensor<4x4xf32>
    %6 = linalg.elementwise kind=#linalg.elementwise_kind<sub> ins(%arg0, %arg0 : tensor<4x8xf32>, tensor<4x8xf32>) outs(%arg0 : tensor<4x8xf32>) -> tensor<4x8xf32>
    %7 = linalg.fill_rng_2d ins(%arg6, %arg6, %arg7 : f64, f64, i32) outs(%arg0 : tensor<4x8xf32>) -> tensor<4x8xf32>
    return
  }
  func.func @layouts(%arg0: tensor<4x7xf32>, %arg1: tensor<2x2x2x4xf32>, %arg2: f32, %arg3: tensor<2x3x3x5xf32>, %arg4: tensor<6x6x5x2xf32>, %arg5: tensor<2x6x6x5xf32>, %arg6: tensor<6x6x1x1x2x5xf32>, %arg7: tensor<2x4x4x5xf32>) {
    %0 = linalg.pack %arg0 padding_value(%arg2 : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [2, 4] into %arg1 : tensor<4x7xf32> -> tensor<2x2x2x4xf32>
    %1 = linalg.unpack %arg1 inner_dims_pos = [0, 1] inner_tiles = [2, 4] into %arg0 : tensor<2x2x2x4xf32> -> tensor<4x7xf32>
    %2 = linalg.winograd_filter_transform fmr(F_4_3) ins(%arg3 : tensor<2x3x3x5xf32>) outs(%arg4 : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>
    %3 = linalg.winograd_input_transform fmr(F_4_3) ins(%arg5 : tensor<2x6x6x5xf32>) outs(%arg6 : tensor<6x6x1x1x2x5xf32>) -> tensor<6x6x1x1x2x5xf32>
    %4 = linalg.winograd_output_transform fmr(F_4_3) ins(%arg6 : tensor<6x6x1x1x2x5xf32>) outs(%arg7 : tensor<2x4x4x5xf32>) -> tensor<2x4x4x5xf32>
    return
  }
}
