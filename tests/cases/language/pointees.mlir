// A load whose type disagrees with what the pointer is known to point to is refused.
// RUN: opt --rules %S/layouts.pdl %s
func.func @f(%g: !grid.grid<1, f32>) -> (f32, i32) {
  %right = "grid.misread"(%g) : (!grid.grid<1, f32>) -> f32
  // expected-error @below {{is `i32`, but the pointer is known to point to `f32`}}
  %wrong = "grid.misread"(%g) : (!grid.grid<1, f32>) -> i32
  return %right, %wrong : f32, i32
}
