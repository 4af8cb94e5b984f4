// SPIR-V's types, and one op of each shape.

module {
  spirv.module @all Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> attributes {note} {
    spirv.SpecConstant @size spec_id(3) = 4 : i32
    spirv.GlobalVariable @id built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>
    spirv.GlobalVariable @count initializer(@size) : !spirv.ptr<i32, Private>
    spirv.GlobalVariable @data bind(0, 1) {aliased} : !spirv.ptr<!spirv.struct<data, (i32 [0, NonWritable], !spirv.rtarray<f32, stride=4> [4]), Block>, StorageBuffer>
    spirv.GlobalVariable @list : !spirv.ptr<!spirv.struct<node, (!spirv.ptr<!spirv.struct<node>, Private>)>, Private>
    spirv.GlobalVariable @view : !spirv.ptr<!spirv.struct<(!spirv.matrix<2 x vector<2xf32>> [0, ColMajor, MatrixStride=8])>, Uniform>
    spirv.func @values(%arg0: !spirv.array<2 x vector<2xf32>>, %arg1: i32) -> f32 "Inline|Pure" {
      %0 = spirv.Constant true
      %1 = spirv.Constant dense<1> : tensor<2xi32> : !spirv.array<2 x i32>
      %2 = spirv.CompositeExtract %arg0[1 : i32] : !spirv.array<2 x vector<2xf32>>
      %3 = spirv.CompositeInsert %2, %arg0[0 : i32] : vector<2xf32> into !spirv.array<2 x vector<2xf32>>
      %4 = spirv.VectorShuffle [3 : i32, -1 : i32] %2, %2 : vector<2xf32>, vector<2xf32> -> vector<2xf32>
      %5 = spirv.Dot %2, %4 : vector<2xf32> -> f32
      %6 = spirv.IAdd %arg1, %arg1 {note} : i32
      %7 = spirv.IEqual %6, %arg1 : i32 {note}
      %8 = spirv.Constant 4 : i32
      %9 = spirv.GroupNonUniformFAdd <Subgroup> <ClusteredReduce> %5 cluster_size(%8) : f32, i32 -> f32
      spirv.ReturnValue %9 : f32
    }
    spirv.func @matrices(%arg0: !spirv.matrix<2 x vector<2xf32>>, %arg1: !spirv.coopmatrix<8x16xf32, Subgroup, MatrixA>) "None" {
      %0 = spirv.CompositeExtract %arg0[1 : i32, 0 : i32] : !spirv.matrix<2 x vector<2xf32>>
      %1 = spirv.CompositeExtract %arg1[3 : i32] : !spirv.coopmatrix<8x16xf32, Subgroup, MatrixA>
      %2 = spirv.FAdd %arg1, %arg1 : !spirv.coopmatrix<8x16xf32, Subgroup, MatrixA>
      spirv.Return
    }
    spirv.func @main() "None" {
      %0 = spirv.mlir.referenceof @size : i32
      %1 = spirv.Variable init(%0) : !spirv.ptr<i32, Function>
      spirv.mlir.loop control(Unroll) {
        spirv.Branch ^bb1
      ^bb1:
        %2 = spirv.Load "Function" %1 ["Volatile|Aligned", 4] : i32
        %3 = spirv.SLessThan %2, %0 : i32
        spirv.BranchConditional %3 [9, 1], ^bb2, ^bb3
      ^bb2:
        spirv.Store "Function" %1, %2 : i32
        spirv.ControlBarrier <Workgroup>, <Device>, <Acquire|UniformMemory>
        spirv.Branch ^bb1
      ^bb3:
        spirv.mlir.merge
      }
      spirv.Return
    }
    spirv.EntryPoint "GLCompute" @main, @id, @data
    spirv.ExecutionMode @main "LocalSize", 8, 1, 1
    spirv.ExecutionMode @main "ContractionOff"
  }
}
