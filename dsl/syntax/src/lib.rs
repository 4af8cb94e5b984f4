//! From text to syntax trees: the [`ast`] that is checked, and the lossless [`tree`] that editors and [`tidy()`] use.
//!
//! This crate has no stable interface: depend on `patternc` instead.

pub mod ahead;
pub mod ast;
mod expected;
mod grammar;
mod parse;
mod recover;
mod tidy;
pub mod tree;

pub use parse::parse;
pub use tidy::tidy;
