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

/// Runs `work` on a thread with that stack, or on this one if no other can be had.
pub fn with_deep_stack<T: Send>(work: impl Fn() -> T + Sync) -> T {
    std::thread::scope(|scope| match std::thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, &work) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(_) => work(),
    })
}
