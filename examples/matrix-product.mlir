// Multiplies two matrices, and returns the last element of the product: 4 * 8 + 5 * 10 + 6 * 12 = 154.

func.func @product(%a: tensor<2x3xi32>, %b: tensor<3x2xi32>) -> tensor<2x2xi32> {
  %zero = arith.constant 0 : i32
  %empty = tensor.empty() : tensor<2x2xi32>
  %zeros = linalg.fill ins(%zero : i32) outs(%empty : tensor<2x2xi32>) -> tensor<2x2xi32>
  %c = linalg.matmul ins(%a, %b : tensor<2x3xi32>, tensor<3x2xi32>) outs(%zeros : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %c : tensor<2x2xi32>
}

func.func @main() -> i32 {
  %a = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %b = arith.constant dense<[[7, 8], [9, 10], [11, 12]]> : tensor<3x2xi32>
  %c = call @product(%a, %b) : (tensor<2x3xi32>, tensor<3x2xi32>) -> tensor<2x2xi32>
  %one = arith.constant 1 : index
  %last = tensor.extract %c[%one, %one] : tensor<2x2xi32>
  return %last : i32
}
