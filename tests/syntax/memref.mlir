// Allocating, reading and writing buffers.

module {
  memref.global @external : memref<2xf32>
  memref.global "private" @blank : memref<i8> = uninitialized {alignment = 16 : i64}
  memref.global "public" constant @table : memref<2x2xi32, 3> = dense<[[1, 2], [3, 4]]>
  func.func @allocation(%arg0: index) {
    %0 = memref.alloc(%arg0) {alignment = 64 : i64} : memref<4x?xf32>
    %1 = memref.alloc()[%arg0] : memref<4xf32, strided<[1], offset: ?>>
    %2 = memref.alloca() : memref<f32>
    %3 = memref.alloca() : memref<4xf32>
    %4 = memref.alloc() : memref<4xf32>
    %5 = memref.realloc %4 : memref<4xf32> to memref<8xf32>
    %6 = memref.realloc %4(%arg0) {alignment = 8 : i64} : memref<4xf32> to memref<?xf32>
    memref.dealloc %0 : memref<4x?xf32>
    memref.alloca_scope {
    }
    %7 = memref.alloca_scope -> (index) {
      memref.alloca_scope.return %arg0 : index
    }
    %8 = memref.get_global @table : memref<2x2xi32, 3>
    return
  }

  func.func @access(%arg0: memref<?x4xf32>, %arg1: memref<i32>, %arg2: memref<*xf32>, %arg3: index) {
    %0 = memref.load %arg0[%arg3, %arg3] : memref<?x4xf32>
    %1 = memref.load %arg1[] {alignment = 4 : i64, nontemporal = false} : memref<i32>
    memref.store %0, %arg0[%arg3, %arg3] {nontemporal = true} : memref<?x4xf32>
    memref.copy %arg0, %arg2 : memref<?x4xf32> to memref<*xf32>
    memref.prefetch %arg0[%arg3, %arg3], read, locality<0>, data : memref<?x4xf32>
    memref.prefetch %arg1[], write, locality<3>, instr : memref<i32>
    %2 = memref.atomic_rmw addf %0, %arg0[%arg3, %arg3] : (f32, memref<?x4xf32>) -> f32
    %3 = memref.atomic_rmw assign %0, %arg0[%arg3, %arg3] : (f32, memref<?x4xf32>) -> f32
    %4 = memref.atomic_rmw maximumf %0, %arg0[%arg3, %arg3] : (f32, memref<?x4xf32>) -> f32
    %5 = memref.atomic_rmw maxnumf %0, %arg0[%arg3, %arg3] : (f32, memref<?x4xf32>) -> f32
    %6 = memref.atomic_rmw minimumf %0, %arg0[%arg3, %arg3] : (f32, memref<?x4xf32>) -> f32
    %7 = memref.atomic_rmw minnumf %0, %arg0[%arg3, %arg3] : (f32, memref<?x4xf32>) -> f32
    %8 = memref.atomic_rmw mulf %0, %arg0[%arg3, %arg3] : (f32, memref<?x4xf32>) -> f32
    %9 = memref.atomic_rmw addi %1, %arg1[] : (i32, memref<i32>) -> i32
    %10 = memref.atomic_rmw andi %1, %arg1[] : (i32, memref<i32>) -> i32
    %11 = memref.atomic_rmw maxs %1, %arg1[] : (i32, memref<i32>) -> i32
    %12 = memref.atomic_rmw maxu %1, %arg1[] : (i32, memref<i32>) -> i32
    %13 = memref.atomic_rmw mins %1, %arg1[] : (i32, memref<i32>) -> i32
    %14 = memref.atomic_rmw minu %1, %arg1[] : (i32, memref<i32>) -> i32
    %15 = memref.atomic_rmw muli %1, %arg1[] : (i32, memref<i32>) -> i32
    %16 = memref.atomic_rmw ori %1, %arg1[] : (i32, memref<i32>) -> i32
    %17 = memref.atomic_rmw xori %1, %arg1[] : (i32, memref<i32>) -> i32
    %18 = memref.generic_atomic_rmw %arg1[] : memref<i32> {
    ^bb0(%arg4: i32):
      memref.atomic_yield %arg4 : i32
    }
    memref.dma_start %arg0[%arg3, %arg3], %arg0[%arg3, %arg3], %arg3, %arg1[] : memref<?x4xf32>, memref<?x4xf32>, memref<i32>
    memref.dma_start %arg0[%arg3, %arg3], %arg0[%arg3, %arg3], %arg3, %arg1[], %arg3, %arg3 : memref<?x4xf32>, memref<?x4xf32>, memref<i32>
    memref.dma_wait %arg1[], %arg3 : memref<i32>
    %19 = memref.rank %arg2 : memref<*xf32>
    %20 = memref.dim %arg0, %arg3 : memref<?x4xf32>
    %21 = memref.extract_aligned_pointer_as_index %arg0 : memref<?x4xf32> -> index
    %22:6 = memref.extract_strided_metadata %arg0 : memref<?x4xf32> -> memref<f32>, index, index, index, index, index
    %23:2 = memref.extract_strided_metadata %arg1 : memref<i32> -> memref<i32>, index
    %24 = memref.assume_alignment %arg0, 16 : memref<?x4xf32>
    %25:2 = memref.distinct_objects %arg0, %arg1 : memref<?x4xf32>, memref<i32>
    return
  }
}
