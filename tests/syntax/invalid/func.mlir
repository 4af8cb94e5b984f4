// Functions and calls.

// expected-error @below {{cannot be public}}
func.func @f()

// -----

// expected-error @below {{the visibility must be}}
func.func secret @f()

// -----

func.func @f(%a: i32) -> f32 {
  // expected-error @below {{the returned values must have the types}}
  return %a : i32
}

// -----

func.func @f() {
  // expected-error @below {{`@missing` is not defined}}
  call @missing() : () -> ()
  return
}

// -----

llvm.func @g()
func.func @f() {
  // expected-error @below {{is not a `func.func`}}
  call @g() : () -> ()
  return
}

// -----

func.func private @g(i32) -> f32
func.func @f(%a: i64) {
  // expected-error @below {{the arguments must have the types}}
  %0 = call @g(%a) : (i64) -> f32
  return
}

// -----

func.func private @g(i32) -> f32
func.func @f(%a: i32) {
  // expected-error @below {{the results must have the types}}
  call @g(%a) : (i32) -> ()
  return
}

// -----

func.func private @g(i32) -> f32
func.func @f() {
  // expected-error @below {{`@g` has the type (i32) -> f32}}
  %0 = constant @g : () -> ()
  return
}
