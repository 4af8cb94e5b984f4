// A hash of the coordinates of -30, -23, ..., 26 in a 3 x 4 grid, of another position made of them, and of whether the
// number is even and not negative. Python gave the result.
// PASSES: --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// RESULT: 1627774547485371884

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %all = affine.for %i = -30 to 30 step 7 iter_args(%hash = %c0) -> index {
    %c:3 = affine.delinearize_index %i into (%c3, 4) : index, index, index
    %position = affine.linearize_index [%c#2, %c#1, %c#0] by (4, %c3, 5) : index
    %is_even = affine.if affine_set<(d0) : (d0 >= 0, d0 mod 2 == 0)>(%i) -> index {
      affine.yield %c1 : index
    } else {
      affine.yield %c0 : index
    }
    %h0 = func.call @mix(%hash, %c#0) : (index, index) -> index
    %h1 = func.call @mix(%h0, %c#1) : (index, index) -> index
    %h2 = func.call @mix(%h1, %c#2) : (index, index) -> index
    %h3 = func.call @mix(%h2, %position) : (index, index) -> index
    %h4 = func.call @mix(%h3, %is_even) : (index, index) -> index
    affine.yield %h4 : index
  }
  %result = arith.index_cast %all : index to i64
  return %result : i64
}

func.func @mix(%hash: index, %x: index) -> index {
  %c31 = arith.constant 31 : index
  %scaled = arith.muli %hash, %c31 : index
  %sum = arith.addi %scaled, %x : index
  return %sum : index
}
