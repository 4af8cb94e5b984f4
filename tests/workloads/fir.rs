//! FIR as Flang hands it to its last pass: arrays, boxes, sections of boxes, and loops over them.
//!
//! `@main` returns an `i64` checksum of all that the kernels read through their sections.

const RECORD: &str = "!fir.type<_QMworkTcell{tag:i8,weight:f64,count:i32,name:!fir.char<1,6>}>";

/// Writes a module of `size` kernels, which differ in their element type, extents and steps.
pub fn generate(size: usize) -> String {
    let mut text = String::from(
        r#"module attributes {llvm.data_layout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"} {
"fir.global"() <{sym_name = "_QMworkE.dt.cell", symref = @_QMworkE.dt.cell, type = i64}> ({
  %0 = fir.zero_bits i64
  fir.has_value %0 : i64
}) : () -> ()
"#,
    );
    text.extend((0..size).map(kernel));
    text += "func.func @main() -> i64 {\n  %sum0 = arith.constant 1 : i64\n";
    text.extend((0..size).map(|id| format!("  %sum{} = fir.call @fill{id}(%sum{id}) : (i64) -> i64\n", id + 1)));
    text + &format!("  return %sum{size} : i64\n}}\n}}\n")
}

/// `@fill` allocates a matrix and passes its box to `@read`, which sums a reversed section of one column.
fn kernel(id: usize) -> String {
    let (number, item) = [("i32", "i32"), ("i64", "i64"), ("i16", "i16"), ("i32", RECORD)][id % 4];
    let (rows, columns, step, origin) = (4 + id % 5, 2 + id % 3, 1 + id % 7 / 3, id % 11);
    let (count, last_row) = (rows * columns, origin + rows - 1);
    let matrix = format!("!fir.array<?x?x{item}>");
    let (heap, variable) = (format!("!fir.heap<{matrix}>"), format!("!fir.box<!fir.heap<{matrix}>>"));
    let (dummy, section) = (format!("!fir.box<{matrix}>"), format!("!fir.box<!fir.array<?x{number}>>"));
    let (field, path, path_type) = match item {
        RECORD => (format!("%field = fir.field_index count, {RECORD}"), " path %field", ", !fir.field"),
        _ => (String::new(), "", ""),
    };
    let indices = |count: usize| vec!["index"; count].join(", ");
    let (four, eight) = (indices(4), indices(8));
    format!(
        "func.func @read{id}(%matrix: {dummy}, %start: i64) -> i64 {{
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %origin = arith.constant {origin} : index
  %last = arith.constant {last_row} : index
  %step = arith.constant -{step} : index
  %scale = arith.constant 31 : i64
  %none = fir.undefined index
  {field}
  %section = fircg.ext_rebox %matrix origin %origin, %one[%last, %origin, %step, %two, %none, %none]{path} \
             : ({dummy}, {eight}{path_type}) -> {section}
  %dims:3 = fir.box_dims %section, %zero : ({section}, index) -> (index, index, index)
  cf.br ^test(%one, %start : index, i64)
^test(%i: index, %sum: i64):
  %more = arith.cmpi sle, %i, %dims#1 : index
  cf.cond_br %more, ^body, ^done
^body:
  %address = fircg.ext_array_coor %section<%i> : ({section}, index) -> !fir.ref<{number}>
  %value = fir.load %address : !fir.ref<{number}>
  %wide = fir.convert %value : ({number}) -> i64
  %scaled = arith.muli %sum, %scale : i64
  %total = arith.addi %scaled, %wide : i64
  %next = arith.addi %i, %one : index
  cf.br ^test(%next, %total : index, i64)
^done:
  return %sum : i64
}}
func.func @fill{id}(%sum: i64) -> i64 {{
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %rows = arith.constant {rows} : index
  %columns = arith.constant {columns} : index
  %count = arith.constant {count} : index
  %variable = fir.alloca {variable} {{bindc_name = \"a\", uniq_name = \"_QFfill{id}Ea\"}}
  %memory = fir.allocmem {matrix}, %rows, %columns
  %box = fircg.ext_embox %memory(%rows, %columns) : ({heap}, index, index) -> {variable}
  fir.store %box to %variable : !fir.ref<{variable}>
  {field}
  cf.br ^test(%zero : index)
^test(%n: index):
  %more = arith.cmpi slt, %n, %count : index
  cf.cond_br %more, ^body, ^done
^body:
  %i = arith.remsi %n, %rows : index
  %j = arith.divsi %n, %rows : index
  %address = fircg.ext_array_coor %memory(%rows, %columns) origin %zero, %zero{path}<%i, %j> \
             : ({heap}, {four}{path_type}, index, index) -> !fir.ref<{number}>
  %value = fir.convert %n : (index) -> {number}
  fir.store %value to %address : !fir.ref<{number}>
  %next = arith.addi %n, %one : index
  cf.br ^test(%next : index)
^done:
  %loaded = fir.load %variable : !fir.ref<{variable}>
  %passed = fircg.ext_rebox %loaded : ({variable}) -> {dummy}
  %total = fir.call @read{id}(%passed, %sum) fastmath<contract> : ({dummy}, i64) -> i64
  %base = fir.box_addr %loaded : ({variable}) -> {heap}
  fir.freemem %base : {heap}
  return %total : i64
}}
"
    )
}
