// The hints of a parallel loop reach the back edge of its innermost loop.
// RUN: opt --convert-scf-to-cf %s
// CHECK: "test.body"
// CHECK: cf.br {{.*}} {loop_annotation = #keep}
// CHECK: "test.other"
// CHECK: cf.br {{.*}} {loop_annotation = #keep}
#keep = #llvm.loop_annotation<unroll = <disable = true>>
func.func @f(%n: index, %step: index) {
  scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%step, %step) {
    "test.body"() : () -> ()
  } {loop_annotation = #keep}
  scf.forall (%i) in (%n) {
    "test.other"() : () -> ()
  } {loop_annotation = #keep}
  return
}
