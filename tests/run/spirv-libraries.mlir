// GLSL's signs, blends, bit positions and geometry, and conversions with a rounding mode. Each check adds 1.
// RESULT: 18

spirv.func @main() -> i64 "None" {
  %s0 = spirv.Constant 0 : i64
  %n = spirv.Constant -7 : i32
  %z = spirv.Constant 0 : i32
  %b = spirv.Constant 40 : i32
  %x = spirv.Constant -2.75 : f32
  %lo = spirv.Constant 10.0 : f32
  %hi = spirv.Constant 20.0 : f32
  %q = spirv.Constant 0.25 : f32
  %big = spirv.Constant 16777217.0 : f64
  %u = spirv.Constant dense<[3.0, 4.0, 0.0]> : vector<3xf32>
  %v = spirv.Constant dense<[0.0, 1.0, 0.0]> : vector<3xf32>

  %r0 = spirv.GL.SSign %n : i32
  %e0 = spirv.Constant -1 : i32
  %s1 = spirv.FunctionCall @count_i32(%s0, %r0, %e0) : (i64, i32, i32) -> i64

  %r1 = spirv.GL.SSign %z : i32
  %e1 = spirv.Constant 0 : i32
  %s2 = spirv.FunctionCall @count_i32(%s1, %r1, %e1) : (i64, i32, i32) -> i64

  %r2 = spirv.GL.FSign %x : f32
  %e2 = spirv.Constant -1.0 : f32
  %s3 = spirv.FunctionCall @count_f32(%s2, %r2, %e2) : (i64, f32, f32) -> i64

  %r3 = spirv.GL.Fract %x : f32
  %e3 = spirv.Constant 0.25 : f32
  %s4 = spirv.FunctionCall @count_f32(%s3, %r3, %e3) : (i64, f32, f32) -> i64

  %r4 = spirv.GL.FMix %lo : f32, %hi : f32, %q : f32 -> f32
  %e4 = spirv.Constant 12.5 : f32
  %s5 = spirv.FunctionCall @count_f32(%s4, %r4, %e4) : (i64, f32, f32) -> i64

  %r5 = spirv.CL.mix %lo, %hi, %q : f32
  %e5 = spirv.Constant 12.5 : f32
  %s6 = spirv.FunctionCall @count_f32(%s5, %r5, %e5) : (i64, f32, f32) -> i64

  %r6 = spirv.GL.FindILsb %b : i32
  %e6 = spirv.Constant 3 : i32
  %s7 = spirv.FunctionCall @count_i32(%s6, %r6, %e6) : (i64, i32, i32) -> i64

  %r7 = spirv.GL.FindILsb %z : i32
  %e7 = spirv.Constant -1 : i32
  %s8 = spirv.FunctionCall @count_i32(%s7, %r7, %e7) : (i64, i32, i32) -> i64

  %r8 = spirv.GL.FindUMsb %b : i32
  %e8 = spirv.Constant 5 : i32
  %s9 = spirv.FunctionCall @count_i32(%s8, %r8, %e8) : (i64, i32, i32) -> i64

  %r9 = spirv.GL.FindUMsb %z : i32
  %e9 = spirv.Constant -1 : i32
  %s10 = spirv.FunctionCall @count_i32(%s9, %r9, %e9) : (i64, i32, i32) -> i64

  %r10 = spirv.GL.FindSMsb %n : i32
  %e10 = spirv.Constant 2 : i32
  %s11 = spirv.FunctionCall @count_i32(%s10, %r10, %e10) : (i64, i32, i32) -> i64

  %r11 = spirv.GL.Length %u : vector<3xf32> -> f32
  %e11 = spirv.Constant 5.0 : f32
  %s12 = spirv.FunctionCall @count_f32(%s11, %r11, %e11) : (i64, f32, f32) -> i64

  %r12 = spirv.GL.Distance %lo, %hi : f32, f32 -> f32
  %e12 = spirv.Constant 10.0 : f32
  %s13 = spirv.FunctionCall @count_f32(%s12, %r12, %e12) : (i64, f32, f32) -> i64

  %w13 = spirv.GL.Normalize %u : vector<3xf32>
  %r13 = spirv.CompositeExtract %w13[1 : i32] : vector<3xf32>
  %e13 = spirv.Constant 0.8 : f32
  %s14 = spirv.FunctionCall @count_f32(%s13, %r13, %e13) : (i64, f32, f32) -> i64

  %w14 = spirv.GL.Reflect %u, %v : vector<3xf32>
  %r14 = spirv.CompositeExtract %w14[1 : i32] : vector<3xf32>
  %e14 = spirv.Constant -4.0 : f32
  %s15 = spirv.FunctionCall @count_f32(%s14, %r14, %e14) : (i64, f32, f32) -> i64

  %w15 = spirv.GL.Cross %u, %v : vector<3xf32>
  %r15 = spirv.CompositeExtract %w15[2 : i32] : vector<3xf32>
  %e15 = spirv.Constant 3.0 : f32
  %s16 = spirv.FunctionCall @count_f32(%s15, %r15, %e15) : (i64, f32, f32) -> i64

  %r16 = spirv.ConvertFToS %x {fp_rounding_mode = #spirv.fp_rounding_mode<RTN>} : f32 to i32
  %e16 = spirv.Constant -3 : i32
  %s17 = spirv.FunctionCall @count_i32(%s16, %r16, %e16) : (i64, i32, i32) -> i64

  %r17 = spirv.FConvert %big {fp_rounding_mode = #spirv.fp_rounding_mode<RTP>} : f64 to f32
  %e17 = spirv.Constant 16777218.0 : f32
  %s18 = spirv.FunctionCall @count_f32(%s17, %r17, %e17) : (i64, f32, f32) -> i64
  spirv.ReturnValue %s18 : i64
}

spirv.func @count_i32(%count: i64, %found: i32, %expected: i32) -> i64 "None" {
  %one = spirv.Constant 1 : i64
  %more = spirv.IAdd %count, %one : i64
  %same = spirv.IEqual %found, %expected : i32
  %result = spirv.Select %same, %more, %count : i1, i64
  spirv.ReturnValue %result : i64
}

spirv.func @count_f32(%count: i64, %found: f32, %expected: f32) -> i64 "None" {
  %one = spirv.Constant 1 : i64
  %more = spirv.IAdd %count, %one : i64
  %same = spirv.FOrdEqual %found, %expected : f32
  %result = spirv.Select %same, %more, %count : i1, i64
  spirv.ReturnValue %result : i64
}
