// Allocation and access.

func.func @f(%m: memref<4x4xf32>, %x: index) {
  // expected-error @below {{needs 2 indices}}
  %0 = memref.load %m[%x] : memref<4x4xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>, %x: index, %f: f32) {
  // expected-error @below {{needs 2 indices}}
  memref.store %f, %m[%x, %x, %x] : memref<4x4xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>, %x: index) {
  // expected-error @below {{f32}}
  memref.store %x, %m[%x, %x] : memref<4x4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{one for each dynamic size}}
  %0 = memref.alloc() : memref<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{each symbol of the layout}}
  %0 = memref.alloca() : memref<4xf32, strided<[?]>>
  return
}

// -----

func.func @f() {
  // expected-error @below {{not a power of two}}
  %0 = memref.alloc() {alignment = 24} : memref<f32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{takes a size exactly when}}
  %0 = memref.realloc %m : memref<4xf32> to memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>, %n: memref<4xf32>) {
  // expected-error @below {{the shapes must be the same}}
  memref.copy %m, %n : memref<4x4xf32> to memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<f32>, %f: f32) {
  // expected-error @below {{`addi` cannot update f32}}
  %0 = memref.atomic_rmw addi %f, %m[] : (f32, memref<f32>) -> f32
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error @below {{the locality must be}}
  memref.prefetch %m[], read, locality<4>, data : memref<f32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @below {{one size and one stride}}
  %0:4 = memref.extract_strided_metadata %m : memref<4x4xf32> -> memref<f32>, index, index, index
  return
}

// -----

// expected-error @below {{needs a static shape}}
memref.global @g : memref<?xf32>

// -----

// expected-error @below {{must have the type tensor<2xi8>}}
"memref.global"() <{sym_name = "g", type = memref<2xi8>, initial_value = dense<1> : tensor<3xi8>}> : () -> ()

// -----

func.func @f() {
  // expected-error @below {{`@g` is not defined}}
  %0 = memref.get_global @g : memref<f32>
  return
}

// -----

memref.global @g : memref<i8>
func.func @f() {
  // expected-error @below {{`@g` has the type memref<i8>}}
  %0 = memref.get_global @g : memref<f32>
  return
}
