// An op that has no rule on purpose is refused with the reason.
// RUN: opt --rules %S/warnings.pdl %s
// STATUS: 1
// ERROR: `--small` cannot convert `arith.muli`
// ERROR: the target has no multiplier
func.func @square(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}
