func.func @level(%x: i32, %top: i32) -> i32 {
  %once = clip.positive %x : i32
  %twice = clip.positive %once : i32
  %level = clip.clamp %x in [%twice, %top] : i32
  return %level : i32
}
