// Views whose result type does not follow from their source.

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{cannot change the shape}}
  %0 = memref.cast %m : memref<4x4xf32> to memref<4x5xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{cannot change the element type}}
  %0 = memref.cast %m : memref<4x4xf32> to memref<4x4xi32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{cannot change the memory space}}
  %0 = memref.cast %m : memref<4x4xf32> to memref<4x4xf32, 1>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{must have the strides}}
  %0 = memref.cast %m : memref<4x4xf32> to memref<4x4xf32, strided<[8, 1]>>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{only the memory space}}
  %0 = memref.memory_space_cast %m : memref<4x4xf32> to memref<?x4xf32, 1>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{for each dimension of the source}}
  %0 = memref.subview %m[0] [2] [1] : memref<4x4xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{must have the sizes}}
  %0 = memref.subview %m[0, 0] [2, 2] [1, 1] : memref<4x4xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{must have the strides}}
  %0 = memref.subview %m[0, 0] [2, 2] [1, 1] : memref<4x4xf32> to memref<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{must have the offset 4}}
  %0 = memref.subview %m[1, 0] [2, 4] [1, 1] : memref<4x4xf32> to memref<2x4xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{runs past the end of dimension 0}}
  %0 = memref.subview %m[0, 0] [5, 4] [1, 1] : memref<4x4xf32> to memref<5x4xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{must have the sizes}}
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [8], strides: [1] : memref<4x4xf32> to memref<16xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{must have the strides}}
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [8], strides: [2] : memref<4x4xf32> to memref<8xf32>
  return
}

// -----

func.func @f(%b: memref<?xi8>, %x: index) {
  // expected-error @below {{one for each dynamic size}}
  %0 = memref.view %b[%x][] : memref<?xi8> to memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{must be a permutation}}
  %0 = memref.transpose %m (i, j) -> (i, i) : memref<4x4xf32> to memref<4x4xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{must have the strides}}
  %0 = memref.transpose %m (i, j) -> (j, i) : memref<4x4xf32> to memref<4x4xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>, %s: memref<2xi32>) {
  // expected-error @below {{must hold exactly 1}}
  %0 = memref.reshape %m(%s) : (memref<4x4xf32>, memref<2xi32>) -> memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{each expanded dimension once}}
  %0 = memref.collapse_shape %m [[1, 0]] : memref<4x4xf32> into memref<16xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{must multiply to 8}}
  %0 = memref.collapse_shape %m [[0, 1]] : memref<4x4xf32> into memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{only dimensions of size 1}}
  %0 = memref.collapse_shape %m [] : memref<4x4xf32> into memref<f32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32, strided<[8, 1]>>) {
  // expected-error @below {{are not contiguous}}
  %0 = memref.collapse_shape %m [[0, 1]] : memref<4x4xf32, strided<[8, 1]>> into memref<16xf32, strided<[1]>>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{one group for each dimension}}
  %0 = memref.expand_shape %m [[0, 1]] output_shape [2, 8] : memref<4x4xf32> into memref<2x8xf32>
  return
}

// -----

func.func @f(%m: memref<16xf32>) {
  // expected-error @below {{must have the sizes}}
  %0 = memref.expand_shape %m [[0, 1]] output_shape [2, 8] : memref<16xf32> into memref<4x4xf32>
  return
}

// -----

func.func @f(%m: memref<16xf32>, %i: index) {
  // expected-error @below {{must have the offset ?}}
  %0 = memref.subview %m[%i] [4] [1] : memref<16xf32> to memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<16xf32>, %i: index) {
  // expected-error @below {{must have the strides [?]}}
  %0 = memref.subview %m[0] [4] [%i] : memref<16xf32> to memref<4xf32, strided<[1]>>
  return
}

// -----

func.func @f(%m: memref<16xf32>, %i: index) {
  // expected-error @below {{must have the offset ?}}
  %0 = memref.reinterpret_cast %m to offset: [%i], sizes: [4], strides: [1] : memref<16xf32> to memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4x?xf32>) {
  // expected-error @below {{must have the strides [1, ?]}}
  %0 = memref.transpose %m (i, j) -> (j, i) : memref<4x?xf32> to memref<?x4xf32, strided<[1, 4]>>
  return
}

// -----

func.func @f(%m: memref<4x4xf32, strided<[4, 1], offset: ?>>) {
  // expected-error @below {{must have the offset ?}}
  %0 = memref.collapse_shape %m [[0, 1]] : memref<4x4xf32, strided<[4, 1], offset: ?>> into memref<16xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32, strided<[?]>>) {
  // expected-error @below {{must have the strides [?, ?]}}
  %0 = memref.expand_shape %m [[0, 1]] output_shape [2, 4] : memref<8xf32, strided<[?]>> into memref<2x4xf32>
  return
}
