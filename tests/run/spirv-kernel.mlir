// RESULT: 1420
// Fills a buffer with squares in a loop, then adds the even ones and ten times the odd ones up to 7 * 7:
// (0 + 4 + 16 + 36) + 10 * (1 + 9 + 25 + 49) is 896, and the header adds 524.

!buffer = !spirv.struct<(i32 [0], !spirv.array<8 x i32, stride=4> [4, NonWritable]), Block>

spirv.func @weight(%x: i32) -> i32 "Inline" {
  %one = spirv.Constant 1 : i32
  %low = spirv.BitwiseAnd %x, %one : i32
  %is_odd = spirv.IEqual %low, %one : i32
  %weight = spirv.mlir.selection -> i32 {
    spirv.BranchConditional %is_odd [1, 1], ^odd, ^merge(%one : i32)
  ^odd:
    %ten = spirv.Constant 10 : i32
    spirv.Branch ^merge(%ten : i32)
  ^merge(%chosen: i32):
    spirv.mlir.merge %chosen : i32
  }
  spirv.ReturnValue %weight : i32
}

spirv.func @main() -> i64 "None" {
  %zero = spirv.Constant 0 : i32
  %one = spirv.Constant 1 : i32
  %eight = spirv.Constant 8 : i32
  %start = spirv.Constant 524 : i32
  %buffer = spirv.Variable : !spirv.ptr<!buffer, Function>
  %total = spirv.AccessChain %buffer[%zero] : !spirv.ptr<!buffer, Function>, i32 -> !spirv.ptr<i32, Function>
  spirv.Store "Function" %total, %start : i32
  spirv.mlir.loop {
    spirv.Branch ^header(%zero : i32)
  ^header(%i: i32):
    %goes_on = spirv.SLessThan %i, %eight : i32
    spirv.BranchConditional %goes_on, ^body, ^merge
  ^body:
    %square = spirv.IMul %i, %i : i32
    %at = spirv.AccessChain %buffer[%one, %i] : !spirv.ptr<!buffer, Function>, i32, i32 -> !spirv.ptr<i32, Function>
    spirv.Store "Function" %at, %square ["Volatile|Aligned", 4] : i32
    spirv.Branch ^continue
  ^continue:
    %next = spirv.IAdd %i, %one : i32
    spirv.Branch ^header(%next : i32)
  ^merge:
    spirv.mlir.merge
  }
  spirv.mlir.loop control(Unroll) {
    spirv.Branch ^header(%zero : i32)
  ^header(%i: i32):
    %goes_on = spirv.ULessThan %i, %eight : i32
    spirv.BranchConditional %goes_on, ^body, ^merge
  ^body:
    %at = spirv.AccessChain %buffer[%one, %i] : !spirv.ptr<!buffer, Function>, i32, i32 -> !spirv.ptr<i32, Function>
    %square = spirv.Load "Function" %at : i32
    %weight = spirv.FunctionCall @weight(%square) : (i32) -> i32
    %term = spirv.IMul %square, %weight : i32
    %before = spirv.Load "Function" %total : i32
    %after = spirv.IAdd %before, %term : i32
    spirv.Store "Function" %total, %after : i32
    spirv.Branch ^continue
  ^continue:
    %next = spirv.IAdd %i, %one : i32
    spirv.Branch ^header(%next : i32)
  ^merge:
    spirv.mlir.merge
  }
  %sum = spirv.Load "Function" %total : i32
  %wide = spirv.SConvert %sum : i32 to i64
  spirv.ReturnValue %wide : i64
}
