// CHECK: spv.GlobalVariable @data bind(0, 1) : !spv.ptr<
!block = type !spv.ptr<!spv.struct<(i32 [0], !spv.array<4 x f32, stride=4> [16])>, StorageBuffer>
module attributes {spv.target_env = #spv.target_env<#spv.vce<v1.0, [Shader], []>, AMD:DiscreteGPU, {max_compute_workgroup_size = dense<[128, 128, 64]> : vector<3xi32>}>} {
  spv.module Logical GLSL450 {
    spv.GlobalVariable @data bind(0, 1) : !block
    spv.func @main(%i: i32) "None" attributes {spv.entry_point_abi = {local_size = dense<[32, 1, 1]> : vector<3xi32>}} {
      %data = spv.mlir.addressof @data : !block
      %one = spv.Constant 1 : i32
      %p = spv.AccessChain %data[%one, %i] : !block, i32, i32
      %q = spv.PtrAccessChain %data[%i, %one] : !block, i32, i32
      %x = "spv.Load"(%p) {alignment = 4 : i32, memory_access = 3 : i32} : (!spv.ptr<f32, StorageBuffer>) -> f32
      %y = spv.GLSL.Exp %x : f32
      %v = spv.CompositeConstruct %x, %y : vector<2xf32>
      %w = spv.VectorShuffle [3 : i32, 0 : i32] %v : vector<2xf32>, %v : vector<2xf32> -> vector<2xf32>
      %s = spv.GroupNonUniformFAdd "Subgroup" "ClusteredReduce" %x cluster_size(%one) : f32
      spv.ControlBarrier Workgroup, Device, "Acquire|UniformMemory"
      spv.Return
    }
  }
}
