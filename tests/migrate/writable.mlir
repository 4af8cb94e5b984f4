func.func @f(%a: tensor<2xf32> {linalg.inplaceable = true}, %b: tensor<2xf32> {linalg.inplaceable = false}) {
  return
}
