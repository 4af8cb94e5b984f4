// In a type's list the least integer would become `?`, so the rule does not apply.
// RUN: opt --rules %S/least-in-a-list.pdl %s
// CHECK: !t.many<-5>
// CHECK-NEXT: "t.number"() <{n = -9223372036854775808 : i64}>
"t.number"() <{n = -5 : i64}> : () -> ()
"t.number"() <{n = -9223372036854775808 : i64}> : () -> ()
