// Undefined behaviour.

module {
  func.func @all() {
    %0 = ub.poison : i32
    %1 = ub.poison {acme.note} : memref<?xf32>
    ub.unreachable
  }
}
