// A complex<f32> is two floats. Moving the first over the second, by way of the heap, turns 1, 2, 3, 4 into 1, 2, 1, 2.
// RESULT: 1020102

// Appends every element, last index fastest.
func.func @read(%m: memref<4xf32>, %digits: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size0 = memref.dim %m, %c0 : memref<4xf32>
  %after0 = scf.for %i = %c0 to %size0 step %c1 iter_args(%before0 = %digits) -> i64 {
    %element = memref.load %m[%i] : memref<4xf32>
    %element_i64 = arith.fptosi %element : f32 to i64
    %next = func.call @append(%before0, %element_i64) : (i64, i64) -> i64
    scf.yield %next : i64
  }
  return %after0 : i64
}

func.func @main() -> i64 {
  %c1_f32 = arith.constant 1.0 : f32
  %c2_f32 = arith.constant 2.0 : f32
  %c3_f32 = arith.constant 3.0 : f32
  %c4_f32 = arith.constant 4.0 : f32
  %c0_i64 = arith.constant 0 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %bytes = memref.alloc() : memref<16xi8>
  %floats = memref.view %bytes[%c0][] : memref<16xi8> to memref<4xf32>
  %pairs = memref.view %bytes[%c0][] : memref<16xi8> to memref<2xcomplex<f32>>
  memref.store %c1_f32, %floats[%c0] : memref<4xf32>
  memref.store %c2_f32, %floats[%c1] : memref<4xf32>
  memref.store %c3_f32, %floats[%c2] : memref<4xf32>
  memref.store %c4_f32, %floats[%c3] : memref<4xf32>
  %heap = memref.alloc(%c3) : memref<?xcomplex<f32>>
  %first = memref.load %pairs[%c0] : memref<2xcomplex<f32>>
  memref.store %first, %heap[%c2] : memref<?xcomplex<f32>>
  %again = memref.load %heap[%c2] : memref<?xcomplex<f32>>
  memref.store %again, %pairs[%c1] : memref<2xcomplex<f32>>
  %digits0 = func.call @read(%floats, %c0_i64) : (memref<4xf32>, i64) -> i64
  memref.dealloc %heap : memref<?xcomplex<f32>>
  memref.dealloc %bytes : memref<16xi8>
  return %digits0 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
