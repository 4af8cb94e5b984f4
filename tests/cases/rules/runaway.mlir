// A rule that passes a limit, or fails once it has changed the IR, ends the run and is named.
// RUN: opt --split-input-file --rules %S/runaway.pdl %s
// ERROR: in rule `Recurse` at {{.*}}runaway.pdl:5:5

func.func @recurse(%x: i32) -> i32 {
  // expected-error @below {{calls of `forever` are nested more than 10000 deep}}
  %r = arith.addi %x, %x : i32
  return %r : i32
}

// -----
func.func @grow(%x: i32) -> i32 {
  // expected-error @below {{its lists grew past}}
  %r = arith.subi %x, %x : i32
  return %r : i32
}

// -----
func.func @late(%x: i32) -> i32 {
  // expected-error @below {{only i64 will do}}
  %r = arith.xori %x, %x : i32
  return %r : i32
}
