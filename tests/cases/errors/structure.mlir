// The verifier checks dominance, terminators and symbols, also around ops that nobody declared.
// RUN: opt --split-input-file %s

func.func @own_operand() {
  // expected-error @below {{does not dominate this use}}
  %a = arith.addi %a, %a : i32
  return
}

// -----
func.func @one_path(%c: i1) -> i32 {
  cf.cond_br %c, ^defines, ^uses
^defines:
  %x = arith.constant 1 : i32
  cf.br ^uses
^uses:
  // expected-error @below {{does not dominate this use}}
  return %x : i32
}

// -----
%outer = "acme.make"() : () -> i32
"func.func"() <{sym_name = "isolated", function_type = () -> i32}> ({
  // expected-error @below {{not inside an isolated op}}
  "func.return"(%outer) : (i32) -> ()
}) : () -> ()

// -----
func.func @no_terminator() {
  // expected-error @below {{is not a terminator}}
  %x = arith.constant 1 : i32
}

// -----
func.func @early_terminator() {
  // expected-error @below {{must be the last op of its block}}
  return
  return
}

// -----
func.func private @twice()
// expected-error @below {{`@twice` is defined twice}}
func.func private @twice()

// -----
func.func private @outside()
module {
  func.func @caller() {
    // expected-error @below {{`@outside` is not defined}}
    call @outside() : () -> ()
    return
  }
}

// -----
func.func @wrong_arguments(%x: i64) {
  // expected-error @below {{passes (i64) to successor #0, which takes (i32)}}
  cf.br ^next(%x : i64)
^next(%y: i32):
  return
}
