//! Runs LLVM-dialect modules, so that lowerings are tested by their answers and without LLVM.
//!
//! It shares no code with the engine, and it is stricter than a processor: undefined behaviour that would usually go
//! unnoticed (a stray address, a use of poison, a leak) is a failure here.

mod access;
mod float;
mod integer;
mod lanes;
mod machine;
mod memory;
mod reader;
mod runtime;
pub mod self_test;
mod syntax;
mod types;
mod value;

/// A failure is a message: its first line says what went wrong, and the rest lists the ops that were running.
pub type Result<T> = std::result::Result<T, String>;

/// Runs `@main() -> i64` of a module in MLIR's generic form.
pub fn evaluate(text: &str) -> Result<i64> {
    let module = reader::read(text)?;
    machine::Machine::new(&module)?.run_main()
}

/// The first line of the failure that `abort` causes, given what the program had printed.
pub fn abort_message(output: &str) -> String {
    format!("aborted after printing {output:?}")
}
