func.func @f(%p: !llvm.ptr<f32>) {
  %q = llvm.bitcast %p : !llvm.ptr<f32> to !llvm.ptr<i32>
  acme.each %i = 0 to 4 with(%q : !llvm.ptr<i32>) {
    %v = llvm.load %q : !llvm.ptr<i32>
    acme.show %v, %i : !acme.box<!llvm.ptr<i8>, ptr<i8>>
  }
  return
}
