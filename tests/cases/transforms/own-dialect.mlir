"toy.function"() <{sym_name = "square", sym_visibility = "private"}> ({
^bb0(%x: i32):
  %y = arith.muli %x, %x : i32
  "toy.return"(%y) : (i32) -> ()
}) : () -> ()
"toy.function"() <{sym_name = "main"}> ({
^bb0(%x: i32):
  %v = "toy.variable"() : () -> index
  "toy.set"(%v, %x) : (index, i32) -> ()
  %y = "toy.get"(%v) : (index) -> i32
  "toy.forever"() ({
    %z = "toy.call"(%y) <{function = @square}> : (i32) -> i32
    "test.use"(%z) : (i32) -> ()
  }) : () -> ()
  "toy.return"() : () -> ()
}) : () -> ()
