// RUN: opt %s
func.func @f(%x: i32) {
  // expected-error @below {{needs the attribute `predicate`; is `predicat` meant to be that?}}
  %c = "arith.cmpi"(%x, %x) {predicat = 0 : i64} : (i32, i32) -> i1
  return
}
