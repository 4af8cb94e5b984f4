// The least integer is a number like any other, not an absent attribute.
// RUN: opt --rules %S/least-integer.pdl %s
// CHECK: <{n = -9223372036854775808 : i64, next = -9223372036854775807 : i64, text = "-9223372036854775808"}>
"t.a"() <{n = -9223372036854775808 : i64}> : () -> ()
// CHECK-NEXT: <{text = "absent"}>
"t.a"() : () -> ()
// CHECK-NEXT: "t.d"() <{a = -9223372036854775808 : i128}>
"t.c"() <{a = -9223372036854775808 : i64}> : () -> ()
