// Kernels with their buffers, and launches.

module attributes {gpu.container_module} {
  gpu.module @device [#nvvm.target] attributes {note} {
    gpu.func @kernel(%arg0: index, %arg1: f32) workgroup(%arg2: memref<4xf32, #gpu.address_space<workgroup>> {llvm.align = 16 : i64}) private(%arg3: memref<f32, #gpu.address_space<private>>) kernel attributes {known_block_size = array<i32: 4, 1, 1>, note} {
      %0 = gpu.thread_id x upper_bound 4
      %1 = nvvm.read.ptx.sreg.ntid.y range <i32, 1, 2> : i32
      gpu.barrier
      gpu.printf "start\0A"
      gpu.printf "%ld %f\0A", %0, %arg1 : index, f32
      gpu.return
    }
    gpu.func @helper() -> index {
      %0 = gpu.lane_id
      gpu.return %0 : index
    }
  }
  func.func @host(%arg0: index, %arg1: f32, %arg2: i32) {
    gpu.launch_func @device::@kernel blocks in (%arg0, %arg0, %arg0) threads in (%arg0, %arg0, %arg0) args(%arg0 : index, %arg1 : f32)
    gpu.launch_func @device::@kernel blocks in (%arg2, %arg2, %arg2) threads in (%arg2, %arg2, %arg2) : i32 dynamic_shared_memory_size %arg2 args(%arg0 : index, %arg1 : f32)
    return
  }
}
