//! From text to a syntax tree.
//!
//! This crate has no stable interface: depend on `patternc` instead.

pub mod ahead;
pub mod ast;
mod expected;
mod parse;
mod recover;

pub use parse::parse;
