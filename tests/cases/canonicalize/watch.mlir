// RUN: opt --saturate --explain --stats %s
// ERROR: watch.mlir:{{.*}}: %r was (arith.xori (arith.xori (arith.xori (arith.xori %a, %b), %c), %d), %a)
// ERROR: arith.xori.Associate
// ERROR: and is now (arith.xori
// ERROR: 1  e-graphs saturated
// ERROR-NEXT: 1  e-graphs gave a cheaper form

// RUN: opt --saturate=max-nodes=9 --stats %s
// ERROR: 1  e-graphs reached the limit on nodes

// RUN: opt --saturate=max-iterations=0 --stats %s
// ERROR: 1  e-graphs reached the limit on iterations

// RUN: opt --saturate=max-nodes=-1 %s
// STATUS: 2
// ERROR: the option `max-nodes` of `--saturate` is between 0 and

// RUN: opt --saturate --dump-egraph - -o %t %s
// CHECK: digraph "{{.*}}watch.mlir:{{.*}}" {
// CHECK: [label="%a"
// CHECK: [label="arith.xori", style=bold];
// CHECK: [lhead=cluster
func.func @f(%a: i32, %b: i32, %c: i32, %d: i32) -> i32 {
  %0 = arith.xori %a, %b : i32
  %1 = arith.xori %0, %c : i32
  %2 = arith.xori %1, %d : i32
  %r = arith.xori %2, %a : i32
  return %r : i32
}
