module attributes {gpu.container_module} {
  "gpu.module"() ({
    gpu.func @kernel(%a: i32) kernel {
      %x = "gpu.thread_id"() {dimension = "x"} : () -> index
      %y = "gpu.block_id"() {dimension = #gpu<"dim y">} : () -> index
      gpu.printf "%d\n" %a : i32
      gpu.return
    }
    "gpu.module_end"() : () -> ()
  }) {sym_name = "device"} : () -> ()
  func @host(%n: index, %a: i32, %m: memref<4xf32>) {
    "gpu.launch_func"(%n, %n, %n, %n, %n, %n, %a) {kernel = @device::@kernel, operand_segment_sizes = dense<[0, 1, 1, 1, 1, 1, 1, 1]> : vector<8xi32>} : (index, index, index, index, index, index, i32) -> ()
    %u = gpu.launch_func async @device::@kernel blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%a : i32)
    %t = memref.tensor_load %m : memref<4xf32>
    return
  }
}
