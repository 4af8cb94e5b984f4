// Modules, and the casts that a partial conversion leaves.

module {
  module @named attributes {acme.flag, sym_visibility = "private"} {
    module {
    }
    module @"needs quotes" {
    }
  }

  %0 = unrealized_conversion_cast to i32
  %1:2 = unrealized_conversion_cast %0 : i32 to f32, index {note = "kept"}
  %2 = unrealized_conversion_cast %1#0, %3 : f32, i8 to i1
  %3 = unrealized_conversion_cast to i8
}
