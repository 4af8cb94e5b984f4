// Structured loops and choices. A bare terminator is left out where MLIR allows it.

module {
  func.func @choices(%arg0: i1, %arg1: index) {
    scf.if %arg0 {
    }
    scf.if %arg0 {
      scf.yield {acme.note}
    } else {
    } {acme.note}
    %0:2 = scf.if %arg0 -> (index, i1) {
      scf.yield %arg1, %arg0 : index, i1
    } else {
      scf.yield %arg1, %arg0 : index, i1
    }
    scf.index_switch %arg1
    default {
    }
    %1 = scf.index_switch %arg1 {acme.note} -> i1
    case 2 {
      scf.yield %arg0 : i1
    }
    case -5 {
      scf.yield %arg0 : i1
    }
    default {
      scf.yield %arg0 : i1
    }
    scf.execute_region no_inline {
      scf.yield
    }
    %2 = scf.execute_region -> index {
      cf.br ^bb1
    ^bb1:
      scf.yield %arg1 : index
    } {acme.note}
    return
  }

  func.func @loops(%arg0: i1, %arg1: index, %arg2: i32, %arg3: f32) {
    scf.for %arg4 = %arg1 to %arg1 step %arg1 {
    }
    scf.for unsigned %arg4 = %arg2 to %arg2 step %arg2 : i32 {
    } {acme.note}
    %0:2 = scf.for %arg4 = %arg1 to %arg1 step %arg1 iter_args(%arg5 = %arg3, %arg6 = %arg2) -> (f32, i32) {
      scf.yield %arg5, %arg6 : f32, i32
    }
    scf.while : () -> () {
      scf.condition(%arg0)
    } do {
      scf.yield
    }
    %1:2 = scf.while (%arg4 = %arg3) : (f32) -> (i32, f32) {
      scf.condition(%arg0) {acme.note} %arg2, %arg4 : i32, f32
    } do {
    ^bb0(%arg4: i32, %arg5: f32):
      scf.yield %arg5 : f32
    } attributes {acme.note}
    return
  }

  func.func @parallel(%arg0: index, %arg1: f32, %arg2: tensor<4xf32>) {
    scf.parallel (%arg3, %arg4) = (%arg0, %arg0) to (%arg0, %arg0) step (%arg0, %arg0) {
    }
    %0:2 = scf.parallel (%arg3) = (%arg0) to (%arg0) step (%arg0) init (%arg1, %arg0) -> (f32, index) {
      scf.reduce(%arg1, %arg3 : f32, index) {
      ^bb0(%arg4: f32, %arg5: f32):
        scf.reduce.return %arg4 : f32
      }, {
      ^bb0(%arg4: index, %arg5: index):
        scf.reduce.return %arg5 : index
      }
    }
    scf.forall (%arg3, %arg4) in (4, %arg0) {
    }
    scf.forall (%arg3, %arg4) = (0, %arg0) to (%arg0, 8) step (2, %arg0) {
    } {acme.note}
    %1 = scf.forall (%arg3) in (4) shared_outs(%arg4 = %arg2) -> (tensor<4xf32>) {
    }
    return
  }
}
