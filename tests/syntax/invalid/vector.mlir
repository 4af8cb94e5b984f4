// Vectors.

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{stretch}}
  %0 = vector.broadcast %v : vector<4xf32> to vector<8xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{number of elements}}
  %0 = vector.shape_cast %v : vector<4xf32> to vector<2x4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{number of bits}}
  %0 = vector.bitcast %v : vector<4xf32> to vector<4xi64>
  return
}

// -----

func.func @f(%w: vector<2x4xf32>) {
  // expected-error @below {{each dimension once}}
  %0 = vector.transpose %w, [0, 0] : vector<2x4xf32> to vector<2x2xf32>
  return
}

// -----

func.func @f(%w: vector<2x4xf32>) {
  // expected-error @below {{the index 2 is outside}}
  %0 = vector.extract %w[2, 0] : f32 from vector<2x4xf32>
  return
}

// -----

func.func @f(%x: f32, %w: vector<2x4xf32>) {
  // expected-error @below {{must have the type vector<4xf32>}}
  %0 = vector.insert %x, %w[1] : f32 into vector<2x4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{does not fit in dimension 0}}
  %0 = vector.extract_strided_slice %v {offsets = [3], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %s: vector<[4]xf32>) {
  // expected-error @below {{taken whole}}
  %0 = vector.insert_strided_slice %v, %s {offsets = [0], strides = [1]} : vector<4xf32> into vector<[4]xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{in neither operand}}
  %0 = vector.shuffle %v, %v [8] : vector<4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{cannot combine f32}}
  %0 = vector.reduction <xor>, %v : vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %w: vector<2x4xf32>) {
  // expected-error @below {{operand 2 must have the type vector<2xf32>}}
  %0 = vector.contract {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i)>], iterator_types = ["parallel", "reduction"]} %w, %v, %v : vector<2x4xf32>, vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%x: f32, %v: vector<4xf32>, %w: vector<2x4xf32>) {
  // expected-error @below {{must walk the result}}
  %0 = vector.contract {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> ()>], iterator_types = ["parallel", "reduction"]} %w, %v, %x : vector<2x4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @f(%x: f32, %v: vector<4xf32>, %w: vector<2x4xf32>) {
  // expected-error @below {{`parallel` or `reduction`}}
  %0 = vector.contract {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> ()>], iterator_types = ["window", "reduction"]} %w, %v, %x : vector<2x4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{one bound for each dimension}}
  %0 = vector.create_mask %i : vector<2x2xi1>
  return
}

// -----

func.func @f() {
  // expected-error @below {{all true or all false}}
  %0 = vector.constant_mask [2] : vector<[4]xi1>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %k: vector<4xi1>) {
  // expected-error @below {{cannot be masked}}
  %0 = vector.mask %k { arith.addf %v, %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return
}

// -----

func.func @f(%w: vector<2x4xf32>, %i: index, %m: memref<?x?xf32>, %k: vector<4xi1>) {
  // expected-error @below {{the mask must have the type vector<2x4xi1>}}
  vector.mask %k { vector.transfer_write %w, %m[%i, %i] : vector<2x4xf32>, memref<?x?xf32> } : vector<4xi1>
  return
}

// -----

func.func @f(%i: index, %c: memref<4xf32, strided<[2]>>) {
  // expected-error @below {{the stride 1}}
  %0 = vector.load %c[%i] : memref<4xf32, strided<[2]>>, vector<4xf32>
  return
}

// -----

func.func @f(%x: f32, %i: index, %m: memref<?x?xf32>) {
  // expected-error @below {{needs 2 indices}}
  %0 = vector.transfer_read %m[%i], %x : memref<?x?xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%x: f32, %i: index, %m: memref<?x?xf32>) {
  // expected-error @below {{needs a `permutation_map`}}
  %0 = vector.transfer_read %m[%i, %i], %x : memref<?x?xf32>, vector<1x1x1xf32>
  return
}

// -----

func.func @f(%x: f32, %i: index, %m: memref<?x?xf32>) {
  // expected-error @below {{no other result is}}
  %0 = vector.transfer_read %m[%i, %i], %x {permutation_map = affine_map<(i, j) -> (i, i)>} : memref<?x?xf32>, vector<2x4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %i: index, %m: memref<?x?xf32>) {
  // expected-error @below {{a write cannot broadcast}}
  vector.transfer_write %v, %m[%i, %i] {permutation_map = affine_map<(i, j) -> (0)>} : vector<4xf32>, memref<?x?xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %i: index, %m: memref<?x?xf32>) {
  // expected-error @below {{one entry for each result}}
  vector.transfer_write %v, %m[%i, %i] {in_bounds = [true, true]} : vector<4xf32>, memref<?x?xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{without a value}}
  vector.print str "x" punctuation <comma>
  return
}

// -----

func.func @f(%p: !llvm.ptr) {
  // expected-error @below {{Vector | Integer | Index | Float}}
  vector.print %p : !llvm.ptr
  return
}

// -----

func.func @f(%mask: vector<i1>, %v: vector<f32>) {
  // expected-error @below {{at least one dimension}}
  %r = vector.mask %mask { vector.reduction <add>, %v : vector<f32> into f32 } : vector<i1> -> f32
  return
}
