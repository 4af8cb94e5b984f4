#turned = affine_map<(i, j) -> (j, i)>
func.func @f(%m: memref<?x?xf32>, %i: index, %pad: f32, %wide: vector<2x4xi1>, %square: vector<2x2xi1>) {
  %a = vector.transfer_read %m[%i, %i], %pad, %wide {permutation_map = #turned} : memref<?x?xf32>, vector<2x4xf32>
  %b = vector.transfer_read %m[%i, %i], %pad, %square : memref<?x?xf32>, vector<2x2xf32>
  vector.transfer_write %b, %m[%i, %i], %square {permutation_map = #turned} : vector<2x2xf32>, memref<?x?xf32>
  return
}
