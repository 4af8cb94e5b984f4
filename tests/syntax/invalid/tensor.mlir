// Tensor and bufferization ops whose types do not fit.

func.func @f() {
  // expected-error @below {{one for each dynamic size}}
  %0 = tensor.empty() : tensor<?xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{one operand for each element}}
  %0 = tensor.from_elements %x : tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %i: index) {
  // expected-error @below {{needs 2 indices}}
  %0 = tensor.extract %t[%i] : tensor<8x4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>) {
  // expected-error @below {{must have the size 16 in dimension 0}}
  %0 = tensor.concat dim(0) %t, %t : (tensor<8x4xf32>, tensor<8x4xf32>) -> tensor<8x4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>) {
  // expected-error @below {{runs past the end of dimension 0}}
  %0 = tensor.extract_slice %t[8, 0] [1, 4] [1, 1] : tensor<8x4xf32> to tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %v: tensor<4xf32>) {
  // expected-error @below {{only a 1 may be left out}}
  %0 = tensor.insert_slice %v into %t[0, 0] [2, 4] [1, 1] : tensor<4xf32> into tensor<8x4xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>, %x: f32) {
  // expected-error @below {{must have the sizes [6]}}
  %0 = tensor.pad %v low[1] high[1] { ^bb0(%j: index): tensor.yield %x : f32 } : tensor<4xf32> to tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>) {
  // expected-error @below {{cannot change the shape}}
  %0 = tensor.cast %t : tensor<8x4xf32> to tensor<?x5xf32>
  return
}

// -----

func.func @f(%v: tensor<4xf32>) {
  // expected-error @below {{of one width}}
  %0 = tensor.bitcast %v : tensor<4xf32> to tensor<4xi64>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>) {
  // expected-error @below {{must multiply to 31}}
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<8x4xf32> into tensor<31xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %rows: tensor<3x2xindex>) {
  // expected-error @below {{needs rows of 1 indices}}
  %0 = tensor.gather %t[%rows] gather_dims([0]) : (tensor<8x4xf32>, tensor<3x2xindex>) -> tensor<3x4xf32>
  return
}

// -----

func.func @f(%t: tensor<8x4xf32>, %m: memref<8x4xf32>) {
  // expected-error @below {{needs `writable`}}
  bufferization.materialize_in_destination %t in %m : (tensor<8x4xf32>, memref<8x4xf32>) -> ()
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @below {{cannot change the shape}}
  %0 = bufferization.to_tensor %m : memref<8x4xf32> to tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<2x4xf32>) {
  // expected-error @below {{must multiply to ?}}
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<2x4xf32> into tensor<?xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @below {{cannot change the shape}}
  %0 = bufferization.to_buffer %t : tensor<4xf32> to memref<?xf32>
  return
}
