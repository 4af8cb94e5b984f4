// `$op.attributes` has the properties that the op does not declare.
// RUN: opt --rules %S/properties.pdl %s
// CHECK: "acme.new"() <{name = "a"}> {note, strides = [1, 2]}
"acme.old"() <{name = "a", strides = [1, 2]}> {note} : () -> ()
