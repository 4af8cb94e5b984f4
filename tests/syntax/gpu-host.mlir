module attributes {gpu.container_module} {
  func.func @g(%arg0: index, %arg1: i32, %arg2: i64, %arg3: f32, %arg4: memref<4xf32>) {
    %0 = gpu.wait async
    %1 = gpu.launch async [%0] clusters(%arg17, %arg18, %arg19) in (%arg20 = %arg0, %arg21 = %arg0, %arg22 = %arg0) blocks(%arg5, %arg6, %arg7) in (%arg11 = %arg0, %arg12 = %arg0, %arg13 = %arg0) threads(%arg8, %arg9, %arg10) in (%arg14 = %arg0, %arg15 = %arg0, %arg16 = %arg0) dynamic_shared_memory_size %arg1 module(@m) function(@k) workgroup(%arg23: memref<4xf32, #gpu.address_space<workgroup>>) private(%arg24: memref<1xf32, 5>) {
      %34 = arith.addi %arg17, %arg20 : index
      %35 = arith.addi %arg5, %arg11 : index
      %36 = arith.addi %arg8, %arg14 : index
      %37 = gpu.all_reduce add %arg3 uniform {} : (f32) -> f32
      %38 = gpu.all_reduce %arg3 {
      ^bb0(%arg25: f32, %arg26: f32):
        gpu.yield %arg25 : f32
      } : (f32) -> f32
      %39 = gpu.subgroup_reduce add %arg3 cluster(size = 4, stride = 2) : (f32) -> f32
      %40 = gpu.subgroup_reduce add %arg3 : (f32) -> f32
      gpu.terminator
    } {test.note}
    gpu.launch blocks(%arg5, %arg6, %arg7) in (%arg11 = %arg0, %arg12 = %arg0, %arg13 = %arg0) threads(%arg8, %arg9, %arg10) in (%arg14 = %arg0, %arg15 = %arg0, %arg16 = %arg0) {
      gpu.terminator
    }
    %2 = gpu.launch_func async [%0] @m::@k clusters in (%arg2, %arg2, %arg2) blocks in (%arg2, %arg2, %arg2) threads in (%arg2, %arg2, %arg2) : i64 dynamic_shared_memory_size %arg1 args(%arg3 : f32)
    gpu.launch_func <%arg2 : i64> @m::@k blocks in (%arg0, %arg0, %arg0) threads in (%arg0, %arg0, %arg0) args(%arg3 : f32)
    %3 = gpu.warp_execute_on_lane_0(%arg0)[32] args(%arg3 : f32) -> (f32) {
    ^bb0(%arg5: f32):
      gpu.yield %arg5 : f32
    } {test.note}
    gpu.warp_execute_on_lane_0(%arg0)[32] {
    }
    %4:2 = gpu.alloc async [%0] host_shared (%arg0) : memref<?xf32>
    %5 = gpu.alloc () : memref<2xf32>
    %6:2 = gpu.create_dn_tensor async [%0] %arg4, %arg0 : index into memref<4xf32>
    %7:2 = gpu.create_csr async [%0] %arg0, %arg0, %arg0, %arg4, %arg4, %arg4 : memref<4xf32>, memref<4xf32>, memref<4xf32>
    %8:2 = gpu.spmv_buffer_size async [%0] %7#0{TRANSPOSE}, %6#0, %6#0 into f32
    %9 = gpu.spmv async [%0] %7#0, %6#0, %6#0, %arg4 : memref<4xf32> into f32
    %10:2 = gpu.spgemm_create_descr async [%0]
    %11:2 = gpu.spgemm_work_estimation_or_compute async [%0] {WORK_ESTIMATION} %7#0, %7#0, %7#0, %10#0, %arg0, %arg4 : f32 into memref<4xf32>
    %12:2 = gpu.create_2to4_spmat async [%0] {PRUNE_AND_CHECK} %arg0, %arg0, %arg4 : memref<4xf32>
    %13 = gpu.subgroup_mma_constant_matrix %arg3 : !gpu.mma_matrix<16x16xf32, "COp">
    %14 = gpu.subgroup_mma_elementwise addf %13, %13 : (!gpu.mma_matrix<16x16xf32, "COp">, !gpu.mma_matrix<16x16xf32, "COp">) -> !gpu.mma_matrix<16x16xf32, "COp">
    %15 = gpu.subgroup_broadcast %arg3, specific_lane %arg1 : f32
    %16:2 = gpu.rotate %arg3, 1, 32 : f32
    %17:2 = gpu.shuffle xor %arg3, %arg1, %arg1 : f32
    %18 = gpu.dealloc async [%0] %4#0 : memref<?xf32>
    gpu.memcpy %arg4, %4#0 : memref<4xf32>, memref<?xf32>
    %19 = gpu.memset async %arg4, %arg3 : memref<4xf32>, f32
    gpu.wait [%18, %19]
    gpu.set_default_device %arg1
    %20 = memref.cast %arg4 : memref<4xf32> to memref<*xf32>
    gpu.host_register %20 : memref<*xf32>
    gpu.host_unregister %20 : memref<*xf32>
    %21 = gpu.create_coo %arg0, %arg0, %arg0, %arg4, %arg4, %arg4 : memref<4xf32>, memref<4xf32>, memref<4xf32>
    %22 = gpu.create_csc %arg0, %arg0, %arg0, %arg4, %arg4, %arg4 : memref<4xf32>, memref<4xf32>, memref<4xf32>
    %23 = gpu.create_bsr %arg0, %arg0, %arg0, %arg0, %arg0, %arg4, %arg4, %arg4 : memref<4xf32>, memref<4xf32>, memref<4xf32>
    %24 = gpu.create_coo_aos %arg0, %arg0, %arg0, %arg4, %arg4 : memref<4xf32>, memref<4xf32>
    gpu.set_csr_pointers %7#0, %arg4, %arg4, %arg4 : memref<4xf32>, memref<4xf32>, memref<4xf32>
    %25:3 = gpu.spmat_get_size %7#0
    %26:3 = gpu.spmm_buffer_size async [%0] %7#0, %6#0{CONJUGATE_TRANSPOSE}, %6#0 : index, index into f32
    %27 = gpu.spmm_buffer_size %7#0, %6#0, %6#0 : index into f32
    gpu.spmm %7#0, %6#0, %6#0, %arg4, %arg4 : memref<4xf32>, memref<4xf32> into f32
    %28 = gpu.sddmm_buffer_size %6#0, %6#0, %7#0 into f32
    gpu.sddmm %6#0, %6#0, %7#0, %arg4 : memref<4xf32> into f32
    gpu.spgemm_copy %7#0, %7#0, %7#0, %10#0 : f32
    gpu.spgemm_destroy_descr %10#0
    gpu.destroy_sp_mat %7#0
    gpu.destroy_dn_tensor %6#0
    %29 = gpu.subgroup_mma_load_matrix %arg4[%arg0] {leadDimension = 16 : index} : memref<4xf32> -> !gpu.mma_matrix<16x8xf32, "AOp">
    %30 = gpu.subgroup_mma_load_matrix %arg4[%arg0] {leadDimension = 16 : index, transpose} : memref<4xf32> -> !gpu.mma_matrix<8x16xf32, "BOp">
    %31 = gpu.subgroup_mma_compute %29, %30, %13 : !gpu.mma_matrix<16x8xf32, "AOp">, !gpu.mma_matrix<8x16xf32, "BOp"> -> !gpu.mma_matrix<16x16xf32, "COp">
    %32 = gpu.subgroup_mma_extract_thread_local %31[%arg0] : !gpu.mma_matrix<16x16xf32, "COp"> -> f32
    %33 = gpu.subgroup_mma_insert_thread_local %32, %31[%arg0] : f32, !gpu.mma_matrix<16x16xf32, "COp"> -> !gpu.mma_matrix<16x16xf32, "COp">
    gpu.subgroup_mma_store_matrix %33, %arg4[%arg0] {leadDimension = 16 : index} : !gpu.mma_matrix<16x16xf32, "COp">, memref<4xf32>
    return
  }
  gpu.module @m {
    gpu.func @k(%arg0: f32) kernel {
      %0 = gpu.cluster_id x
      %1 = gpu.cluster_dim y upper_bound 4
      %2 = gpu.cluster_block_id z
      %3 = gpu.cluster_dim_blocks x
      %4 = gpu.subgroup_id : index
      %5 = gpu.subgroup_size upper_bound 64 : index
      %6 = gpu.num_subgroups : index
      %7 = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
      gpu.return
    }
  }
  gpu.binary @b [#gpu.object<#nvvm.target, "">]
  gpu.binary @b2 <#gpu.select_object<1>> {test.note} [#gpu.object<#nvvm.target, "">, #gpu.object<#nvvm.target, bin = "">]
}
