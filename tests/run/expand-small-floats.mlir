// One bit for each number that comes back from a small type as it should: a tie goes to the even value, the sign stays,
// what is too large for `f4E2M1FN` becomes 6, and `f8E8M0FNU` keeps only the exponent.
// PASSES: --arith-expand=include-bf16 --arith-expand=include-f8e8m0 --arith-expand=include-f4e2m1 --convert-to-llvm
// RESULT: 511

func.func @main() -> i64 {
  %bits0 = arith.constant 0 : i64
  %x0 = arith.constant 1.25 : f32
  %small0 = arith.truncf %x0 : f32 to f4E2M1FN
  %got0 = arith.extf %small0 : f4E2M1FN to f32
  %want0 = arith.constant 1.0 : f32
  %bits1 = call @append(%bits0, %got0, %want0) : (i64, f32, f32) -> i64
  %x1 = arith.constant 1.75 : f32
  %small1 = arith.truncf %x1 : f32 to f4E2M1FN
  %got1 = arith.extf %small1 : f4E2M1FN to f32
  %want1 = arith.constant 2.0 : f32
  %bits2 = call @append(%bits1, %got1, %want1) : (i64, f32, f32) -> i64
  %x2 = arith.constant 2.5 : f32
  %small2 = arith.truncf %x2 : f32 to f4E2M1FN
  %got2 = arith.extf %small2 : f4E2M1FN to f32
  %want2 = arith.constant 2.0 : f32
  %bits3 = call @append(%bits2, %got2, %want2) : (i64, f32, f32) -> i64
  %x3 = arith.constant -0.75 : f32
  %small3 = arith.truncf %x3 : f32 to f4E2M1FN
  %got3 = arith.extf %small3 : f4E2M1FN to f32
  %want3 = arith.constant -1.0 : f32
  %bits4 = call @append(%bits3, %got3, %want3) : (i64, f32, f32) -> i64
  %x4 = arith.constant -5.0 : f32
  %small4 = arith.truncf %x4 : f32 to f4E2M1FN
  %got4 = arith.extf %small4 : f4E2M1FN to f32
  %want4 = arith.constant -4.0 : f32
  %bits5 = call @append(%bits4, %got4, %want4) : (i64, f32, f32) -> i64
  %x5 = arith.constant 100.0 : f32
  %small5 = arith.truncf %x5 : f32 to f4E2M1FN
  %got5 = arith.extf %small5 : f4E2M1FN to f32
  %want5 = arith.constant 6.0 : f32
  %bits6 = call @append(%bits5, %got5, %want5) : (i64, f32, f32) -> i64
  %x6 = arith.constant 6.0 : f32
  %small6 = arith.truncf %x6 : f32 to f8E8M0FNU
  %got6 = arith.extf %small6 : f8E8M0FNU to f32
  %want6 = arith.constant 4.0 : f32
  %bits7 = call @append(%bits6, %got6, %want6) : (i64, f32, f32) -> i64
  %x7 = arith.constant 1.00390625 : f32
  %small7 = arith.truncf %x7 : f32 to bf16
  %got7 = arith.extf %small7 : bf16 to f32
  %want7 = arith.constant 1.0 : f32
  %bits8 = call @append(%bits7, %got7, %want7) : (i64, f32, f32) -> i64
  %x8 = arith.constant 1.01171875 : f32
  %small8 = arith.truncf %x8 : f32 to bf16
  %got8 = arith.extf %small8 : bf16 to f32
  %want8 = arith.constant 1.015625 : f32
  %bits9 = call @append(%bits8, %got8, %want8) : (i64, f32, f32) -> i64
  return %bits9 : i64
}

func.func @append(%bits: i64, %got: f32, %want: f32) -> i64 {
  %is_equal = arith.cmpf oeq, %got, %want : f32
  %bit = arith.extui %is_equal : i1 to i64
  %shifted = arith.addi %bits, %bits : i64
  %result = arith.ori %shifted, %bit : i64
  return %result : i64
}
