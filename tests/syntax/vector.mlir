// Vectors.

module {
  func.func @shapes(%arg0: f32, %arg1: vector<f32>, %arg2: vector<4xf32>, %arg3: vector<2x4xf32>, %arg4: vector<[4]xf32>, %arg5: index) {
    %0 = vector.broadcast %arg0 : f32 to vector<2x[4]xf32>
    %1 = vector.shape_cast %arg3 : vector<2x4xf32> to vector<8xf32>
    %2 = vector.bitcast %arg2 : vector<4xf32> to vector<2xi64>
    %3 = vector.transpose %arg3, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
    %4 = vector.extract %arg1[] : f32 from vector<f32>
    %5 = vector.extract %arg3[%arg5, -1] : f32 from vector<2x4xf32>
    %6 = vector.insert %arg2, %arg3 [1] : vector<4xf32> into vector<2x4xf32>
    %7:4 = vector.to_elements %arg2 : vector<4xf32>
    %8 = vector.from_elements %arg0, %arg0 : vector<2x1xf32>
    %9 = vector.extract_strided_slice %arg3 {offsets = [1], sizes = [1], strides = [1]} : vector<2x4xf32> to vector<1x4xf32>
    %10 = vector.insert_strided_slice %arg2, %arg3 {offsets = [1, 0], strides = [1]} : vector<4xf32> into vector<2x4xf32>
    %11 = vector.scalable.extract %arg4[4] : vector<4xf32> from vector<[4]xf32>
    %12 = vector.scalable.insert %arg2, %arg4[0] : vector<4xf32> into vector<[4]xf32>
    %13 = vector.shuffle %arg1, %arg1 [1, -1] : vector<f32>, vector<f32>
    %14 = vector.interleave %arg4, %arg4 : vector<[4]xf32> -> vector<[8]xf32>
    %15:2 = vector.deinterleave %arg3 : vector<2x4xf32> -> vector<2x2xf32>
    %16 = vector.vscale
    %17 = vector.step : vector<[4]xindex>
    %18 = vector.create_mask %arg5, %arg5 : vector<2x4xi1>
    %19 = vector.constant_mask [1, 2] : vector<2x4xi1>
    return
  }
  func.func @arithmetic(%arg0: f32, %arg1: vector<4xf32>, %arg2: vector<4x4xf32>, %arg3: vector<4xi1>) {
    %0 = vector.fma %arg1, %arg1, %arg1 : vector<4xf32>
    %1 = vector.reduction <add>, %arg1, %arg0 fastmath<nnan,ninf> : vector<4xf32> into f32
    %2 = vector.multi_reduction <maximumf>, %arg2, %arg1 [0] : vector<4x4xf32> to vector<4xf32>
    %3:2 = vector.scan <mul>, %arg2, %arg1 {inclusive = true, reduction_dim = 0 : i64} : vector<4x4xf32>, vector<4xf32>
    %4 = vector.outerproduct %arg1, %arg1 : vector<4xf32>, vector<4xf32>
    %5 = vector.outerproduct %arg1, %arg0, %arg1 {kind = #vector.kind<maxnumf>} : vector<4xf32>, f32
    %6 = vector.contract {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"], kind = #vector.kind<add>} %arg2, %arg1, %arg1 {acme.note} : vector<4x4xf32>, vector<4xf32> into vector<4xf32>
    %7 = vector.mask %arg3 { vector.reduction <add>, %arg1 : vector<4xf32> into f32 } : vector<4xi1> -> f32
    %8 = vector.mask %arg3 {
      vector.yield %arg1 : vector<4xf32>
    } : vector<4xi1> -> vector<4xf32>
    vector.print %arg1 : vector<4xf32>
    vector.print %arg0 : f32 punctuation <comma>
    vector.print punctuation <newline>
    vector.print str "done\0A"
    return
  }
  func.func @memory(%arg0: memref<?x?xf32>, %arg1: tensor<?x?xf32>, %arg2: memref<4xvector<4xf32>>, %arg3: index, %arg4: f32, %arg5: vector<4xf32>, %arg6: vector<4xi1>, %arg7: vector<4x2xi1>, %arg8: vector<4xi32>) {
    %0 = vector.load %arg0[%arg3, %arg3] {alignment = 16 : i64} : memref<?x?xf32>, vector<2x4xf32>
    vector.store %arg5, %arg2[%arg3] {nontemporal = true} : memref<4xvector<4xf32>>, vector<4xf32>
    %1 = vector.maskedload %arg0[%arg3, %arg3], %arg6, %arg5 : memref<?x?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    vector.maskedstore %arg0[%arg3, %arg3], %arg6, %arg5 : memref<?x?xf32>, vector<4xi1>, vector<4xf32>
    %2 = vector.expandload %arg0[%arg3, %arg3], %arg6, %arg5 : memref<?x?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    vector.compressstore %arg0[%arg3, %arg3], %arg6, %arg5 : memref<?x?xf32>, vector<4xi1>, vector<4xf32>
    %3 = vector.gather %arg0[%arg3, %arg3] [%arg8], %arg6, %arg5 : memref<?x?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    %4 = vector.scatter %arg1[%arg3, %arg3] [%arg8], %arg6, %arg5 : tensor<?x?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<?x?xf32>
    %5 = vector.transfer_read %arg0[%arg3, %arg3], %arg4 : memref<?x?xf32>, vector<4xf32>
    %6 = vector.transfer_read %arg1[%arg3, %arg3], %arg4, %arg7 {in_bounds = [true, false], permutation_map = affine_map<(d0, d1) -> (d1, d0)>} : tensor<?x?xf32>, vector<2x4xf32>
    %7 = vector.transfer_read %arg2[%arg3], %arg5 : memref<4xvector<4xf32>>, vector<2x4xf32>
    %8 = vector.transfer_write %arg5, %arg1[%arg3, %arg3], %arg6 : vector<4xf32>, tensor<?x?xf32>
    vector.mask %arg6 { vector.transfer_write %arg5, %arg0[%arg3, %arg3] : vector<4xf32>, memref<?x?xf32> } : vector<4xi1>
    %9 = vector.mask %arg6, %arg5 { vector.transfer_read %arg0[%arg3, %arg3], %arg4 : memref<?x?xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
    %10 = vector.type_cast %arg2 : memref<4xvector<4xf32>> to memref<vector<4x4xf32>>
    return
  }
}
