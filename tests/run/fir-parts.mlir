// Boxes of parts of x(2:1:-1). Each adds its offset in x and its element size as digits in base 256, and must have the
// stride -72. The record is 72 bytes: `grid` is at 4, `z` at 32 and `text` at 48.
// PASSES: --fir-to-llvm-ir
// RESULT: 0

!t = !fir.type<_QMmTt{tag:i8,grid:!fir.array<2x3xi32>,z:complex<f64>,text:!fir.char<4,5>}>
!records = !fir.box<!fir.array<?x!t>>
!any = !fir.box<!fir.array<?xnone>>

"fir.global"() <{sym_name = "_QMmE.dt.t", symref = @_QMmE.dt.t, type = i8, initVal = 0 : i8}> ({}) : () -> ()

func.func @show(%digits: i64, %x: !fir.ref<!fir.array<2x!t>>, %box: !any) -> i64 {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : i64
  %c72 = arith.constant 72 : i64
  %base = fir.box_addr %box : (!any) -> !fir.ref<i8>
  %to = fir.convert %base : (!fir.ref<i8>) -> i64
  %from = fir.convert %x : (!fir.ref<!fir.array<2x!t>>) -> i64
  %offset = arith.subi %to, %from : i64
  %size = fir.box_elesize %box : (!any) -> i64
  %dims:3 = fir.box_dims %box, %c0 : (!any, index) -> (index, index, index)
  %stride = fir.convert %dims#2 : (index) -> i64
  %nothing = arith.addi %stride, %c72 : i64
  %0 = arith.shli %digits, %c8 : i64
  %1 = arith.addi %0, %offset : i64
  %2 = arith.shli %1, %c8 : i64
  %3 = arith.addi %2, %size : i64
  %4 = arith.addi %3, %nothing : i64
  return %4 : i64
}

func.func @main() -> i64 {
  %start = arith.constant 0 : i64
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %one = arith.constant 1 : i32
  %back = arith.constant -1 : index
  %x = fir.alloca !fir.array<2x!t>
  %box = fircg.ext_embox %x(%c2)[%c2, %c1, %back] : (!fir.ref<!fir.array<2x!t>>, index, index, index, index) -> !records

  // x%grid(2, 3) is at 72 + 4 + 20.
  %grid = fir.field_index grid, !t
  %a = fircg.ext_rebox %box path %grid, %c1, %c2 : (!records, !fir.field, index, index) -> !fir.box<!fir.array<?xi32>>
  %any_a = fir.convert %a : (!fir.box<!fir.array<?xi32>>) -> !any
  %0 = fir.call @show(%start, %x, %any_a) : (i64, !fir.ref<!fir.array<2x!t>>, !any) -> i64

  // x%z%im is at 72 + 32 + 8.
  %z = fir.field_index z, !t
  %b = fircg.ext_rebox %box path %z, %one : (!records, !fir.field, i32) -> !fir.box<!fir.array<?xf64>>
  %any_b = fir.convert %b : (!fir.box<!fir.array<?xf64>>) -> !any
  %1 = fir.call @show(%0, %x, %any_b) : (i64, !fir.ref<!fir.array<2x!t>>, !any) -> i64

  // x%text(2:4) is at 72 + 48 + 4, and has 12 bytes.
  %text = fir.field_index text, !t
  %c = fircg.ext_rebox %box path %text substr %c1, %c3
    : (!records, !fir.field, index, index) -> !fir.box<!fir.array<?x!fir.char<4,?>>>
  %any_c = fir.convert %c : (!fir.box<!fir.array<?x!fir.char<4,?>>>) -> !any
  %2 = fir.call @show(%1, %x, %any_c) : (i64, !fir.ref<!fir.array<2x!t>>, !any) -> i64

  // A polymorphic box takes the size from its input.
  %d = fircg.ext_rebox %box : (!records) -> !fir.class<!fir.array<?xnone>>
  %any_d = fir.convert %d : (!fir.class<!fir.array<?xnone>>) -> !any
  %3 = fir.call @show(%2, %x, %any_d) : (i64, !fir.ref<!fir.array<2x!t>>, !any) -> i64

  %expected = arith.constant 0x600470087c0c4848 : i64
  %difference = arith.xori %3, %expected : i64
  return %difference : i64
}
