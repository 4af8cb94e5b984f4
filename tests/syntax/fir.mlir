module {
  func.func private @types(!fir.logical<4>, !fir.char<1>, !fir.char<2,?>, !fir.char<4,0>, !fir.boxchar<1>, !fir.vector<2:f32>)
  func.func private @arrays(!fir.box<!fir.array<?x0x3xf32>>, !fir.class<!fir.heap<!fir.array<*:none>>>, !fir.ref<i32, volatile>)
  func.func private @records(!fir.type<empty>, !fir.type<node{m.value:i32,next:!fir.box<!fir.ptr<!fir.type<node>>>}>)
  func.func private @more_records(!fir.type<tight<{a:i8,b:i64}>>, !fir.type<sized(n:i32){a:f32}>)
  func.func @memory(%arg0: index, %arg1: !fir.ref<i32>) {
    %0 = fir.alloca i32 {bindc_name = "i"}
    %1 = fir.alloca !fir.array<?x?x!fir.char<1,?>>(%arg0 : index), %arg0, %arg0
    %2 = fir.allocmem !fir.array<?xf32>, %arg0
    %3 = fir.load %0 : !fir.ref<i32>
    fir.store %3 to %arg1 : !fir.ref<i32>
    fir.freemem %2 : !fir.heap<!fir.array<?xf32>>
    %4 = fir.address_of(@x) : !fir.ref<i32>
    %5 = fir.field_index a, !fir.type<t{a:i32}>
    %6 = fir.convert %3 : (i32) -> f32
    %7 = fir.string_lit "ab"(2) : !fir.char<1,2>
    %8 = fir.zero_bits complex<f32>
    %9 = fir.insert_value %8, %6, [0 : index] : (complex<f32>, f32) -> complex<f32>
    %10 = fir.mulc %9, %9 : complex<f32>
    %11 = complex.re %10 : complex<f32>
    %12 = complex.create %11, %6 : complex<f32>
    %13 = fir.cmpc "oeq", %10, %12 : complex<f32>
    fir.call @memory(%arg0, %0) proc_attrs<bind_c> fastmath<contract> : (index, !fir.ref<i32>) -> ()
    fir.unreachable
  }
  func.func @boxes(%arg0: !fir.ref<!fir.array<9xi32>>, %arg1: index) {
    %0 = fir.shape %arg1 : (index) -> !fir.shape<1>
    %1 = fir.slice %arg1, %arg1, %arg1 : (index, index, index) -> !fir.slice<1>
    %2 = fir.embox %arg0(%0) : (!fir.ref<!fir.array<9xi32>>, !fir.shape<1>) -> !fir.box<!fir.array<?xi32>>
    %3 = fir.rebox %2[%1] : (!fir.box<!fir.array<?xi32>>, !fir.slice<1>) -> !fir.box<!fir.array<?xi32>>
    %4:3 = fir.box_dims %3, %arg1 : (!fir.box<!fir.array<?xi32>>, index) -> (index, index, index)
    %5 = fircg.ext_embox %arg0(%arg1) origin %arg1 : (!fir.ref<!fir.array<9xi32>>, index, index) -> !fir.box<!fir.array<9xi32>>
    %6 = fircg.ext_rebox %3[%arg1, %arg1, %arg1] : (!fir.box<!fir.array<?xi32>>, index, index, index) -> !fir.box<!fir.array<?xi32>>
    %7 = fircg.ext_array_coor %6 origin %arg1<%arg1> : (!fir.box<!fir.array<?xi32>>, index, index) -> !fir.ref<i32>
    return
  }
}
