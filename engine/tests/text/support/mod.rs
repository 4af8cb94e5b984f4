//! Reading and printing for the tests of MLIR text.

#![allow(dead_code, reason = "each test file uses a part")]

mod declarations;

use patternc_engine::fault::Fault;
use patternc_engine::ir::Module;
use patternc_engine::text::{self, PrintOptions};

pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(256 << 20).build().unwrap().install(work)
}

pub fn try_read(source: impl AsRef<[u8]>) -> Result<Module, Box<Fault>> {
    read_range(source.as_ref(), 0..source.as_ref().len())
}

pub fn read_range(source: &[u8], range: std::ops::Range<usize>) -> Result<Module, Box<Fault>> {
    text::read(declarations::rulebook(), source, range)
}

pub fn read(source: &str) -> Module {
    try_read(source).unwrap_or_else(|fault| panic!("{fault:?} in\n{source}"))
}

pub fn print(module: &Module, source: &str, debug_info: bool) -> String {
    let mut out = Vec::new();
    let options = PrintOptions { generic: true, debug_info, source_name: "in.mlir" };
    text::print(module, options, &text::Source::new(source.as_bytes()), &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

/// What a text prints as, after checking that this in turn prints as itself.
pub fn reprint(source: &str) -> String {
    let printed = print(&read(source), source, false);
    assert_eq!(print(&read(&printed), &printed, false), printed, "from\n{source}");
    printed
}

pub fn with_attribute(attribute: &str) -> String {
    format!("\"t.op\"() {{a = {attribute}}} : () -> ()")
}

/// The text of a module around these lines.
pub fn in_module(ops: &str) -> String {
    let lines: String = ops.lines().map(|line| format!("  {line}\n")).collect();
    format!("\"builtin.module\"() ({{\n{lines}}}) : () -> ()\n")
}

pub fn function(name: &str, ops: &str) -> String {
    format!("\"func.func\"() <{{sym_name = \"{name}\"}}> ({{\n{ops}}}) : () -> ()\n")
}
