// Viewing one buffer as another.

module {
  func.func @views(%arg0: memref<8x4xf32>, %arg1: memref<?xi8>, %arg2: memref<2xindex>, %arg3: memref<f32>, %arg4: index) {
    %0 = memref.cast %arg0 : memref<8x4xf32> to memref<*xf32>
    %1 = memref.cast %arg0 : memref<8x4xf32> to memref<?x4xf32, strided<[?, 1], offset: ?>>
    %2 = memref.memory_space_cast %arg0 : memref<8x4xf32> to memref<8x4xf32, 1>
    %3 = memref.memory_space_cast %0 : memref<*xf32> to memref<*xf32, 1>
    %4 = memref.subview %arg0[%arg4, 1] [2, %arg4] [1, 1] : memref<8x4xf32> to memref<2x?xf32, strided<[4, 1], offset: ?>>
    %5 = memref.subview %arg0[2, 3] [1, 4] [1, -1] : memref<8x4xf32> to memref<4xf32, strided<[-1], offset: 11>>
    %6 = memref.subview %arg3[] [] [] : memref<f32> to memref<f32>
    %7 = memref.reinterpret_cast %0 to offset: [%arg4], sizes: [2, %arg4], strides: [%arg4, 1] : memref<*xf32> to memref<2x?xf32, strided<[?, 1], offset: ?>>
    %8 = memref.view %arg1[%arg4][%arg4] : memref<?xi8> to memref<?x2xf32>
    %9 = memref.transpose %arg0 (d0, d1) -> (d1, d0) {acme.note} : memref<8x4xf32> to memref<4x8xf32, strided<[1, 4]>>
    %10 = memref.reshape %arg0(%arg2) : (memref<8x4xf32>, memref<2xindex>) -> memref<?x?xf32>
    %11 = memref.collapse_shape %arg0 [[0, 1]] : memref<8x4xf32> into memref<32xf32>
    %12 = memref.expand_shape %10 [[0, 1], [2]] output_shape [2, %arg4, %arg4] : memref<?x?xf32> into memref<2x?x?xf32>
    %13 = memref.expand_shape %arg3 [] output_shape [1, 1] : memref<f32> into memref<1x1xf32>
    return
  }
}
