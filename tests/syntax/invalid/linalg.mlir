// Linalg ops whose operands do not fit their loops or their bodies.

func.func @f(%a: tensor<4x8xf32>, %c: tensor<4x4xf32>) {
  // expected-error @below {{must have the size 8, not 4}}
  %0 = linalg.matmul ins(%a, %c : tensor<4x8xf32>, tensor<4x4xf32>) outs(%c : tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @f(%a: memref<4xf32>, %w: memref<2xf32>) {
  // expected-error @below {{runs past the end of dimension 0 of operand 0}}
  linalg.conv_1d ins(%a, %w : memref<4xf32>, memref<2xf32>) outs(%a : memref<4xf32>)
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %m: memref<4xf32>) {
  // expected-error @below {{cannot mix tensors and memrefs}}
  linalg.copy ins(%t : tensor<4xf32>) outs(%m : memref<4xf32>)
  return
}

// -----

func.func @f(%x: memref<f32>, %m: memref<4xf32>) {
  // expected-error @below {{which is a scalar}}
  linalg.fill ins(%x : memref<f32>) outs(%m : memref<4xf32>)
  return
}

// -----

func.func @f(%m: memref<4xi32>) {
  // expected-error @below {{`exp` takes floats}}
  linalg.exp ins(%m : memref<4xi32>) outs(%m : memref<4xi32>)
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{is not a permutation}}
  linalg.transpose ins(%m : memref<4x4xf32>) outs(%m : memref<4x4xf32>) permutation = [0, 0]
  return
}

// -----

func.func @f() {
  // expected-error @below {{must be directly inside a linalg op}}
  %0 = linalg.index 0 : index
  return
}

// -----

func.func @f(%t: tensor<7xf32>, %p: tensor<2x4xf32>) {
  // expected-error @below {{needs a `padding_value`}}
  %0 = linalg.pack %t inner_dims_pos = [0] inner_tiles = [4] into %p : tensor<7xf32> -> tensor<2x4xf32>
  return
}

// -----

func.func @f(%f: tensor<2x3x3x5xf32>, %w: tensor<6x6x5x2xf32>) {
  // expected-error @below {{the output must have the sizes [4, 4, 5, 2]}}
  %0 = linalg.winograd_filter_transform fmr(F_2_3) ins(%f : tensor<2x3x3x5xf32>) outs(%w : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>
  return
}
