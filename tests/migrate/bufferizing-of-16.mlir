// RUN: mlir-opt %s -arith-bufferize -tensor-bufferize
// RUN: mlir-opt %s -one-shot-bufferize=allow-unknown-ops -func-bufferize -finalizing-bufferize
// RUN: mlir-opt %s -tensor-bufferize -func-bufferize -arith-bufferize -finalizing-bufferize
// RUN: mlir-opt %s -arith-bufferize=alignment=64
// RUN: mlir-opt %s -arith-bufferize -o %t && mlir-opt %s "-tensor-bufferize"
// RUN: mlir-opt %s -drop-equivalent-buffer-results -test-vector-multi-reduction-lowering-patterns=use-outer-reductions
func.func @first(%t: tensor<2xf32>, %i: index) -> f32 {
  %x = tensor.extract %t[%i] : tensor<2xf32>
  return %x : f32
}
