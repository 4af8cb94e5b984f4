#windowed = {indexing_maps = [affine_map<(i, k) -> (i + k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
             iterator_types = ["parallel", "window"]}

func @f(%x: f32, %n: index, %m: memref<4x4xf32>, %bytes: memref<4x4xi8>, %words: memref<4x4xi32>, %row: memref<?xf32>) {
  %blank = linalg.init_tensor [%n, 4] : tensor<?x4xf32>
  %full = linalg.fill(%x, %blank) : f32, tensor<?x4xf32> -> tensor<?x4xf32>
  linalg.fill(%x, %m) : f32, memref<4x4xf32>
  linalg.copy(%m, %m) : memref<4x4xf32>, memref<4x4xf32>
  linalg.copy(%m, %m) {inputPermutation = affine_map<(i, j) -> (j, i)>} : memref<4x4xf32>, memref<4x4xf32>
  linalg.matmul_i8_i8_i32 ins(%bytes, %bytes : memref<4x4xi8>, memref<4x4xi8>) outs(%words : memref<4x4xi32>)
  linalg.matmul_column_major ins(%m, %m : memref<4x4xf32>, memref<4x4xf32>) outs(%m : memref<4x4xf32>)
  linalg.generic #windowed ins(%row, %row : memref<?xf32>, memref<?xf32>) outs(%row : memref<?xf32>) {
  ^bb0(%a: f32, %b: f32, %c: f32):
    linalg.yield %a : f32
  }
  return
}
