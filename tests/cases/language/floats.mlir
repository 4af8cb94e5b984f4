func.func @f(%x: f32, %v: vector<2xf64>, %h: f16) {
  %tenth = arith.constant 0.1 : f32
  %tenths = arith.constant dense<0.1> : vector<2xf64>
  %minus_zero = arith.constant -0.0 : f16
  %infinity = arith.constant 0x7C00 : f16
  %zero = arith.constant 0.0 : f16
  %a = arith.subf %x, %tenth : f32
  %b = arith.subf %v, %tenths : vector<2xf64>
  %c = arith.subf %h, %minus_zero : f16
  %d = arith.subf %h, %infinity : f16
  %e = arith.subf %h, %zero : f16
  "test.use"(%a, %b, %c, %d, %e) : (f32, vector<2xf64>, f16, f16, f16) -> ()
  return
}
