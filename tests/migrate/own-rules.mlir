func.func @f() {
  %p = acme.reserve 16 : !llvm.ptr<f32>
  acme.print
  return
}
