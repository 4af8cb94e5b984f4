// A hash of i floordiv, ceildiv and mod 3 and n, for i from -9 to 9 and n from 1 to 4. Python gave the result.
// PASSES: --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
// RESULT: -4822535990064746436

func.func @main() -> i64 {
  %c0 = arith.constant 0 : index
  %all = affine.for %i = -9 to 10 iter_args(%outer = %c0) -> index {
    %row = affine.for %n = 1 to 5 iter_args(%inner = %outer) -> index {
      %next = func.call @divide(%inner, %i, %n) : (index, index, index) -> index
      affine.yield %next : index
    }
    affine.yield %row : index
  }
  %result = arith.index_cast %all : index to i64
  return %result : i64
}

func.func @divide(%hash: index, %i: index, %n: index) -> index {
  %q0 = affine.apply affine_map<(d0)[s0] -> (d0 floordiv 3)>(%i)[%n]
  %q1 = affine.apply affine_map<(d0)[s0] -> (d0 ceildiv 3)>(%i)[%n]
  %q2 = affine.apply affine_map<(d0)[s0] -> (d0 mod 3)>(%i)[%n]
  %q3 = affine.apply affine_map<(d0)[s0] -> (d0 floordiv s0)>(%i)[%n]
  %q4 = affine.apply affine_map<(d0)[s0] -> (d0 ceildiv s0)>(%i)[%n]
  %q5 = affine.apply affine_map<(d0)[s0] -> (d0 mod s0)>(%i)[%n]
  %h0 = func.call @mix(%hash, %q0) : (index, index) -> index
  %h1 = func.call @mix(%h0, %q1) : (index, index) -> index
  %h2 = func.call @mix(%h1, %q2) : (index, index) -> index
  %h3 = func.call @mix(%h2, %q3) : (index, index) -> index
  %h4 = func.call @mix(%h3, %q4) : (index, index) -> index
  %h5 = func.call @mix(%h4, %q5) : (index, index) -> index
  return %h5 : index
}

func.func @mix(%hash: index, %x: index) -> index {
  %c31 = arith.constant 31 : index
  %scaled = arith.muli %hash, %c31 : index
  %sum = arith.addi %scaled, %x : index
  return %sum : index
}
