// A dialect's own type may be that of a dense constant. Two such constants are merged only if they are equal.
// RUN: opt --cse %s
// CHECK: spirv.Constant dense<2.5> : !spirv.coopmatrix<8x8xf16, Subgroup, MatrixA>
// CHECK-NEXT: spirv.Constant dense<3.5> : !spirv.coopmatrix<8x8xf16, Subgroup, MatrixA>
// CHECK-NEXT: "acme.use"(%0, %1, %0) {table = dense<[1, 2]> : !acme.list<2>}
!tile = !spirv.coopmatrix<8x8xf16, Subgroup, MatrixA>
func.func @f() {
  %a = spirv.Constant dense<2.5> : !tile
  %b = spirv.Constant dense<3.5> : !tile
  %c = spirv.Constant dense<2.5> : !tile
  "acme.use"(%a, %b, %c) {table = dense<[1, 2]> : !acme.list<2>} : (!tile, !tile, !tile) -> ()
  return
}
