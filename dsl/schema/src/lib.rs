//! What the front end and the engine share: declarations, formats, meanings, the typed program and its match plan, and
//! the way faults are shown.
//!
//! This crate has no stable interface: depend on `patternc` instead.

mod declarations;
pub mod diagnostic;
pub mod example;
pub mod format;
pub mod image;
pub mod meaning;
pub mod natives;
pub mod op_names;
pub mod outline;
pub mod packed;
pub mod plan;
pub mod program;
pub mod report;
pub mod source;

pub use declarations::*;

/// The stack of every thread that works on rules or MLIR. It holds the deepest that the limits allow, and is only
/// reserved.
pub const STACK_SIZE: usize = 256 << 20;
