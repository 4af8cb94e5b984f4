// The dot product of a matrix's diagonal and its last column: 1 * 3 + 5 * 6 + 9 * 9 = 114.

memref.global "private" constant @matrix : memref<3x3xi32> = dense<[[1, 2, 3], [4, 5, 6], [7, 8, 9]]>

!line = memref<?xi32, strided<[?], offset: ?>>

func.func @dot(%a: !line, %b: !line) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %count = memref.dim %a, %c0 : !line
  %total = scf.for %i = %c0 to %count step %c1 iter_args(%sum = %zero) -> i32 {
    %x = memref.load %a[%i] : !line
    %y = memref.load %b[%i] : !line
    %product = arith.muli %x, %y : i32
    %next = arith.addi %sum, %product : i32
    scf.yield %next : i32
  }
  return %total : i32
}

func.func @main() -> i32 {
  %matrix = memref.get_global @matrix : memref<3x3xi32>
  %diagonal = memref.reinterpret_cast %matrix to offset: [0], sizes: [3], strides: [4]
      : memref<3x3xi32> to memref<3xi32, strided<[4]>>
  %column = memref.subview %matrix[0, 2] [3, 1] [1, 1] : memref<3x3xi32> to memref<3xi32, strided<[3], offset: 2>>
  %a = memref.cast %diagonal : memref<3xi32, strided<[4]>> to !line
  %b = memref.cast %column : memref<3xi32, strided<[3], offset: 2>> to !line
  %result = call @dot(%a, %b) : (!line, !line) -> i32
  return %result : i32
}
