// A region is only left out if it is like its default at every depth.
// RUN: opt --rules %S/nested-default.pdl %s
// CHECK: func.func @f
// CHECK-NEXT: t.twice
// CHECK-NEXT: "t.twice"()
// CHECK: arith.muli
func.func @f() {
  t.twice
  "t.twice"() ({
  ^bb0(%x: i32):
    %0 = scf.execute_region -> i32 {
      %1 = arith.muli %x, %x : i32
      scf.yield %1 : i32
    }
    t.yield %0 : i32
  }) : () -> ()
  return
}
