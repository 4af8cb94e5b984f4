// A loaded box keeps its extent of 7 when its variable is given one of 3, also if its rank is assumed.
// PASSES: --fir-to-llvm-ir
// RESULT: 73

!pointer = !fir.box<!fir.ptr<!fir.array<?xi8>>>
!any_rank = !fir.box<!fir.ptr<!fir.array<*:i8>>>

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %c10 = arith.constant 10 : index
  %data = fir.alloca !fir.array<?xi8>, %c7
  %p = fir.alloca !pointer
  %long = fircg.ext_embox %data(%c7) : (!fir.ref<!fir.array<?xi8>>, index) -> !pointer
  %short = fircg.ext_embox %data(%c3) : (!fir.ref<!fir.array<?xi8>>, index) -> !pointer
  fir.store %long to %p : !fir.ref<!pointer>
  %q = fir.convert %p : (!fir.ref<!pointer>) -> !fir.ref<!any_rank>
  %before = fir.load %q : !fir.ref<!any_rank>
  fir.store %short to %p : !fir.ref<!pointer>
  %after = fir.load %p : !fir.ref<!pointer>
  %old:3 = fir.box_dims %before, %c0 : (!any_rank, index) -> (index, index, index)
  %new:3 = fir.box_dims %after, %c0 : (!pointer, index) -> (index, index, index)
  %tens = arith.muli %old#1, %c10 : index
  %both = arith.addi %tens, %new#1 : index
  %result = fir.convert %both : (index) -> i64
  return %result : i64
}
