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
mod vectors;

pub use value::Value;

/// A failure is a message: its first line says what went wrong, and the rest lists the ops that were running.
pub type Result<T> = std::result::Result<T, String>;

/// Runs `@main() -> i64` of a module in MLIR's generic form.
pub fn evaluate(text: &str) -> Result<i64> {
    let module = reader::read(text)?;
    let result = machine::Machine::new(&module)?.run_function("main", Vec::new())?;
    Ok(result.defined("the result of @main")? as i64)
}

/// The same for a program that frees nothing, as after bufferization.
#[allow(dead_code, reason = "each test binary uses its own part")]
pub fn evaluate_with_leaks(text: &str) -> Result<i64> {
    let module = reader::read(text)?;
    let result = machine::Machine::new(&module)?.run_with_leaks("main", Vec::new())?;
    Ok(result.defined("the result of @main")? as i64)
}

/// Runs each of some functions on its arguments, from a fresh start.
#[allow(dead_code, reason = "each test binary uses its own part")]
pub fn call_each(text: &str, calls: &[(String, Vec<Value>)]) -> Result<Vec<Result<Value>>> {
    let module = reader::read(text)?;
    Ok(calls
        .iter()
        .map(|(name, arguments)| machine::Machine::new(&module)?.run_function(name, arguments.clone()))
        .collect())
}

/// The first line of the failure that `abort` causes, given what the program had printed.
pub fn abort_message(output: &str) -> String {
    format!("aborted after printing {output:?}")
}
