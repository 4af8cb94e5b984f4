//! patternc's IR, reader, printer and rewrite drivers. It knows no lowering, and does no I/O of its own.
//!
//! This crate has no stable interface: depend on `patternc` instead.

mod cache;
pub mod driver;
pub mod eager;
pub mod fault;
pub mod graphviz;
mod in_order;
mod interpret;
pub mod ir;
pub mod library;
pub mod machine;
pub mod migrate;
pub mod natives;
pub mod registry;
#[cfg(feature = "saturate")]
mod saturate;
mod symbols;
pub mod text;
pub mod verify;
