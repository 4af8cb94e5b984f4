// RUN: opt --canonicalize %s

// The counter only feeds itself, and %same is always %x.
// CHECK: @arguments
// CHECK-NEXT: cf.br ^bb1
// CHECK-NEXT: ^bb1:
// CHECK-NEXT: "acme.more"(%arg0)
// CHECK-NEXT: cf.cond_br %0, ^bb1, ^bb2
func.func @arguments(%x: i32) {
  cf.br ^loop(%x, %x : i32, i32)
^loop(%counter: i32, %same: i32):
  %next = arith.muli %counter, %counter : i32
  %more = "acme.more"(%same) : (i32) -> i1
  cf.cond_br %more, ^loop(%next, %same : i32, i32), ^exit
^exit:
  return
}

// CHECK: @switch_arguments
// CHECK: default: ^bb1(%arg1 : i32),
// CHECK-NEXT: 1: ^bb1(%arg0 : i32),
// CHECK-NEXT: 2: ^bb2
func.func @switch_arguments(%x: i32, %y: i32) -> i32 {
  cf.switch %x : i32, [default: ^a(%x, %y : i32, i32), 1: ^a(%y, %x : i32, i32), 2: ^b(%x : i32)]
^a(%unused: i32, %used: i32):
  return %used : i32
^b(%neither: i32):
  return %y : i32
}

// In code that cannot run, an op may be its own operand.
// CHECK: @unreachable
// CHECK-NEXT: return
func.func @unreachable() {
  cf.br ^exit
^dead:
  %one = arith.constant 1 : i32
  %a = arith.addi %a, %one : i32
  "acme.use"(%a) : (i32) -> ()
  cf.br ^dead
^exit:
  return
}

// CHECK: @effects
// CHECK-NEXT: llvm.load volatile
// CHECK-NEXT: llvm.load %arg0 atomic
// CHECK-NEXT: scf.if
// CHECK-NEXT: llvm.store
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @effects(%p: !llvm.ptr, %c: i1) {
  %buffer = memref.alloc() : memref<4xi32>
  %a = llvm.load %p : !llvm.ptr -> i32
  %b = llvm.load volatile %p : !llvm.ptr -> i32
  %d = llvm.load %p atomic acquire {alignment = 4} : !llvm.ptr -> i32
  %e = scf.if %c -> i32 {
    %q = arith.divsi %a, %b : i32
    scf.yield %q : i32
  } else {
    scf.yield %a : i32
  }
  scf.if %c {
    llvm.store %b, %p : i32, !llvm.ptr
  }
  return
}

// A `while` may never end, so it stays.
// CHECK: @loops
// CHECK-NEXT: scf.while
func.func @loops(%n: index, %x: i32, %c: i1) {
  %sum = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> i32 {
    scf.reduce(%x : i32) {
    ^bb0(%a: i32, %b: i32):
      %both = arith.addi %a, %b : i32
      scf.reduce.return %both : i32
    }
  }
  scf.forall (%i) in (%n) {
  }
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  }
  return
}

// An op that nobody declared may be isolated, so no constant leaves it.
// CHECK: @constants
// CHECK-NEXT: %0 = arith.constant 5 : i32
// CHECK-NEXT: scf.if
// CHECK-NEXT: %{{.*}} = arith.addi %arg1, %0
// CHECK: "acme.kernel"
// CHECK-NEXT: arith.constant 5 : i32
func.func @constants(%c: i1, %x: i32) {
  scf.if %c {
    %five = arith.constant 5 : i32
    %sum = arith.addi %five, %x : i32
    "acme.use"(%sum) : (i32) -> ()
  }
  "acme.kernel"() ({
    %five = arith.constant 5 : i32
    "acme.use"(%five) : (i32) -> ()
  }) : () -> ()
  return
}
