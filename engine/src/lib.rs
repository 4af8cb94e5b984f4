//! The layers of patternc's engine, as one crate. It knows no lowering, and does no I/O of its own.
//!
//! This crate has no stable interface: depend on `patternc` instead.

pub use patternc_ir::{self as ir, fault, registry};
pub use patternc_migrate as migrate;
pub use patternc_rewrite::{driver, family, graphviz, library, machine, natives, runtime, stream, verify};
pub use patternc_text as text;

/// The drivers that live outside the core, for [`driver::stages`].
pub const DRIVERS: &[driver::FindDriver] = &[
    #[cfg(feature = "saturate")]
    patternc_saturate::driver,
];
