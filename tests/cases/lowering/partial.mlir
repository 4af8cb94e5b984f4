// A partial conversion leaves casts at its edges, one for each value, and they cancel once the rest is converted.
// RUN: opt --convert-arith-to-llvm %s
// CHECK: func.func @f(%arg0: index) -> index
// CHECK-NEXT: %0 = builtin.unrealized_conversion_cast %arg0 : index to i64
// CHECK-NEXT: cf.br ^bb2
// CHECK: llvm.mul %3, %3 : i64
// CHECK-NEXT: builtin.unrealized_conversion_cast %1 : i64 to index
// CHECK: %3 = llvm.add %0, %0 : i64
// RUN: opt --convert-arith-to-llvm %s | opt --convert-func-to-llvm | opt --convert-cf-to-llvm --reconcile-unrealized-casts
// CHECK: llvm.add %arg0, %arg0 : i64
// CHECK-NOT: unrealized_conversion_cast
func.func @f(%x: index) -> index {
  cf.br ^first
^second:
  %square = arith.muli %sum, %sum : index
  return %square : index
^first:
  %sum = arith.addi %x, %x : index
  cf.br ^second
}
