// RESULT: 0
// Fields in the middle, empty ones and whole ones. Bits of an inserted value past the count are ignored.
// A check that fails sets a bit of the result; the last check has the lowest.

spirv.func @insert(%a: i32, %b: i32, %c: i8, %d: i8) -> i32 "None" {
  %r = spirv.BitFieldInsert %a, %b, %c, %d : i32, i8, i8
  spirv.ReturnValue %r : i32
}

spirv.func @signed(%a: i32, %b: i32, %c: i32) -> i32 "None" {
  %r = spirv.BitFieldSExtract %a, %b, %c : i32, i32, i32
  spirv.ReturnValue %r : i32
}

spirv.func @unsigned(%a: i32, %b: ui16, %c: i64) -> i32 "None" {
  %r = spirv.BitFieldUExtract %a, %b, %c : i32, ui16, i64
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
  %a0 = spirv.Constant 0x12345678 : i32
  %b0 = spirv.Constant 0xfffa : i32
  %c0 = spirv.Constant 8 : i8
  %d0 = spirv.Constant 4 : i8
  %got0 = spirv.FunctionCall @insert(%a0, %b0, %c0, %d0) : (i32, i32, i8, i8) -> i32
  %want0 = spirv.Constant 0x12345a78 : i32
  %failed1 = spirv.FunctionCall @note(%failed0, %got0, %want0) : (i64, i32, i32) -> i64
  %a1 = spirv.Constant 0x12345678 : i32
  %b1 = spirv.Constant 7 : i32
  %c1 = spirv.Constant 0 : i8
  %d1 = spirv.Constant 32 : i8
  %got1 = spirv.FunctionCall @insert(%a1, %b1, %c1, %d1) : (i32, i32, i8, i8) -> i32
  %want1 = spirv.Constant 7 : i32
  %failed2 = spirv.FunctionCall @note(%failed1, %got1, %want1) : (i64, i32, i32) -> i64
  %a2 = spirv.Constant 0x12345678 : i32
  %b2 = spirv.Constant 7 : i32
  %c2 = spirv.Constant 32 : i8
  %d2 = spirv.Constant 0 : i8
  %got2 = spirv.FunctionCall @insert(%a2, %b2, %c2, %d2) : (i32, i32, i8, i8) -> i32
  %want2 = spirv.Constant 0x12345678 : i32
  %failed3 = spirv.FunctionCall @note(%failed2, %got2, %want2) : (i64, i32, i32) -> i64
  %a3 = spirv.Constant 0x0e80 : i32
  %b3 = spirv.Constant 8 : i32
  %c3 = spirv.Constant 4 : i32
  %got3 = spirv.FunctionCall @signed(%a3, %b3, %c3) : (i32, i32, i32) -> i32
  %want3 = spirv.Constant -2 : i32
  %failed4 = spirv.FunctionCall @note(%failed3, %got3, %want3) : (i64, i32, i32) -> i64
  %a4 = spirv.Constant 0x0680 : i32
  %b4 = spirv.Constant 8 : i32
  %c4 = spirv.Constant 4 : i32
  %got4 = spirv.FunctionCall @signed(%a4, %b4, %c4) : (i32, i32, i32) -> i32
  %want4 = spirv.Constant 6 : i32
  %failed5 = spirv.FunctionCall @note(%failed4, %got4, %want4) : (i64, i32, i32) -> i64
  %a5 = spirv.Constant -5 : i32
  %b5 = spirv.Constant 0 : i32
  %c5 = spirv.Constant 32 : i32
  %got5 = spirv.FunctionCall @signed(%a5, %b5, %c5) : (i32, i32, i32) -> i32
  %want5 = spirv.Constant -5 : i32
  %failed6 = spirv.FunctionCall @note(%failed5, %got5, %want5) : (i64, i32, i32) -> i64
  %a6 = spirv.Constant -5 : i32
  %b6 = spirv.Constant 3 : i32
  %c6 = spirv.Constant 0 : i32
  %got6 = spirv.FunctionCall @signed(%a6, %b6, %c6) : (i32, i32, i32) -> i32
  %want6 = spirv.Constant 0 : i32
  %failed7 = spirv.FunctionCall @note(%failed6, %got6, %want6) : (i64, i32, i32) -> i64
  %a7 = spirv.Constant 0xfe80 : i32
  %b7 = spirv.Constant 8 : ui16
  %c7 = spirv.Constant 4 : i64
  %got7 = spirv.FunctionCall @unsigned(%a7, %b7, %c7) : (i32, ui16, i64) -> i32
  %want7 = spirv.Constant 14 : i32
  %failed8 = spirv.FunctionCall @note(%failed7, %got7, %want7) : (i64, i32, i32) -> i64
  %a8 = spirv.Constant -5 : i32
  %b8 = spirv.Constant 0 : ui16
  %c8 = spirv.Constant 32 : i64
  %got8 = spirv.FunctionCall @unsigned(%a8, %b8, %c8) : (i32, ui16, i64) -> i32
  %want8 = spirv.Constant -5 : i32
  %failed9 = spirv.FunctionCall @note(%failed8, %got8, %want8) : (i64, i32, i32) -> i64
  %a9 = spirv.Constant -5 : i32
  %b9 = spirv.Constant 32 : ui16
  %c9 = spirv.Constant 0 : i64
  %got9 = spirv.FunctionCall @unsigned(%a9, %b9, %c9) : (i32, ui16, i64) -> i32
  %want9 = spirv.Constant 0 : i32
  %failed10 = spirv.FunctionCall @note(%failed9, %got9, %want9) : (i64, i32, i32) -> i64
  spirv.ReturnValue %failed10 : i64
}
