//! Writes a checked program as Rust. It is a plain library so that the macros and `patternc expand` can share it.
//!
//! This crate has no stable interface: depend on `patternc` instead.

mod emit;
mod family;
mod functions;
mod matchers;
mod numbering;

pub use emit::rules;
pub use family::family;
