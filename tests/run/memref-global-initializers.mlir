// Globals that are a splat (7), index-typed (22), rank 0 (33), floats (4), booleans (1) and hexadecimal (0x2a is 42).
// RESULT: 72233040142

memref.global "private" constant @splat : memref<3x4xi16> = dense<7>
memref.global "private" constant @indices : memref<2xindex> = dense<[-1, 22]>
memref.global constant @scalar : memref<i64> = dense<33>
memref.global "private" constant @floats : memref<2x2xf16> = dense<[[1.0, 2.5], [-3.0, 4.0]]>
memref.global "private" constant @flags : memref<3xi1> = dense<[false, false, true]>
memref.global "private" constant @hex : memref<2xi32> = dense<"0x010000002A000000">

func.func @main() -> i64 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %splat = memref.get_global @splat : memref<3x4xi16>
  %indices = memref.get_global @indices : memref<2xindex>
  %scalar = memref.get_global @scalar : memref<i64>
  %floats = memref.get_global @floats : memref<2x2xf16>
  %flags = memref.get_global @flags : memref<3xi1>
  %hex = memref.get_global @hex : memref<2xi32>
  %a = memref.load %splat[%c2, %c3] : memref<3x4xi16>
  %b = memref.load %indices[%c1] : memref<2xindex>
  %c = memref.load %scalar[] : memref<i64>
  %d = memref.load %floats[%c1, %c1] : memref<2x2xf16>
  %e = memref.load %flags[%c2] : memref<3xi1>
  %f = memref.load %hex[%c1] : memref<2xi32>
  %a_i64 = arith.extsi %a : i16 to i64
  %b_i64 = arith.index_cast %b : index to i64
  %digits0 = func.call @append(%a_i64, %b_i64) : (i64, i64) -> i64
  %digits1 = func.call @append(%digits0, %c) : (i64, i64) -> i64
  %d_i64 = arith.fptosi %d : f16 to i64
  %digits2 = func.call @append(%digits1, %d_i64) : (i64, i64) -> i64
  %e_i64 = arith.extui %e : i1 to i64
  %digits3 = func.call @append(%digits2, %e_i64) : (i64, i64) -> i64
  %f_i64 = arith.extsi %f : i32 to i64
  %digits4 = func.call @append(%digits3, %f_i64) : (i64, i64) -> i64
  return %digits4 : i64
}

// Appends two decimal digits.
func.func @append(%digits: i64, %next: i64) -> i64 {
  %c100_i64 = arith.constant 100 : i64
  %shifted = arith.muli %digits, %c100_i64 : i64
  %sum = arith.addi %shifted, %next : i64
  return %sum : i64
}
