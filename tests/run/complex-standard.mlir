// One bit for each result that is within 1e-12 of what Python's `cmath` or C's rules for infinities give.
// PASSES: --convert-complex-to-standard --convert-to-llvm --reconcile-unrealized-casts
// RESULT: 4294967295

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
  %got8 = complex.div %z1, %z0 : complex<f64>
  %want8 = complex.constant [-1.068965517241379e+00, -1.172413793103448e+00] : complex<f64>
  %bits9 = call @append(%bits8, %got8, %want8) : (i64, complex<f64>, complex<f64>) -> i64
  %z3 = complex.constant [1.0e+200, 2.0e+200] : complex<f64>
  %got9 = complex.div %z2, %z3 : complex<f64>
  %want9 = complex.constant [2.2, -0.4] : complex<f64>
  %bits10 = call @append(%bits9, %got9, %want9) : (i64, complex<f64>, complex<f64>) -> i64
  %z4 = complex.constant [0.0, 0.0] : complex<f64>
  %got10 = complex.div %z0, %z4 : complex<f64>
  %want10 = complex.constant [0x7FF0000000000000 : f64, 0xFFF0000000000000 : f64] : complex<f64>
  %bits11 = call @append(%bits10, %got10, %want10) : (i64, complex<f64>, complex<f64>) -> i64
  %z5 = complex.constant [0x7FF0000000000000 : f64, 0x7FF0000000000000 : f64] : complex<f64>
  %got11 = complex.div %z0, %z5 : complex<f64>
  %want11 = complex.constant [0.0, 0.0] : complex<f64>
  %bits12 = call @append(%bits11, %got11, %want11) : (i64, complex<f64>, complex<f64>) -> i64
  %z6 = complex.constant [2.0, 0.0] : complex<f64>
  %got12 = complex.div %z5, %z6 : complex<f64>
  %want12 = complex.constant [0x7FF0000000000000 : f64, 0x7FF0000000000000 : f64] : complex<f64>
  %bits13 = call @append(%bits12, %got12, %want12) : (i64, complex<f64>, complex<f64>) -> i64
  %got13 = complex.sqrt %z1 : complex<f64>
  %want13 = complex.constant [2.607689938713792e-01, 1.438054403756927e+00] : complex<f64>
  %bits14 = call @append(%bits13, %got13, %want13) : (i64, complex<f64>, complex<f64>) -> i64
  %got14 = complex.exp %z1 : complex<f64>
  %want14 = complex.constant [9.902332031011532e-02, 9.224977465281139e-02] : complex<f64>
  %bits15 = call @append(%bits14, %got14, %want14) : (i64, complex<f64>, complex<f64>) -> i64
  %got15 = complex.log %z1 : complex<f64>
  %want15 = complex.constant [7.589353594543049e-01, 2.782821983319221e+00] : complex<f64>
  %bits16 = call @append(%bits15, %got15, %want15) : (i64, complex<f64>, complex<f64>) -> i64
  %got16 = complex.sin %z1 : complex<f64>
  %want16 = complex.constant [-1.177252179310877e+00, -3.422045066348802e-01] : complex<f64>
  %bits17 = call @append(%bits16, %got16, %want16) : (i64, complex<f64>, complex<f64>) -> i64
  %got17 = complex.cos %z1 : complex<f64>
  %want17 = complex.constant [-5.387783532487324e-01, 7.477304883849540e-01] : complex<f64>
  %bits18 = call @append(%bits17, %got17, %want17) : (i64, complex<f64>, complex<f64>) -> i64
  %got18 = complex.tan %z1 : complex<f64>
  %want18 = complex.constant [4.455013214367418e-01, 1.253427171334684e+00] : complex<f64>
  %bits19 = call @append(%bits18, %got18, %want18) : (i64, complex<f64>, complex<f64>) -> i64
  %got19 = complex.tanh %z1 : complex<f64>
  %want19 = complex.constant [-9.967473999046033e-01, 3.643288937571832e-02] : complex<f64>
  %bits20 = call @append(%bits19, %got19, %want19) : (i64, complex<f64>, complex<f64>) -> i64
  %real20 = complex.angle %z1 : complex<f64>
  %got20 = complex.create %real20, %zero : complex<f64>
  %want20 = complex.constant [2.782821983319221e+00, 0.0] : complex<f64>
  %bits21 = call @append(%bits20, %got20, %want20) : (i64, complex<f64>, complex<f64>) -> i64
  %got21 = complex.sign %z1 : complex<f64>
  %want21 = complex.constant [-9.363291775690445e-01, 3.511234415883917e-01] : complex<f64>
  %bits22 = call @append(%bits21, %got21, %want21) : (i64, complex<f64>, complex<f64>) -> i64
  %got22 = complex.rsqrt %z1 : complex<f64>
  %want22 = complex.constant [1.220828087835479e-01, -6.732461485846332e-01] : complex<f64>
  %bits23 = call @append(%bits22, %got22, %want22) : (i64, complex<f64>, complex<f64>) -> i64
  %got23 = complex.expm1 %z1 : complex<f64>
  %want23 = complex.constant [-9.009766796898847e-01, 9.224977465281139e-02] : complex<f64>
  %bits24 = call @append(%bits23, %got23, %want23) : (i64, complex<f64>, complex<f64>) -> i64
  %got24 = complex.log1p %z1 : complex<f64>
  %want24 = complex.constant [2.231435513142098e-01, 2.498091544796509e+00] : complex<f64>
  %bits25 = call @append(%bits24, %got24, %want24) : (i64, complex<f64>, complex<f64>) -> i64
  %got25 = complex.pow %z0, %z1 : complex<f64>
  %want25 = complex.constant [-1.156868940740331e+00, 6.903163917655536e-01] : complex<f64>
  %bits26 = call @append(%bits25, %got25, %want25) : (i64, complex<f64>, complex<f64>) -> i64
  %got26 = complex.atan2 %z1, %z0 : complex<f64>
  %want26 = complex.constant [-1.093993859167629e+00, -4.023594781085252e-01] : complex<f64>
  %bits27 = call @append(%bits26, %got26, %want26) : (i64, complex<f64>, complex<f64>) -> i64
  %z7 = complex.constant [9.999999999999999e-21, 9.999999999999999e-21] : complex<f64>
  %got27 = complex.log1p %z7 : complex<f64>
  %want27 = complex.constant [9.999999999999999e-21, 9.999999999999999e-21] : complex<f64>
  %bits28 = call @append(%bits27, %got27, %want27) : (i64, complex<f64>, complex<f64>) -> i64
  %z8 = complex.constant [-1.0, 0.0] : complex<f64>
  %got28 = complex.log1p %z8 : complex<f64>
  %want28 = complex.constant [0xFFF0000000000000 : f64, 0.0] : complex<f64>
  %bits29 = call @append(%bits28, %got28, %want28) : (i64, complex<f64>, complex<f64>) -> i64
  %z9 = complex.constant [1.0e+200, 0.0] : complex<f64>
  %got29 = complex.atan2 %z9, %z9 : complex<f64>
  %want29 = complex.constant [7.853981633974483e-01, 0.0] : complex<f64>
  %bits30 = call @append(%bits29, %got29, %want29) : (i64, complex<f64>, complex<f64>) -> i64
  %got30 = complex.tanh %z5 : complex<f64>
  %want30 = complex.constant [1.0, 0.0] : complex<f64>
  %bits31 = call @append(%bits30, %got30, %want30) : (i64, complex<f64>, complex<f64>) -> i64
  %z10 = complex.constant [0x7FF0000000000000 : f64, 0.0] : complex<f64>
  %got31 = complex.pow %z10, %z6 : complex<f64>
  %want31 = complex.constant [0x7FF0000000000000 : f64, 0.0] : complex<f64>
  %bits32 = call @append(%bits31, %got31, %want31) : (i64, complex<f64>, complex<f64>) -> i64
  return %bits32 : i64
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
