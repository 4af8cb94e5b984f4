// One bit for each result that is within 1e-12 of what Python's `cmath` or C's rules for infinities give.
// PASSES: --convert-complex-to-llvm=complex-range=improved --convert-to-llvm --reconcile-unrealized-casts
// RESULT: 31

func.func @main() -> i64 {
  %bits0 = arith.constant 0 : i64
  %zero = arith.constant 0.0 : f64
  %z0 = complex.constant [-2.0, 0.75] : complex<f64>
  %z1 = complex.constant [0.5, -1.25] : complex<f64>
  %got0 = complex.div %z0, %z1 : complex<f64>
  %want0 = complex.constant [-1.068965517241379e+00, -1.172413793103448e+00] : complex<f64>
  %bits1 = call @append(%bits0, %got0, %want0) : (i64, complex<f64>, complex<f64>) -> i64
  %z2 = complex.constant [3.0e+200, 4.0e+200] : complex<f64>
  %z3 = complex.constant [1.0e+200, 2.0e+200] : complex<f64>
  %got1 = complex.div %z2, %z3 : complex<f64>
  %want1 = complex.constant [2.2, -0.4] : complex<f64>
  %bits2 = call @append(%bits1, %got1, %want1) : (i64, complex<f64>, complex<f64>) -> i64
  %z4 = complex.constant [0.0, 0.0] : complex<f64>
  %got2 = complex.div %z1, %z4 : complex<f64>
  %want2 = complex.constant [0x7FF0000000000000 : f64, 0xFFF0000000000000 : f64] : complex<f64>
  %bits3 = call @append(%bits2, %got2, %want2) : (i64, complex<f64>, complex<f64>) -> i64
  %z5 = complex.constant [0x7FF0000000000000 : f64, 0x7FF0000000000000 : f64] : complex<f64>
  %got3 = complex.div %z1, %z5 : complex<f64>
  %want3 = complex.constant [0.0, 0.0] : complex<f64>
  %bits4 = call @append(%bits3, %got3, %want3) : (i64, complex<f64>, complex<f64>) -> i64
  %z6 = complex.constant [2.0, 0.0] : complex<f64>
  %got4 = complex.div %z5, %z6 : complex<f64>
  %want4 = complex.constant [0x7FF0000000000000 : f64, 0x7FF0000000000000 : f64] : complex<f64>
  %bits5 = call @append(%bits4, %got4, %want4) : (i64, complex<f64>, complex<f64>) -> i64
  return %bits5 : i64
}

// Appends a bit for whether both parts are right.
func.func @append(%bits: i64, %got: complex<f64>, %want: complex<f64>) -> i64 {
  %a = complex.re %got : complex<f64>
  %b = complex.im %got : complex<f64>
  %c = complex.re %want : complex<f64>
  %d = complex.im %want : complex<f64>
  %re = call @is_near(%a, %c) : (f64, f64) -> i1
  %im = call @is_near(%b, %d) : (f64, f64) -> i1
  %both = arith.andi %re, %im : i1
  %bit = arith.extui %both : i1 to i64
  %shifted = arith.addi %bits, %bits : i64
  %result = arith.ori %shifted, %bit : i64
  return %result : i64
}

func.func @is_near(%got: f64, %want: f64) -> i1 {
  %one = arith.constant 1.0 : f64
  %tolerance = arith.constant 1.0e-12 : f64
  %ratio = arith.divf %got, %want : f64
  %error = arith.subf %ratio, %one : f64
  %size = math.absf %error : f64
  %is_close = arith.cmpf olt, %size, %tolerance : f64
  %is_equal = arith.cmpf oeq, %got, %want : f64
  %result = arith.ori %is_close, %is_equal : i1
  return %result : i1
}
