// Function signatures, with attributes on arguments and results, and calls.

module {
  func.func private @declared(i32, f32 {acme.a = 1 : i32}) -> (i1 {acme.b})
  func.func nested @nothing()
  func.func private @returns_function() -> (() -> i32)
  func.func public @"two results"(%arg0: i32 {acme.a}, %arg1: f32) -> (i32, f32) attributes {acme.tag, no_inline} {
    return %arg0, %arg1 : i32, f32
  }

  func.func @calls(%arg0: i32, %arg1: f32) -> i1 {
    call @nothing() : () -> ()
    %0 = call @declared(%arg0, %arg1) {no_inline} : (i32, f32) -> i1
    %1:2 = call @"two results"(%arg0, %arg1) : (i32, f32) -> (i32, f32)
    %2 = constant @declared : (i32, f32) -> i1
    %3 = call_indirect %2(%1#0, %1#1) : (i32, f32) -> i1
    %4 = call @returns_function() : () -> (() -> i32)
    return {acme.last} %3 : i1
  }
}
