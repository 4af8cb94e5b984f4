//! Runs rules: the machine that they run on, the natives that they call, the verifier and the drivers.
//!
//! Each module uses only those before it: `evaluator`, `rewriter` and `caches`, which know nothing of each other; then
//! `machine`, `verify`, `natives`, `interpret`, `driver`, `stream`.
//!
//! This crate has no stable interface: depend on `patternc` instead.

mod bodies;
mod caches;
pub mod driver;
pub mod evaluator;
pub mod graphviz;
mod interpret;
pub mod machine;
pub mod natives;
pub mod rewriter;
pub mod runtime;
pub mod stream;
pub mod verify;

pub use machine::{family, library};
