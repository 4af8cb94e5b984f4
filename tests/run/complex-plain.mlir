// One bit for each result that is within 1e-12 of what Python's `cmath` or C's rules for infinities give.
// PASSES: --convert-complex-to-llvm --convert-to-llvm --reconcile-unrealized-casts
// RESULT: 255

func.func @main() -> i64 {
  %bits0 = arith.constant 0 : i64
  %zero = arith.constant 0.0 : f64
  %z0 = complex.constant [0.5, -1.25] : complex<f64>
  %z1 = complex.constant [-2.0, 0.75] : complex<f64>
  %got0 = complex.add %z0, %z1 : complex<f64>
  %want0 = complex.constant [-1.5, -0.5] : complex<f64>
  %bits1 = call @append(%bits0, %got0, %want0) : (i64, complex<f64>, complex<f64>) -> i64
  %got1 = complex.sub %z0, %z1 : complex<f64>
  %want1 = complex.constant [2.5, -2.0] : complex<f64>
  %bits2 = call @append(%bits1, %got1, %want1) : (i64, complex<f64>, complex<f64>) -> i64
  %got2 = complex.mul %z0, %z1 : complex<f64>
  %want2 = complex.constant [-0.0625, 2.875] : complex<f64>
  %bits3 = call @append(%bits2, %got2, %want2) : (i64, complex<f64>, complex<f64>) -> i64
  %got3 = complex.div %z0, %z1 : complex<f64>
  %want3 = complex.constant [-4.246575342465753e-01, 4.657534246575342e-01] : complex<f64>
  %bits4 = call @append(%bits3, %got3, %want3) : (i64, complex<f64>, complex<f64>) -> i64
  %got4 = complex.neg %z0 : complex<f64>
  %want4 = complex.constant [-0.5, 1.25] : complex<f64>
  %bits5 = call @append(%bits4, %got4, %want4) : (i64, complex<f64>, complex<f64>) -> i64
  %got5 = complex.conj %z0 : complex<f64>
  %want5 = complex.constant [0.5, 1.25] : complex<f64>
  %bits6 = call @append(%bits5, %got5, %want5) : (i64, complex<f64>, complex<f64>) -> i64
  %real6 = complex.abs %z0 : complex<f64>
  %got6 = complex.create %real6, %zero : complex<f64>
  %want6 = complex.constant [1.346291201783626e+00, 0.0] : complex<f64>
  %bits7 = call @append(%bits6, %got6, %want6) : (i64, complex<f64>, complex<f64>) -> i64
  %z2 = complex.constant [3.0e+200, 4.0e+200] : complex<f64>
  %real7 = complex.abs %z2 : complex<f64>
  %got7 = complex.create %real7, %zero : complex<f64>
  %want7 = complex.constant [5.0e+200, 0.0] : complex<f64>
  %bits8 = call @append(%bits7, %got7, %want7) : (i64, complex<f64>, complex<f64>) -> i64
  return %bits8 : i64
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
