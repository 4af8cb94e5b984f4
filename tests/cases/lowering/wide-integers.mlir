// An `i96` takes the room of an `i128`, and a switch on one is on the position of its case.
// RUN: opt --convert-to-llvm %s
// CHECK: llvm.alloca %{{.*}} x i128
// CHECK: llvm.getelementptr inbounds %{{.*}} -> !llvm.ptr, i128
// CHECK-NEXT: llvm.load %{{.*}} -> i96
// CHECK-NEXT: llvm.mlir.constant(dense<[-1, 36893488147419103237]> : vector<2xi96>)
// CHECK: llvm.switch %{{.*}} : i32, ^bb1 [
// CHECK-NEXT: 0: ^bb2,
// CHECK-NEXT: 1: ^bb3
func.func @f(%i: index) {
  %m = memref.alloca() : memref<4xi96>
  %flag = memref.load %m[%i] : memref<4xi96>
  "cf.switch"(%flag)[^a, ^b, ^c] <{case_operand_segments = array<i32: 0, 0>, operandSegmentSizes = array<i32: 1, 0, 0>,
                                   case_values = dense<[-1, 36893488147419103237]> : vector<2xi96>}> : (i96) -> ()
^a:
  return
^b:
  return
^c:
  return
}

// CHECK: llvm.func @row
// CHECK: llvm.getelementptr %{{.*}} -> !llvm.ptr, i128
func.func @row(%m: memref<4xi96>, %i: index) -> vector<2xi96> {
  %row = vector.load %m[%i] : memref<4xi96>, vector<2xi96>
  return %row : vector<2xi96>
}

// CHECK: llvm.func @lowered_already
// CHECK: llvm.switch %{{.*}} : i32, ^bb1 [
// CHECK-NEXT: 0: ^bb2
llvm.func @lowered_already(%flag: i128) {
  "llvm.switch"(%flag)[^a, ^b] <{case_operand_segments = array<i32: 0>, operandSegmentSizes = array<i32: 1, 0, 0>,
                                 case_values = dense<18446744073709551617> : vector<1xi128>}> : (i128) -> ()
^a:
  llvm.return
^b:
  llvm.return
}
