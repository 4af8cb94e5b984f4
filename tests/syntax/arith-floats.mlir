// Floating-point arithmetic and its flags.

module {
  func.func @arithmetic(%arg0: f32, %arg1: f32) {
    %0 = arith.negf %arg0 : f32
    %1 = arith.addf %arg0, %arg1 : f32
    %2 = arith.subf %arg0, %arg1 : f32
    %3 = arith.mulf %arg0, %arg1 : f32
    %4 = arith.divf %arg0, %arg1 : f32
    %5 = arith.remf %arg0, %arg1 : f32
    %6 = arith.maximumf %arg0, %arg1 : f32
    %7 = arith.minimumf %arg0, %arg1 : f32
    %8 = arith.maxnumf %arg0, %arg1 : f32
    %9 = arith.minnumf %arg0, %arg1 : f32
    return
  }

  func.func @flags(%arg0: vector<2xf16>) {
    %0 = arith.negf %arg0 fastmath<fast> : vector<2xf16>
    %1 = arith.addf %arg0, %arg0 fastmath<reassoc,nnan,ninf> : vector<2xf16>
    %2 = arith.cmpf olt, %arg0, %arg0 fastmath<nsz,arcp,contract,afn> : vector<2xf16>
    return
  }

  func.func @comparisons(%arg0: f64) {
    %0 = arith.cmpf false, %arg0, %arg0 : f64
    %1 = arith.cmpf oeq, %arg0, %arg0 : f64
    %2 = arith.cmpf ogt, %arg0, %arg0 : f64
    %3 = arith.cmpf oge, %arg0, %arg0 : f64
    %4 = arith.cmpf olt, %arg0, %arg0 : f64
    %5 = arith.cmpf ole, %arg0, %arg0 : f64
    %6 = arith.cmpf one, %arg0, %arg0 : f64
    %7 = arith.cmpf ord, %arg0, %arg0 : f64
    %8 = arith.cmpf ueq, %arg0, %arg0 : f64
    %9 = arith.cmpf ugt, %arg0, %arg0 : f64
    %10 = arith.cmpf uge, %arg0, %arg0 : f64
    %11 = arith.cmpf ult, %arg0, %arg0 : f64
    %12 = arith.cmpf ule, %arg0, %arg0 : f64
    %13 = arith.cmpf une, %arg0, %arg0 : f64
    %14 = arith.cmpf uno, %arg0, %arg0 : f64
    %15 = arith.cmpf true, %arg0, %arg0 : f64
    return
  }
}
