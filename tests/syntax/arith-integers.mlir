// Integer arithmetic, its flags, and constants.

module {
  func.func @constants() {
    %0 = arith.constant true
    %1 = arith.constant -1 : i8
    %2 = arith.constant {acme.note} 7 : index
    %3 = arith.constant 340282366920938463463374607431768211 : i128
    %4 = arith.constant 1.500000e+00 : f32
    %5 = arith.constant dense<[1, 2]> : vector<2xi32>
    return
  }

  func.func @binary(%arg0: i32, %arg1: i32) {
    %0 = arith.addi %arg0, %arg1 : i32
    %1 = arith.subi %arg0, %arg1 : i32
    %2 = arith.muli %arg0, %arg1 : i32
    %3 = arith.shli %arg0, %arg1 : i32
    %4 = arith.divsi %arg0, %arg1 : i32
    %5 = arith.divui %arg0, %arg1 : i32
    %6 = arith.shrsi %arg0, %arg1 : i32
    %7 = arith.shrui %arg0, %arg1 : i32
    %8 = arith.remsi %arg0, %arg1 : i32
    %9 = arith.remui %arg0, %arg1 : i32
    %10 = arith.ceildivsi %arg0, %arg1 : i32
    %11 = arith.ceildivui %arg0, %arg1 : i32
    %12 = arith.floordivsi %arg0, %arg1 : i32
    %13 = arith.andi %arg0, %arg1 : i32
    %14 = arith.ori %arg0, %arg1 : i32
    %15 = arith.xori %arg0, %arg1 : i32
    %16 = arith.maxsi %arg0, %arg1 : i32
    %17 = arith.maxui %arg0, %arg1 : i32
    %18 = arith.minsi %arg0, %arg1 : i32
    %19 = arith.minui %arg0, %arg1 : i32
    %20:2 = arith.mulsi_extended %arg0, %arg1 : i32
    %21:2 = arith.mului_extended %arg0, %arg1 : i32
    %22:2 = arith.addui_extended %arg0, %arg1 : i32, i1
    return
  }

  func.func @flags(%arg0: index, %arg1: vector<4xi8>) {
    %0 = arith.addi %arg0, %arg0 overflow<nsw> : index
    %1 = arith.muli %arg1, %arg1 overflow<nsw, nuw> {acme.note} : vector<4xi8>
    %2 = arith.divsi %arg0, %arg0 exact : index
    %3 = arith.shrui %arg0, %arg0 exact : index
    return
  }

  func.func @choices(%arg0: i32, %arg1: i1, %arg2: tensor<?xi8>) {
    %0 = arith.cmpi eq, %arg0, %arg0 : i32
    %1 = arith.cmpi ne, %arg0, %arg0 : i32
    %2 = arith.cmpi slt, %arg0, %arg0 : i32
    %3 = arith.cmpi sle, %arg0, %arg0 : i32
    %4 = arith.cmpi sgt, %arg0, %arg0 : i32
    %5 = arith.cmpi sge, %arg0, %arg0 : i32
    %6 = arith.cmpi ult, %arg0, %arg0 : i32
    %7 = arith.cmpi ule, %arg0, %arg0 : i32
    %8 = arith.cmpi ugt, %arg0, %arg0 : i32
    %9 = arith.cmpi uge, %arg0, %arg0 : i32
    %10 = arith.cmpi eq, %arg2, %arg2 : tensor<?xi8>
    %11 = arith.select %arg1, %arg0, %arg0 : i32
    %12 = arith.select %arg1, %arg2, %arg2 : tensor<?xi8>
    %13 = arith.select %10, %arg2, %arg2 : tensor<?xi1>, tensor<?xi8>
    return
  }
}
