memref.global "private" constant @matrix : memref<2x3xf32> = dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.5]]>

func.func @main() {
  %matrix = memref.get_global @matrix : memref<2x3xf32>
  demo.print %matrix : memref<2x3xf32>
  return
}
