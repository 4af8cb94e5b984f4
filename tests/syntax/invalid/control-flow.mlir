// Loops, choices and switches.

func.func @f(%c: i1) {
  // expected-error @below {{needs an `else` region}}
  %0 = scf.if %c -> i1 { scf.yield %c : i1 }
  return
}

// -----

func.func @f(%x: index) {
  // expected-error @below {{the yielded values must have the types}}
  %0 = scf.for %i = %x to %x step %x iter_args(%a = %x) -> index {}
  return
}

// -----

func.func @f(%c: i1) {
  %0 = scf.while : () -> i1 {
    // expected-error @below {{the forwarded values must have the types}}
    scf.condition(%c)
  } do {
  ^body(%a: i1):
    scf.yield
  }
  return
}

// -----

func.func @f(%x: index) {
  // expected-error @below {{has the case 1 twice}}
  scf.index_switch %x case 1 {} case 1 {} default {}
  return
}

// -----

func.func @f(%x: index) {
  // expected-error @below {{two bounds and a step}}
  scf.parallel (%i) = (%x, %x) to (%x) step (%x) {}
  return
}

// -----

func.func @f(%x: index) {
  %zero = arith.constant 0 : index
  // expected-error @below {{a step must be positive}}
  scf.parallel (%i) = (%x) to (%x) step (%zero) {}
  return
}

// -----

func.func @f(%x: index) {
  // expected-error @below {{the reduced values must have the types}}
  %0 = scf.parallel (%i) = (%x) to (%x) step (%x) init (%x) -> index {}
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{one case value for each destination}}
  "cf.switch"(%a)[^next, ^next] <{case_operand_segments = array<i32: 0>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^next:
  return
}
