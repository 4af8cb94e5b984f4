llvm.func @f(%n: i32, %v: vector<4xf32>, %w: vector<8xf32>, %h: !llvm.ptr<i8>, %c: i1) {
  %s = llvm.shufflevector %v, %v [0 : i32, 7 : i32] : vector<4xf32>, vector<4xf32>
  %a = llvm.fadd %v, %v {fastmathFlags = #llvm.fastmath<>} : vector<4xf32>
  %i = "llvm.intr.vector.insert"(%v, %w) {pos = 0 : i64} : (vector<4xf32>, vector<8xf32>) -> vector<8xf32>
  %e = llvm.intr.coro.end %h, %c : i1
  llvm.intr.lifetime.start 16, %h : !llvm.ptr<i8>
  %slot = llvm.alloca %n x !llvm.array<4 x i8> : (i32) -> !llvm.ptr<array<4 x i8>>
  %first = llvm.getelementptr %slot[0, 0] : (!llvm.ptr<array<4 x i8>>) -> !llvm.ptr<i8>
  llvm.intr.lifetime.end 4, %first : !llvm.ptr<i8>
  llvm.cond_br %c weights(dense<[1, 9]> : vector<2xi32>), ^choose, ^done(%n : i32)
^choose:
  llvm.switch %n, ^done(%n : i32) [
    1: ^choose,  // again
    2: ^done(%n : i32)
  ]
^done(%result: i32):
  llvm.return
}
llvm.func @tight(!llvm.array<3xi32>)
