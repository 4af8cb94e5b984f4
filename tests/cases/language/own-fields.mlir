func.func private @old()
func.func private @left3()

func.func @f() {
  call @old() {acme.text = "abc"} : () -> ()
  return
}
