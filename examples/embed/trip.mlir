func.func @trip(%kilometres: i64) -> i64 {
  %metres = units.convert %kilometres from "km" to "m" : i64
  %same = units.convert %metres from "m" to "m" : i64
  return %same : i64
}
