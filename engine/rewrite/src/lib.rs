//! Runs rules: the machine that they run on, the natives that they call, the verifier and the drivers.
//!
//! This crate has no stable interface: depend on `patternc` instead.

mod bodies;
pub mod driver;
pub mod family;
pub mod graphviz;
mod interpret;
pub mod library;
pub mod machine;
pub mod natives;
pub mod runtime;
pub mod verify;
