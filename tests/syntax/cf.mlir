// Branches, and values that are used before the block that defines them.

module {
  func.func @branches(%arg0: i1, %arg1: i32) {
    cf.assert %arg0, "a \22quoted\22 reason"
    cf.cond_br %arg0, ^bb1(%arg1, %arg0 : i32, i1), ^bb2
  ^bb1(%0: i32, %1: i1):
    cf.cond_br %1 weights([3, 1]), ^bb2, ^bb1(%0, %1 : i32, i1) {acme.note}
  ^bb2:
    cf.br ^bb1(%arg1, %arg0 : i32, i1)
  }

  func.func @switches(%arg0: i32, %arg1: i1) {
    cf.switch %arg0 : i32, [
      default: ^bb1(%arg0 : i32),
      7: ^bb2,
      -2: ^bb1(%arg0 : i32),
      0: ^bb3
    ]
  ^bb1(%0: i32):
    cf.switch %arg1 : i1, [
      default: ^bb2,
      1: ^bb3
    ] {acme.note}
  ^bb2:
    cf.switch %arg0 : i32, [
      default: ^bb3
    ]
  ^bb3:
    return
  }

  func.func @forward() {
    cf.br ^bb2
  ^bb1:
    %0 = memref.load %4#0[%4#1] : memref<4xf32>
    memref.store %4#2, %4#0[%4#1] : memref<4xf32>
    %1 = arith.select %4#3, %4#2, %4#2 : f32
    %2 = call_indirect %4#4(%4#2) : (f32) -> i1
    %3 = scf.for %arg0 = %4#1 to %4#1 step %4#1 iter_args(%arg1 = %4#2) -> (f32) {
      scf.yield %arg1 : f32
    }
    return
  ^bb2:
    %4:5 = builtin.unrealized_conversion_cast to memref<4xf32>, index, f32, i1, (f32) -> i1
    cf.br ^bb1
  }
}
