//! Lowered kernels with typed pointers, as MLIR 16 prints them.

use std::fmt::Write;

const ELEMENTS: [&str; 5] = ["i8", "i16", "i32", "i64", "i128"];

/// A module of `count` kernels. Each fills a buffer through a descriptor, and calls the kernel before it.
pub fn generate(count: usize) -> String {
    let mut text = String::from("module {\n  llvm.func @free(!llvm.ptr<i8>)\n");
    text += "  llvm.func @malloc(i64) -> !llvm.ptr<i8>\n  llvm.func @report(!llvm.ptr<i8>, ...)\n";
    (0..count).for_each(|index| kernel(index, &mut text));
    text + "}\n"
}

fn kernel(index: usize, text: &mut String) {
    let (element, rank) = (ELEMENTS[index % ELEMENTS.len()], 1 + index % 3);
    let pointer = format!("!llvm.ptr<{element}>");
    let descriptor = format!("!llvm.struct<(ptr<{element}>, ptr<{element}>, i64, array<{rank} x i64>)>");
    _ = writeln!(text, "  llvm.func @kernel{index}(%arg0: i64) -> i64 {{");
    let mut values = 0;
    let mut define = |text: &mut String, op: &str| {
        _ = writeln!(text, "    %{values} = {op}");
        values += 1;
        format!("%{}", values - 1)
    };
    let constant = |number: usize| format!("llvm.mlir.constant({number} : i64) : i64");
    let address =
        |base: &str, offset: &str| format!("llvm.getelementptr {base}[{offset}] : ({pointer}, i64) -> {pointer}");

    let (zero, one) = (define(text, &constant(0)), define(text, &constant(1)));
    let size = define(text, &constant(2 + index * 7919 % 997));
    let null = define(text, &format!("llvm.mlir.null : {pointer}"));
    let end = define(text, &address(&null, &size));
    let bytes = define(text, &format!("llvm.ptrtoint {end} : {pointer} to i64"));
    let memory = define(text, &format!("llvm.call @malloc({bytes}) : (i64) -> !llvm.ptr<i8>"));
    let buffer = define(text, &format!("llvm.bitcast {memory} : !llvm.ptr<i8> to {pointer}"));
    let mut whole = define(text, &format!("llvm.mlir.undef : {descriptor}"));
    let sizes = (0..rank).map(|dimension| (&size, format!("3, {dimension}")));
    for (value, position) in
        [(&buffer, "0".into()), (&buffer, "1".into()), (&zero, "2".into())].into_iter().chain(sizes)
    {
        whole = define(text, &format!("llvm.insertvalue {value}, {whole}[{position}] : {descriptor}"));
    }
    for turn in 0..1 + index % 4 {
        let [head, body, exit] = [1, 2, 3].map(|block| format!("^bb{}", 3 * turn + block));
        let counter = format!("%i{turn}");
        _ = writeln!(text, "    llvm.br {head}({zero} : i64)\n  {head}({counter}: i64):");
        let goes_on = define(text, &format!("llvm.icmp \"slt\" {counter}, {size} : i64"));
        _ = writeln!(text, "    llvm.cond_br {goes_on}, {body}, {exit}\n  {body}:  // pred: {head}");
        let base = define(text, &format!("llvm.extractvalue {whole}[1] : {descriptor}"));
        let place = define(text, &address(&base, &counter));
        let old = define(text, &format!("llvm.load {place} : {pointer}"));
        let new = define(text, &format!("llvm.mul {old}, {old} : {element}"));
        _ = writeln!(text, "    llvm.store {new}, {place} : {pointer}");
        let next = define(text, &format!("llvm.add {counter}, {one} : i64"));
        _ = writeln!(text, "    llvm.br {head}({next} : i64)\n  {exit}:  // pred: {head}");
    }
    let raw = define(text, &format!("llvm.bitcast {buffer} : {pointer} to !llvm.ptr<i8>"));
    _ = writeln!(text, "    llvm.call @report({raw}, {size}) : (!llvm.ptr<i8>, i64) -> ()");
    _ = writeln!(text, "    llvm.call @free({raw}) : (!llvm.ptr<i8>) -> ()");
    let result = define(text, &format!("llvm.call @kernel{}(%arg0) : (i64) -> i64", index.saturating_sub(1)));
    _ = writeln!(text, "    llvm.return {result} : i64\n  }}");
}
