// Squares a matrix of 200 by 200 twos.
memref.global constant @twos : memref<200x200xf32> = dense<2.0>

func.func @main() -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 200 : index
  %zero = arith.constant 0.0 : f32
  %a = memref.get_global @twos : memref<200x200xf32>
  %c = memref.alloc() : memref<200x200xf32>
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %n step %c1 {
      %total = scf.for %k = %c0 to %n step %c1 iter_args(%sum = %zero) -> f32 {
        %x = memref.load %a[%i, %k] : memref<200x200xf32>
        %y = memref.load %a[%k, %j] : memref<200x200xf32>
        %product = arith.mulf %x, %y : f32
        %next = arith.addf %sum, %product : f32
        scf.yield %next : f32
      }
      memref.store %total, %c[%i, %j] : memref<200x200xf32>
    }
  }
  %last = memref.load %c[%c1, %c1] : memref<200x200xf32>
  return %last : f32
}
