// A block that nothing leads to gets LLVM's types too, also if it joins its function after that was lowered.
// RUN: opt --convert-func-to-llvm --convert-scf-to-cf --convert-cf-to-llvm --reconcile-unrealized-casts %s
// CHECK: llvm.func @f
// CHECK-NOT: : index
func.func @f(%i: index) -> index {
  %r = scf.execute_region -> index {
    scf.yield %i : index
  ^never(%k: index):
    scf.yield %k : index
  }
  return %r : index
}
