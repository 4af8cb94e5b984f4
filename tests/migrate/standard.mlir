func @sum(%m: memref<?xf32, offset: ?, strides: [2]>, %c: i1) -> f32 {
  %zero = constant 0 : index
  %one = std.constant 1 : index
  %size = dim %m, 0 : memref<?xf32, offset: ?, strides: [2]>
  %x = load %m[%zero] : memref<?xf32, offset: ?, strides: [2]>
  scf.for %i = %zero to %size step %one {
    %y = call @sum(%m, %c) : (memref<?xf32, offset: ?, strides: [2]>, i1) -> f32
    %j = remi_signed %i, %size : index
  }
  cond_br %c, ^again, ^done(%x : f32)
^again:
  %z = call @sum(%m, %c) : (memref<?xf32, offset: ?, strides: [2]>, i1) -> f32
  br ^done(%z : f32)
^done(%result: f32):
  return %result : f32
}
