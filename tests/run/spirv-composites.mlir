// RESULT: 0
// Lanes inside structs, shuffles of unequal vectors, a constant table, and a vector in a packed struct.
// A check that fails sets a bit of the result; the last check has the lowest.

!packed = !spirv.struct<(i8, vector<4xi32>)>
!table = !spirv.array<2 x !spirv.array<3 x i32>>

spirv.func @lane_in_struct(%a: i32) -> i32 "None" {
  %u = spirv.Undef : !packed
  %v = spirv.Constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %s = spirv.CompositeInsert %v, %u[1 : i32] : vector<4xi32> into !packed
  %t = spirv.CompositeInsert %a, %s[1 : i32, 2 : i32] : i32 into !packed
  %x = spirv.CompositeExtract %t[1 : i32, 2 : i32] : !packed
  %y = spirv.CompositeExtract %t[1 : i32, 3 : i32] : !packed
  %r = spirv.IAdd %x, %y : i32
  spirv.ReturnValue %r : i32
}

spirv.func @shuffled(%a: i32) -> i32 "None" {
  %two = spirv.Constant dense<[10, 20]> : vector<2xi32>
  %three = spirv.CompositeConstruct %two, %a : (vector<2xi32>, i32) -> vector<3xi32>
  %v = spirv.VectorShuffle [4 : i32, 0xffffffff : i32, 1 : i32] %two, %three : vector<2xi32>, vector<3xi32> -> vector<3xi32>
  %x = spirv.CompositeExtract %v[0 : i32] : vector<3xi32>
  %y = spirv.CompositeExtract %v[2 : i32] : vector<3xi32>
  %r = spirv.ISub %x, %y : i32
  spirv.ReturnValue %r : i32
}

spirv.func @table(%a: i32, %b: i32) -> i32 "None" {
  %t = spirv.Constant dense<[1, 2, 3, 4, 5, 6]> : tensor<6xi32> : !table
  %p = spirv.Variable init(%t) : !spirv.ptr<!table, Function>
  %at = spirv.AccessChain %p[%a, %b] : !spirv.ptr<!table, Function>, i32, i32 -> !spirv.ptr<i32, Function>
  %r = spirv.Load "Function" %at : i32
  spirv.ReturnValue %r : i32
}

spirv.func @packed(%a: i32) -> i32 "None" {
  %p = spirv.Variable : !spirv.ptr<!packed, Function>
  %one = spirv.Constant 1 : i32
  %at = spirv.AccessChain %p[%one] : !spirv.ptr<!packed, Function>, i32 -> !spirv.ptr<vector<4xi32>, Function>
  %v = spirv.Constant dense<[1, 2, 3, 4]> : vector<4xi32>
  spirv.Store "Function" %at, %v ["Volatile"] : vector<4xi32>
  %w = spirv.Load "Function" %at ["Volatile"] : vector<4xi32>
  %r = spirv.VectorExtractDynamic %w[%a] : vector<4xi32>, i32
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
  %a0 = spirv.Constant 50 : i32
  %got0 = spirv.FunctionCall @lane_in_struct(%a0) : (i32) -> i32
  %want0 = spirv.Constant 54 : i32
  %failed1 = spirv.FunctionCall @note(%failed0, %got0, %want0) : (i64, i32, i32) -> i64
  %a1 = spirv.Constant 7 : i32
  %got1 = spirv.FunctionCall @shuffled(%a1) : (i32) -> i32
  %want1 = spirv.Constant -13 : i32
  %failed2 = spirv.FunctionCall @note(%failed1, %got1, %want1) : (i64, i32, i32) -> i64
  %a2 = spirv.Constant 1 : i32
  %b2 = spirv.Constant 0 : i32
  %got2 = spirv.FunctionCall @table(%a2, %b2) : (i32, i32) -> i32
  %want2 = spirv.Constant 4 : i32
  %failed3 = spirv.FunctionCall @note(%failed2, %got2, %want2) : (i64, i32, i32) -> i64
  %a3 = spirv.Constant 0 : i32
  %b3 = spirv.Constant 2 : i32
  %got3 = spirv.FunctionCall @table(%a3, %b3) : (i32, i32) -> i32
  %want3 = spirv.Constant 3 : i32
  %failed4 = spirv.FunctionCall @note(%failed3, %got3, %want3) : (i64, i32, i32) -> i64
  %a4 = spirv.Constant 2 : i32
  %got4 = spirv.FunctionCall @packed(%a4) : (i32) -> i32
  %want4 = spirv.Constant 3 : i32
  %failed5 = spirv.FunctionCall @note(%failed4, %got4, %want4) : (i64, i32, i32) -> i64
  spirv.ReturnValue %failed5 : i64
}
