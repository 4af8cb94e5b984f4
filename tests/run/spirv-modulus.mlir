// RESULT: 0
// SMod and FMod take the sign of the divisor.
// A check that fails sets a bit of the result; the last check has the lowest.

spirv.func @smod(%a: i32, %b: i32) -> i32 "None" {
  %r = spirv.SMod %a, %b : i32
  spirv.ReturnValue %r : i32
}

spirv.func @fmod_bits(%a: f32, %b: f32) -> i32 "None" {
  %m = spirv.FMod %a, %b : f32
  %r = spirv.Bitcast %m : f32 to i32
  spirv.ReturnValue %r : i32
}

spirv.func @note(%failed: i64, %got: i32, %want: i32) -> i64 "None" {
  %differs = spirv.INotEqual %got, %want : i32
  %zero = spirv.Constant 0 : i64
  %one = spirv.Constant 1 : i64
  %bit = spirv.Select %differs, %one, %zero : i1, i64
  %earlier = spirv.ShiftLeftLogical %failed, %one : i64, i64
  %all = spirv.BitwiseOr %earlier, %bit : i64
  spirv.ReturnValue %all : i64
}

spirv.func @main() -> i64 "None" {
  %failed0 = spirv.Constant 0 : i64
  %a0 = spirv.Constant 17 : i32
  %b0 = spirv.Constant 5 : i32
  %got0 = spirv.FunctionCall @smod(%a0, %b0) : (i32, i32) -> i32
  %want0 = spirv.Constant 2 : i32
  %failed1 = spirv.FunctionCall @note(%failed0, %got0, %want0) : (i64, i32, i32) -> i64
  %a1 = spirv.Constant -17 : i32
  %b1 = spirv.Constant 5 : i32
  %got1 = spirv.FunctionCall @smod(%a1, %b1) : (i32, i32) -> i32
  %want1 = spirv.Constant 3 : i32
  %failed2 = spirv.FunctionCall @note(%failed1, %got1, %want1) : (i64, i32, i32) -> i64
  %a2 = spirv.Constant 17 : i32
  %b2 = spirv.Constant -5 : i32
  %got2 = spirv.FunctionCall @smod(%a2, %b2) : (i32, i32) -> i32
  %want2 = spirv.Constant -3 : i32
  %failed3 = spirv.FunctionCall @note(%failed2, %got2, %want2) : (i64, i32, i32) -> i64
  %a3 = spirv.Constant -17 : i32
  %b3 = spirv.Constant -5 : i32
  %got3 = spirv.FunctionCall @smod(%a3, %b3) : (i32, i32) -> i32
  %want3 = spirv.Constant -2 : i32
  %failed4 = spirv.FunctionCall @note(%failed3, %got3, %want3) : (i64, i32, i32) -> i64
  %a4 = spirv.Constant 15 : i32
  %b4 = spirv.Constant -5 : i32
  %got4 = spirv.FunctionCall @smod(%a4, %b4) : (i32, i32) -> i32
  %want4 = spirv.Constant 0 : i32
  %failed5 = spirv.FunctionCall @note(%failed4, %got4, %want4) : (i64, i32, i32) -> i64
  %a5 = spirv.Constant -15 : i32
  %b5 = spirv.Constant 5 : i32
  %got5 = spirv.FunctionCall @smod(%a5, %b5) : (i32, i32) -> i32
  %want5 = spirv.Constant 0 : i32
  %failed6 = spirv.FunctionCall @note(%failed5, %got5, %want5) : (i64, i32, i32) -> i64
  %a6 = spirv.Constant 5.5 : f32
  %b6 = spirv.Constant 2.0 : f32
  %got6 = spirv.FunctionCall @fmod_bits(%a6, %b6) : (f32, f32) -> i32
  %want6 = spirv.Constant 0x3fc00000 : i32
  %failed7 = spirv.FunctionCall @note(%failed6, %got6, %want6) : (i64, i32, i32) -> i64
  %a7 = spirv.Constant -5.5 : f32
  %b7 = spirv.Constant 2.0 : f32
  %got7 = spirv.FunctionCall @fmod_bits(%a7, %b7) : (f32, f32) -> i32
  %want7 = spirv.Constant 0x3f000000 : i32
  %failed8 = spirv.FunctionCall @note(%failed7, %got7, %want7) : (i64, i32, i32) -> i64
  %a8 = spirv.Constant 5.5 : f32
  %b8 = spirv.Constant -2.0 : f32
  %got8 = spirv.FunctionCall @fmod_bits(%a8, %b8) : (f32, f32) -> i32
  %want8 = spirv.Constant 0xbf000000 : i32
  %failed9 = spirv.FunctionCall @note(%failed8, %got8, %want8) : (i64, i32, i32) -> i64
  %a9 = spirv.Constant -5.5 : f32
  %b9 = spirv.Constant -2.0 : f32
  %got9 = spirv.FunctionCall @fmod_bits(%a9, %b9) : (f32, f32) -> i32
  %want9 = spirv.Constant 0xbfc00000 : i32
  %failed10 = spirv.FunctionCall @note(%failed9, %got9, %want9) : (i64, i32, i32) -> i64
  %a10 = spirv.Constant -4.0 : f32
  %b10 = spirv.Constant 2.0 : f32
  %got10 = spirv.FunctionCall @fmod_bits(%a10, %b10) : (f32, f32) -> i32
  %want10 = spirv.Constant 0x0 : i32
  %failed11 = spirv.FunctionCall @note(%failed10, %got10, %want10) : (i64, i32, i32) -> i64
  %a11 = spirv.Constant 4.0 : f32
  %b11 = spirv.Constant -2.0 : f32
  %got11 = spirv.FunctionCall @fmod_bits(%a11, %b11) : (f32, f32) -> i32
  %want11 = spirv.Constant 0x80000000 : i32
  %failed12 = spirv.FunctionCall @note(%failed11, %got11, %want11) : (i64, i32, i32) -> i64
  spirv.ReturnValue %failed12 : i64
}
