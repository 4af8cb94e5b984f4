func.func @f(%x: f32) {
  // expected-error @below {{`and` cannot reduce f32}}
  %0 = gpu.all_reduce and %x {} : (f32) -> f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{needs either an operation or a body}}
  %0 = gpu.all_reduce %x {} : (f32) -> f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{a cluster's size and stride must be powers of two}}
  %0 = gpu.subgroup_reduce add %x cluster(size = 3) : (f32) -> f32
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{takes a lane with `specific_lane`, and only then}}
  %0 = gpu.subgroup_broadcast %x, specific_lane : f32
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<5xf32>) {
  // expected-error @below {{needs two memrefs of one shape}}
  gpu.memcpy %a, %b : memref<4xf32>, memref<5xf32>
  return
}

// -----

func.func @f(%a: !gpu.mma_matrix<16x8xf16, "AOp">, %b: !gpu.mma_matrix<16x16xf16, "BOp">, %c: !gpu.mma_matrix<16x16xf16, "COp">) {
  // expected-error @below {{the shapes do not fit a product}}
  %0 = gpu.subgroup_mma_compute %a, %b, %c : !gpu.mma_matrix<16x8xf16, "AOp">, !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xf16, "COp">
  return
}

// -----

func.func @f(%m: memref<16x16xf16, strided<[32, 2]>>, %i: index) {
  // expected-error @below {{last stride must be 1}}
  %0 = gpu.subgroup_mma_load_matrix %m[%i, %i] {leadDimension = 32 : index} : memref<16x16xf16, strided<[32, 2]>> -> !gpu.mma_matrix<16x16xf16, "AOp">
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{gpu.container_module}}
  gpu.launch_func @kernels::@k blocks in (%i, %i, %i) threads in (%i, %i, %i)
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{the result must have the type i32}}
  %0 = nvvm.shfl.sync up %x, %x, %x, %x : i32 -> f32
  return
}

// -----

func.func @f() {
  // expected-error @below {{the two ends of a range must differ}}
  %0 = nvvm.read.ptx.sreg.tid.x range <i32, 2, 2> : i32
  return
}
