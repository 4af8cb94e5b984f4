// Arithmetic and casts.

func.func @f(%a: f32) {
  // expected-error @below {{`$lhs`}}
  %0 = arith.addi %a, %a : f32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{`$lhs`}}
  %0 = arith.addf %a, %a : i32
  return
}

// -----

func.func @f(%a: i32, %b: i64) {
  // expected-error @below {{i64}}
  %0 = arith.addi %a, %b : i32
  return
}

// -----

func.func @f() {
  // expected-error @below {{must be signless}}
  %0 = arith.constant 1 : ui8
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{must be wider}}
  %0 = arith.extsi %a : i32 to i32
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @below {{must be narrower}}
  %0 = arith.truncf %a : f32 to f64
  return
}

// -----

func.func @f(%a: vector<2xi8>) {
  // expected-error @below {{cannot change the shape}}
  %0 = arith.extui %a : vector<2xi8> to vector<4xi32>
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{cannot change the shape}}
  %0 = arith.sitofp %a : i32 to vector<1xf32>
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{between `index` and an integer}}
  %0 = arith.index_cast %a : i32 to i64
  return
}

// -----

func.func @f(%a: index) {
  // expected-error @below {{between `index` and an integer}}
  %0 = index.casts %a : index to index
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @below {{as wide as the operand}}
  %0 = arith.bitcast %a : i32 to f64
  return
}

// -----

func.func @f(%c: vector<2xi1>, %a: f32) {
  // expected-error @below {{the shape of the result}}
  %0 = arith.select %c, %a, %a : vector<2xi1>, f32
  return
}

// -----

func.func @f(%a: vector<2xf32>, %n: i32) {
  // expected-error @below {{the shape of the base}}
  %0 = math.fpowi %a, %n : vector<2xf32>, i32
  return
}
