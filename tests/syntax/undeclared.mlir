// Aliases keep their names, and an op, a type or an attribute that nobody declared is kept whole.
#map = affine_map<(d0) -> (d0 * 2)>
module {
  func.func @f(%arg0: memref<4xf32, #map>) {
    %0 = "acme.wrap"(%arg0) <{mode = #acme.mode<fast, [1]>}> {note = "kept"} : (memref<4xf32, #map>) -> !acme.box<4 x f32>
    return
  }
}
