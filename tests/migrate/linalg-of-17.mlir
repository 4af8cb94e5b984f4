func.func @named(%m: tensor<4x4xf32>, %bytes: tensor<4x4xi8>, %words: tensor<4x4xi32>, %k: i32) {
  %0 = linalg.matmul_transpose_b ins(%m, %m : tensor<4x4xf32>, tensor<4x4xf32>) outs(%m : tensor<4x4xf32>) -> tensor<4x4xf32>
  %1 = linalg.matmul_unsigned ins(%bytes, %bytes : tensor<4x4xi8>, tensor<4x4xi8>) outs(%words : tensor<4x4xi32>) -> tensor<4x4xi32>
  %2 = linalg.elemwise_unary ins(%m : tensor<4x4xf32>) outs(%m : tensor<4x4xf32>) -> tensor<4x4xf32>
  %3 = linalg.elemwise_binary {fun = #linalg.binary_fn<max_signed>, cast = #linalg.type_fn<cast_unsigned>}
    ins(%bytes, %k : tensor<4x4xi8>, i32) outs(%words : tensor<4x4xi32>) -> tensor<4x4xi32>
  %4 = linalg.fill ins(%k : i32) outs(%m : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

func.func @maps(%t: tensor<4xf32>, %x: f32) {
  %0 = linalg.map ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) (%a: f32) {
    %sum = arith.addf %a, %x : f32
    linalg.yield %sum : f32
  }
  %1 = linalg.map outs(%t : tensor<4xf32>) () {
    linalg.yield %x : f32
  }
  %2 = linalg.map { math.exp } ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>)
  %3 = "linalg.map"(%t, %t) ({
  ^bb0(%a: f32):
    "linalg.yield"(%a) : (f32) -> ()
  }) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %4 = "linalg.map"(%t) ({
    "linalg.yield"(%x) : (f32) -> ()
  }) : (tensor<4xf32>) -> tensor<4xf32>
  return
}

func.func @current(%m: memref<4xf32>, %x: f32) {
  "linalg.fill"(%x, %m) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%a: f32, %b: f32):
    "linalg.yield"(%a) : (f32) -> ()
  }) : (f32, memref<4xf32>) -> ()
  return
}
