//! From text to a syntax tree.

pub mod ahead;
pub mod ast;
mod expected;
mod parse;
mod recover;

pub use parse::parse;
