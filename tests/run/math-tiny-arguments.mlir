// log1p(x) and expm1(x) are both about x for x = 3e-15, so each times 1e18 rounds to 3000.
// MLIR 22 computes log(1 + x) and exp(x) - 1, which give 3109.
// RESULT: 30003000
func.func @scaled(%x: f64) -> i64 {
  %scale = arith.constant 1.0e18 : f64
  %large = arith.mulf %x, %scale : f64
  %rounded = math.round %large : f64
  %whole = arith.fptosi %rounded : f64 to i64
  return %whole : i64
}
func.func @tiny() -> f64 {
  %x = arith.constant 3.0e-15 : f64
  return %x : f64
}
func.func @main() -> i64 {
  %x = call @tiny() : () -> f64
  %log = math.log1p %x : f64
  %exp = math.expm1 %x : f64
  %a = call @scaled(%log) : (f64) -> i64
  %b = call @scaled(%exp) : (f64) -> i64
  %shift = arith.constant 10000 : i64
  %high = arith.muli %a, %shift : i64
  %both = arith.addi %high, %b : i64
  return %both : i64
}
