// Equal values are one constant or one type, however they are spelled.
// RUN: opt --cse %s
// CHECK: return %0, %0, %0, %1, %1, %2, %2, %arg0 :
// RUN: opt --canonicalize %s
// CHECK: return %0, %0, %0, %1, %1, %2, %2, %arg0 :
func.func @f(%m: memref<4xf32, affine_map<(d0) -> (d0 + d0)>>)
    -> (vector<2xi32>, vector<2xi32>, vector<2xi32>, vector<2xf16>, vector<2xf16>, vector<101xi8>, vector<101xi8>,
        memref<4xf32, affine_map<(d0) -> (d0 * 2)>>) {
  %a = arith.constant dense<1> : vector<2xi32>
  %b = arith.constant dense<[1, 1]> : vector<2xi32>
  %c = arith.constant dense<"0x0100000001000000"> : vector<2xi32>
  %d = arith.constant dense<1.0> : vector<2xf16>
  %e = arith.constant dense<0x3C00> : vector<2xf16>
  %f = arith.constant dense<1> : vector<101xi8>
  %g = arith.constant dense<"0x0101010101010101010101010101010101010101010101010101010101010101010101010101010101010101010101010101010101010101010101010101010101010101010101010101010101010101010101010101010101010101010101010101010101"> : vector<101xi8>
  return %a, %b, %c, %d, %e, %f, %g, %m : vector<2xi32>, vector<2xi32>, vector<2xi32>, vector<2xf16>, vector<2xf16>,
      vector<101xi8>, vector<101xi8>, memref<4xf32, affine_map<(d0) -> (d0 * 2)>>
}
