// Custom forms that cannot be read.

func.func @f(%a: i32) {
  // expected-error @below {{expected `,`, found `:`}}
  %0 = arith.addi %a : i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{expected a type, found `32`}}
  %0 = arith.addi %a, %a : 32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{expected one of `eq`, `ne`}}
  %0 = arith.cmpi less, %a, %a : i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{there is no flag `wrap`}}
  %0 = arith.addi %a, %a overflow<nsw, wrap> : i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{`overflowFlags` twice}}
  %0 = arith.addi %a, %a overflow<nsw> {overflowFlags = #arith.overflow<nuw>} : i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{needs 2 types here}}
  %0 = builtin.unrealized_conversion_cast %a, %a : i32 to f32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{cannot infer the type of its `result`}}
  %0 = memref.load %a[] : i32
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error @below {{does not fit in `i32`}}
  %0 = memref.assume_alignment %m, 8589934592 : memref<f32>
  return
}

// -----

func.func @f(%x: index) {
  // expected-error @below {{names 2 arguments for its region, but needs 1}}
  scf.parallel (%i, %j) = (%x) to (%x) step (%x) {}
  return
}

// -----

func.func @f(%x: index) {
  // expected-error @below {{expected `->`}}
  scf.for %i = %x to %x step %x iter_args(%a = %x) {}
  return
}

// -----

func.func @f(%m: memref<2x2xf32>) {
  // expected-error @below {{`k`}}
  %0 = memref.transpose %m (i, j) -> (k, i) : memref<2x2xf32> to memref<2x2xf32>
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @below {{1000}}
  cf.switch %a : i8, [default: ^next, 1000: ^next]
^next:
  return
}

// -----

llvm.func @f(%f: f32) {
  // expected-error @below {{takes 2 operands, but has 1}}
  %0 = llvm.intr.pow(%f) : (f32) -> f32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{out of range}}
  %0 = llvm.getelementptr %p[-2147483648] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.return
}

// -----

// expected-error @below {{typed pointers}}
llvm.func @f(!llvm.ptr<i8>)

// -----

// expected-error @below {{typed pointers}}
llvm.func @f(!llvm.struct<(ptr<struct<(i8)>, 1>)>)

// -----

// expected-error @below {{expected `x`}}
llvm.func @f(!llvm.array<4, i8>)

// -----

// expected-error @below {{nothing may follow `...`}}
llvm.func @f(..., i32)

// -----

// expected-error @below {{at most one result}}
llvm.func @f() -> (i32, i32)

// -----

// expected-error @below {{expected `:`}}
llvm.mlir.global internal @g(1 : i32)
