// With a narrow `index`, the elements of a constant keep their low bits, as a scalar does.
// RUN: opt --convert-to-llvm=index-bitwidth=32 --reconcile-unrealized-casts %s
// CHECK: dense<[1, -2]> : tensor<2xi32>
memref.global @table : memref<2xindex> = dense<[4294967297, -2]>
// CHECK: dense<0> : vector<2xi32>
func.func @least() -> vector<2xindex> {
  %k = arith.constant dense<-9223372036854775808> : vector<2xindex>
  return %k : vector<2xindex>
}
