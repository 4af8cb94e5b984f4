// Flags and further attributes are kept, and nothing is folded or dropped.
// RUN: opt --convert-to-llvm %s
// CHECK: llvm.add %arg0, %arg0 overflow<nsw, nuw> {acme.tag = 1 : i64} : i32
// CHECK: llvm.sdiv exact %arg0, %arg0
// CHECK: llvm.trunc %arg0 overflow<nuw> : i32 to i8
// CHECK: llvm.fmul %arg1, %arg1 {fastmathFlags = #llvm.fastmath<nnan, contract>} : vector<4xf32>
// CHECK: llvm.intr.sqrt(%arg1) {fastmathFlags = #llvm.fastmath<fast>}
func.func @f(%i: i32, %v: vector<4xf32>) {
  %a = arith.addi %i, %i overflow<nsw, nuw> {acme.tag = 1} : i32
  %b = arith.divsi %i, %i exact : i32
  %c = arith.trunci %i overflow<nuw> : i32 to i8
  %d = arith.mulf %v, %v fastmath<nnan,contract> : vector<4xf32>
  %e = math.sqrt %v fastmath<fast> : vector<4xf32>
  return
}
