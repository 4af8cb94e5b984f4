module {
  fir.global weak @number(3 : i32) {alignment = 8 : i64} constant target : i32
  fir.global @elsewhere : i32
  fir.global internal @computed : i32 {
    %0 = fir.zero_bits i32
    fir.has_value %0 : i32
  }
  fir.type_info @child abstract noinit nodestroy nofinal extends !fir.type<parent{a:i32}> : !fir.type<child{a:i32}> dispatch_table {
    fir.dt_entry "show", @parts deferred
  } component_info {
    fir.dt_component "a" lbs [2, -1] init @number
  }
  fir.local {type = local} @plain : f32
  fir.local {type = local_init} @copied : f32 copy {
  ^bb0(%arg0: !fir.ref<f32>, %arg1: !fir.ref<f32>):
    fir.yield(%arg1 : !fir.ref<f32>)
  }
  fir.declare_reduction @keep : f32 init {
  ^bb0(%arg0: f32):
    fir.yield(%arg0 : f32)
  } combiner {
  ^bb0(%arg0: f32, %arg1: f32):
    fir.yield(%arg1 : f32)
  }
  func.func @parts(%arg0: !fir.ref<!fir.type<t{a:i32,unit:!fir.array<3x!fir.type<u{z:f32}>>}>>, %arg1: index, %arg2: !fir.ref<!fir.array<3xi32>>, %arg3: !fir.array<3x3xi32>, %arg4: !fir.ref<!fir.box<!fir.heap<i32>>>) {
    %0 = fir.coordinate_of %arg0, unit, %arg1, z : (!fir.ref<!fir.type<t{a:i32,unit:!fir.array<3x!fir.type<u{z:f32}>>}>>, index) -> !fir.ref<f32>
    %1 = fir.coordinate_of %arg2, %arg1 : (!fir.ref<!fir.array<3xi32>>, index) -> !fir.ref<i32>
    %2 = fir.load %1 {nontemporal} : !fir.ref<i32>
    %3 = fir.insert_on_range %arg3, %2 from (0, 1) to (2, 2) : (!fir.array<3x3xi32>, i32) -> !fir.array<3x3xi32>
    %4 = fir.box_offset %arg4 base_addr : (!fir.ref<!fir.box<!fir.heap<i32>>>) -> !fir.llvm_ptr<!fir.ref<i32>>
    fir.prefetch %0 {read, data, localityHint = 3 : i32} : !fir.ref<f32>
    fir.prefetch %0 {write, instruction, localityHint = 0 : i32} : !fir.ref<f32>
    fir.use_stmt "m" only_symbols[[@number]] renames[[#fir.use_rename<"n", @number>]]
    %5 = fir.dummy_scope : !fir.dscope
    %6 = fircg.ext_declare %arg2(%arg1) origin %arg1 dummy_scope %5 arg 3 {uniq_name = "x"} : (!fir.ref<!fir.array<3xi32>>, index, index, !fir.dscope) -> !fir.ref<!fir.array<3xi32>>
    %7 = fircg.ext_declare %1 storage(%arg2[4]) {uniq_name = "y"} : (!fir.ref<i32>, !fir.ref<!fir.array<3xi32>>) -> !fir.ref<i32>
    return
  }
  func.func @branches(%arg0: (i32) -> i32, %arg1: i32) {
    %0 = fir.call %arg0(%arg1) proc_attrs<pure> {inline_attr = #fir.inline_attrs<no_inline>} : (i32 {llvm.signext}) -> i32
    fir.select_case %0 : i32 [#fir.interval, %arg1, %0, ^bb1(%0 : i32), #fir.upper, %arg1, ^bb2, unit, ^bb2]
  ^bb1(%1: i32):
    fir.select %1 : i32 [1, ^bb1(%0 : i32), -2, ^bb2, unit, ^bb2]
  ^bb2:
    fir.select_rank %0 : i32 [1, ^bb2, unit, ^bb2]
  }
}
