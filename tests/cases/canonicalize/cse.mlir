// RUN: opt --cse %s

// The entry's sum serves both sides, in either order. Neither side's product serves the join.
// CHECK: @dominance
// CHECK-NEXT: %0 = arith.addi
// CHECK-NEXT: cf.cond_br
// CHECK: arith.muli %0, %0
// CHECK: arith.muli %0, %0
// CHECK: arith.muli %0, %0
func.func @dominance(%c: i1, %x: i32, %y: i32) {
  %a = arith.addi %x, %y : i32
  cf.cond_br %c, ^left, ^right
^left:
  %b = arith.addi %y, %x : i32
  %l = arith.muli %a, %b : i32
  "acme.use"(%l) : (i32) -> ()
  cf.br ^join
^right:
  %r = arith.muli %a, %a : i32
  "acme.use"(%r) : (i32) -> ()
  cf.br ^join
^join:
  %j = arith.muli %a, %a : i32
  "acme.use"(%j) : (i32) -> ()
  return
}

// CHECK: @memory
// CHECK-NEXT: %0 = llvm.load
// CHECK-NEXT: llvm.store
// CHECK-NEXT: %1 = llvm.load
// CHECK-NEXT: %2 = llvm.load volatile
// CHECK-NEXT: %3 = llvm.load volatile
// CHECK-NEXT: %4 = memref.alloc
// CHECK-NEXT: %5 = memref.alloc
// CHECK-NEXT: "acme.use"(%0, %0, %1, %2, %3, %4, %5)
func.func @memory(%p: !llvm.ptr, %q: !llvm.ptr, %x: i32) {
  %a = llvm.load %p : !llvm.ptr -> i32
  %b = llvm.load %p : !llvm.ptr -> i32
  llvm.store %x, %q : i32, !llvm.ptr
  %c = llvm.load %p : !llvm.ptr -> i32
  %d = llvm.load volatile %p : !llvm.ptr -> i32
  %e = llvm.load volatile %p : !llvm.ptr -> i32
  %m = memref.alloc() : memref<i32>
  %n = memref.alloc() : memref<i32>
  "acme.use"(%a, %b, %c, %d, %e, %m, %n) : (i32, i32, i32, i32, i32, memref<i32>, memref<i32>) -> ()
  return
}

// A later turn of the loop sees the store.
// CHECK: @loop
// CHECK-NEXT: memref.load
// CHECK-NEXT: scf.for
// CHECK-NEXT: memref.load
func.func @loop(%m: memref<i32>, %n: index) {
  %before = memref.load %m[] : memref<i32>
  scf.for %i = %n to %n step %n {
    %now = memref.load %m[] : memref<i32>
    %sum = arith.addi %now, %before : i32
    memref.store %sum, %m[] : memref<i32>
  }
  return
}

// CHECK: @flags
// CHECK-NEXT: arith.addi %arg0, %arg0 overflow<nsw>
// CHECK-NEXT: arith.addi %arg0, %arg0 :
func.func @flags(%x: i32) -> (i32, i32) {
  %a = arith.addi %x, %x overflow<nsw> : i32
  %b = arith.addi %x, %x : i32
  return %a, %b : i32, i32
}
