// An op that cannot be lowered is named, with the reason that each candidate rule gave.
// RUN: opt --convert-to-llvm %s
// STATUS: 1
// ERROR: error: `--finalize-memref-to-llvm` cannot convert `memref.copy`
// ERROR-NEXT: unconvertible-op.mlir:15:3
// ERROR: memref.copy %a, %b
// ERROR: rule `ContiguousCopy` ({{.*}}is_contiguous
// ERROR: rule `StridedCopy` ({{.*}}!acme.cell has no counterpart in LLVM
// CHECK-NOT: module

!row = memref<4x!acme.cell, strided<[2]>>
"acme.holder"() ({
^bb0(%a: !row, %b: !row):
  // The copy is on line 15.
  memref.copy %a, %b : !row to !row
}) : () -> ()
