// CHECK: tensor.expand_shape %{{.*}} {{\[}}[0, 1]] : tensor<8xf32> into tensor<2x4xf32>
func.func @shapes(%t: tensor<?xf32>, %m: tensor<8x8xf32>, %tiles: tensor<2x2x4x4xf32>) -> (tensor<?x4xf32>, tensor<8x8xf32>) {
  %wide = tensor.expand_shape %t [[0, 1]] : tensor<?xf32> into tensor<?x4xf32>
  %packed = tensor.pack %m inner_dims_pos = [0, 1] inner_tiles = [4, 4] into %tiles : tensor<8x8xf32> -> tensor<2x2x4x4xf32>
  %plain = tensor.unpack %packed inner_dims_pos = [0, 1] inner_tiles = [4, 4] into %m : tensor<2x2x4x4xf32> -> tensor<8x8xf32>
  return %wide, %plain : tensor<?x4xf32>, tensor<8x8xf32>
}

// CHECK-LABEL: func @buffers
// CHECK: %[[M:.*]] = bufferization.to_memref %{{.*}} : memref<8xf32>
// CHECK: bufferization.to_tensor %[[M]] : memref<8xf32>
func.func @buffers(%t: tensor<8xf32>, %out: memref<8xf32>) -> tensor<8xf32> {
  %m = bufferization.to_memref %t : memref<8xf32>
  %back = bufferization.to_tensor %m : memref<8xf32>
  memref.tensor_store %back, %out : memref<8xf32>
  %new = bufferization.alloc_tensor() {bufferization.escape = [false]} : tensor<8xf32>
  return %new : tensor<8xf32>
}

func.func @threads(%n: index, %t: tensor<8xf32>, %one: tensor<1xf32>) -> tensor<8xf32> {
  %r = scf.foreach_thread (%i) in (%n) shared_outs(%o = %t) -> (tensor<8xf32>) {
    scf.foreach_thread.perform_concurrently {
      tensor.parallel_insert_slice %one into %o[%i] [1] [1] : tensor<1xf32> into tensor<8xf32>
    }
  }
  return %r : tensor<8xf32>
}

func.func @two_reductions(%n: index, %x: f32, %k: i32, %m: memref<?xf32>) -> (f32, i32) {
  %r:2 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x, %k) -> (f32, i32) {
    scf.reduce(%x) : f32 {
    ^bb0(%a: f32, %b: f32):
      %sum = arith.addf %a, %b : f32
      scf.reduce.return %sum : f32
    }
    %twice = arith.addi %k, %k : i32
    scf.reduce(%twice) : i32 {
    ^bb0(%a: i32, %b: i32):
      %product = arith.muli %a, %b : i32
      scf.reduce.return %product : i32
    }
    memref.store %x, %m[%i] : memref<?xf32>
    scf.yield
  }
  return %r#0, %r#1 : f32, i32
}

func.func @vague_view(%m: memref<?x?xf32>) -> memref<4x4xf32, strided<[?, 1], offset: ?>> {
  %v = memref.subview %m[0, 0] [4, 4] [1, 1] : memref<?x?xf32> to memref<4x4xf32, strided<[?, 1], offset: ?>>
  return %v : memref<4x4xf32, strided<[?, 1], offset: ?>>
}
