func @views(%a: memref<?x6xf32>, %t: tensor<?xf32>, %x: f32, %i: index) {
  %0 = memref.expand_shape %a [[0, 1], [2, 3]] : memref<?x6xf32> into memref<?x4x2x3xf32>
  %1 = memref.subview %a[%i] [2] [1] : memref<?x6xf32> to memref<2x6xf32, offset: ?, strides: [6, 1]>
  %2 = atomic_rmw "maxf" %x, %a[%i, %i] : (f32, memref<?x6xf32>) -> f32
  %3 = "std.atomic_rmw"(%x, %a, %i, %i) {kind = 9 : i64} : (f32, memref<?x6xf32>, index, index) -> f32
  "memref.assume_alignment"(%a) {alignment = 16 : i32} : (memref<?x6xf32>) -> ()
  %4 = rank %t : tensor<?xf32>
  %5 = splat %x : vector<4xf32>
  %6 = constant [1.0 : f32, 2.0 : f32] : complex<f32>
  return
}

func @loops(%n: index, %x: f32) -> f32 {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    scf.yield
  }
  %sum = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x) : f32 { // adds
    ^bb0(%a: f32, %b: f32):
      %c = addf %a, %b : f32
      scf.reduce.return %c : f32
    }
    scf.yield
  }
  return %sum : f32
}
