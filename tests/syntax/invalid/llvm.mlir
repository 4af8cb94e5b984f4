// LLVM's instructions and symbols.

llvm.func @f() {
  // expected-error @below {{needs an integer type}}
  %0 = llvm.mlir.constant(1 : i32) : f32
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{must have the type f32}}
  %0 = llvm.mlir.constant(1.0 : f32) : f64
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{index}}
  %0 = llvm.mlir.undef : index
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @below {{must be wider}}
  %0 = llvm.zext %a : i32 to i8
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{between a pointer and anything else}}
  %0 = llvm.bitcast %p : !llvm.ptr to i64
  llvm.return
}

// -----

llvm.func @f(%s: !llvm.struct<(i32, f32)>) {
  // expected-error @below {{has no member 2}}
  %0 = llvm.extractvalue %s[2] : !llvm.struct<(i32, f32)>
  llvm.return
}

// -----

llvm.func @f(%s: !llvm.struct<(i32, f32)>, %a: i32) {
  // expected-error @below {{has no member 0}}
  %0 = llvm.insertvalue %a, %s[0, 0] : !llvm.struct<(i32, f32)>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32) {
  // expected-error @below {{must be a constant}}
  %0 = llvm.getelementptr %p[0, %a] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32, f32)>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{has no member 5}}
  %0 = llvm.getelementptr %p[0, 5] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32, f32)>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{cannot index into i8}}
  %0 = llvm.getelementptr %p[0, 0] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{needs an alignment}}
  %0 = llvm.load %p atomic acquire : !llvm.ptr -> i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32) {
  // expected-error @below {{`fadd` cannot update i32}}
  %0 = llvm.atomicrmw fadd %p, %a monotonic : !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %a: i32) {
  // expected-error @below {{at least `monotonic`}}
  %0 = llvm.cmpxchg %p, %a, %a unordered monotonic : !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{`@missing` is not defined}}
  llvm.call @missing() : () -> ()
  llvm.return
}

// -----

llvm.func @g(i32, ...)
llvm.func @f(%a: i32) {
  // expected-error @below {{needs `vararg(}}
  llvm.call @g(%a) : (i32) -> ()
  llvm.return
}

// -----

llvm.func @g(i32, ...)
llvm.func @f() {
  // expected-error @below {{the arguments must have the types}}
  llvm.call @g() vararg(!llvm.func<void (i32, ...)>) : () -> ()
  llvm.return
}

// -----

llvm.func @g()
llvm.func @f() {
  // expected-error @below {{the result must have the types}}
  %0 = llvm.call @g() : () -> i32
  llvm.return
}

// -----

llvm.func @f() -> i32 {
  // expected-error @below {{the returned value must have the types}}
  llvm.return
}

// -----

// expected-error @below {{must have `external` or `extern_weak` linkage}}
llvm.func internal @f()

// -----

// expected-error @below {{the string has the type !llvm.array<3 x i8>}}
llvm.mlir.global internal @g("abc") : !llvm.array<4 x i8>

// -----

llvm.mlir.global external @g() {addr_space = 3 : i32} : i32
llvm.func @f() {
  // expected-error @below {{is in address space 3}}
  %0 = llvm.mlir.addressof @g : !llvm.ptr
  llvm.return
}
