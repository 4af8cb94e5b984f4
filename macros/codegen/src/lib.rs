//! Writes a checked program as Rust. It is a plain library so that the macros and `patternc expand` can share it.

mod emit;
mod functions;
mod matchers;

pub use emit::rules;
