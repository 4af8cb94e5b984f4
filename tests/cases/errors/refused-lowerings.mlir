// What cannot be lowered right is refused, with its place and its cause.
// RUN: opt --split-input-file --convert-scf-to-cf --convert-to-llvm %s

// expected-error @below {{is not a sum of strides}}
func.func private @tiled(memref<8xf32, affine_map<(i) -> (i floordiv 4, i mod 4)>>)

// -----
// expected-error @below {{the memory space "fast" is not a number}}
func.func private @named_space(memref<8xf32, "fast">)

// -----
// expected-error @below {{tensor<4xf32> has no counterpart in LLVM}}
func.func private @tensors(tensor<4xf32>)

// -----
func.func @small_floats(%x: f8E5M2) -> f8E5M2 {
  // expected-error @below {{cannot convert `arith.addf`}}
  %sum = arith.addf %x, %x : f8E5M2
  return %sum : f8E5M2
}

// -----
// expected-error @below {{cannot be passed as a bare pointer}}
func.func private @bare(memref<?xf32>) attributes {llvm.bareptr}

// -----
llvm.func @malloc(i32) -> i32
func.func @clashing_declaration() {
  // expected-error @below {{but the module declares it as !llvm.func<i32 (i32)>}}
  %m = memref.alloc() : memref<4xf32>
  return
}

// -----
func.func @tiled_buffer() {
  // expected-error @below {{is not a sum of strides}}
  %m = memref.alloc() : memref<8xf32, affine_map<(i) -> (i floordiv 4)>>
  return
}
