// Its bits mean `?`, so it would be printed as that, or be left out.

// expected-error @below {{-9223372036854775808 is out of range for a parameter}}
func.func private @f(!llvm.array<-9223372036854775808 x i8>)

// -----

// expected-error @below {{-9223372036854775808 is out of range for a parameter}}
func.func private @f(!spirv.struct<(i32 [-9223372036854775808])>)

// -----

// A rule would take this number for the least one.
// expected-error @below {{-7810756277245536622 is out of range for a parameter}}
func.func private @f(!llvm.array<-7810756277245536622 x i8>)
