// A buffer whose layout has an offset, gaps, a negative stride or symbols is large enough for its furthest element.
// Each holds one number at its far corner: 1 + 20 + 300. MLIR 22 cannot lower these allocations.
// RESULT: 321
!gaps = memref<2x3xi64, strided<[10, 2], offset: 5>>
!backward = memref<3x2xi64, strided<[-4, 1], offset: 8>>
!symbolic = memref<?x2xi64, affine_map<(i, j)[s, o] -> (i * s + j + o)>>
func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c7 = arith.constant 7 : index
  %one = arith.constant 1 : i64
  %twenty = arith.constant 20 : i64
  %hundreds = arith.constant 300 : i64
  %a = memref.alloc() : !gaps
  %b = memref.alloca() : !backward
  %c = memref.alloc(%c2)[%c7, %c2] : !symbolic
  memref.store %one, %a[%c1, %c2] : !gaps
  memref.store %twenty, %b[%c0, %c1] : !backward
  memref.store %hundreds, %c[%c1, %c1] : !symbolic
  %x = memref.load %a[%c1, %c2] : !gaps
  %y = memref.load %b[%c0, %c1] : !backward
  %z = memref.load %c[%c1, %c1] : !symbolic
  memref.dealloc %a : !gaps
  memref.dealloc %c : !symbolic
  %xy = arith.addi %x, %y : i64
  %all = arith.addi %xy, %z : i64
  return %all : i64
}
