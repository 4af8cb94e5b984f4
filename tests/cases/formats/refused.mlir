// RUN: opt --rules %S/computed.pdl --split-input-file %s

// expected-error @below {{`t.count` cannot be twice 13}}
t.count twice 13

// -----

// expected-error @below {{`label` is given twice}}
t.count 1 label "a" shared label "b"

// -----

func.func @f(%x: f32) {
  // expected-error @below {{`t.sum` needs `Vector` for its `input`, not `f32`}}
  t.sum %x : f32
  return
}
