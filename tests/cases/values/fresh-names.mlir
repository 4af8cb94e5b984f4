// A fresh name is that name wherever a rule puts it.
// RUN: opt --rules %S/fresh-names.pdl %s
// CHECK: sym_name = "g1"
// CHECK: <{text = "g1.end", to = [@g1]}> {g1 = @g1} : () -> !u.of<@g1>
func.func @g0() {
  "t.a"() : () -> ()
  return
}
