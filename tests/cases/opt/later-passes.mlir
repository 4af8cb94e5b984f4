// An op that one pass cannot lower is left to a later pass that must lower it, in the same walk or in another.
// RUN: opt %s --convert-math-to-llvm --convert-math-to-libm
// CHECK: llvm.intr.sqrt
// CHECK: call @erff
// RUN: opt %s --convert-math-to-llvm --cse --convert-math-to-libm
// CHECK: call @erff
// RUN: opt %s --convert-math-to-llvm=approximate-log1p=false --convert-math-to-libm
// CHECK: call @log1pf
// RUN: opt %s --convert-math-to-llvm --convert-arith-to-llvm
// STATUS: 1
// ERROR: math.erf
// The last pass for which it is illegal reports it.
// RUN: opt %s --convert-math-to-llvm --cse --convert-to-llvm
// STATUS: 1
// ERROR: math.erf

func.func @f(%x: f32) -> f32 {
  %root = math.sqrt %x : f32
  %result = math.erf %root : f32
  %logarithm = math.log1p %result : f32
  return %logarithm : f32
}
