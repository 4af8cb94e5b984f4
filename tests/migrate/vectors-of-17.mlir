// CHECK-LABEL: func @elements
// CHECK: %[[S:.*]] = vector.splat %{{.*}} : vector<4xf32>
// CHECK: vector.extractelement %[[S]][%{{.*}} : index] : vector<4xf32>
// CHECK: vector.extract %{{.*}}[1] : vector<2x4xf32>
func.func @elements(%s: f32, %i: index, %n: i32, %m: vector<2x4xf32>, %z: vector<f32>) -> (f32, f32, f32, vector<4xf32>) {
  %v = vector.splat %s : vector<4xf32>
  %a = vector.extractelement %v[%i : index] : vector<4xf32>
  %two = arith.constant 2 : i32
  %b = vector.extractelement %v[%two : i32] : vector<4xf32>
  %w = vector.insertelement %a, %v[%n : i32] : vector<4xf32>
  %c = vector.extractelement %z[] : vector<f32>
  %row = vector.extract %m[1] : vector<2x4xf32>
  %e = vector.extract %m[1, 2] : vector<2x4xf32>
  return %b, %c, %e, %w : f32, f32, f32, vector<4xf32>
}

func.func @reductions(%v: vector<4xf32>, %m: vector<2x4xf32>, %acc: vector<2xf32>) -> (f32, vector<2xf32>) {
  %least = vector.reduction <minf>, %v : vector<4xf32> into f32
  %most = vector.multi_reduction <maxf>, %m, %acc [1] : vector<2x4xf32> to vector<2xf32>
  return %least, %most : f32, vector<2xf32>
}

func.func @matrices(%v: vector<4xf32>) -> vector<4xf32> {
  %t = vector.flat_transpose %v {rows = 2 : i32, columns = 2 : i32} : vector<4xf32> -> vector<4xf32>
  %p = vector.matrix_multiply %v, %t {lhs_rows = 2 : i32, lhs_columns = 2 : i32, rhs_columns = 2 : i32}
    : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  return %p : vector<4xf32>
}

func.func @warp(%lane: index, %v: vector<32xf32>) -> vector<1xf32> {
  %r = vector.warp_execute_on_lane_0(%lane)[32] -> (vector<1xf32>) {
    vector.yield %v : vector<32xf32>
  }
  return %r : vector<1xf32>
}

func.func @generic(%m: memref<8xf32>, %i: index, %s: f32, %a: vector<2x2xf32>) -> f32 {
  %v = "vector.transfer_read"(%m, %i, %s) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>, permutation_map = affine_map<(d0) -> (d0)>}> : (memref<8xf32>, index, f32) -> vector<4xf32>
  %w = "vector.shuffle"(%v, %v) <{mask = [0, 5]}> : (vector<4xf32>, vector<4xf32>) -> vector<2xf32>
  %t = "vector.transpose"(%a) <{transp = [1, 0]}> : (vector<2x2xf32>) -> vector<2x2xf32>
  %e = "vector.extract"(%w) <{position = [1]}> : (vector<2xf32>) -> f32
  "vector.print"(%e) : (f32) -> ()
  return %e : f32
}
