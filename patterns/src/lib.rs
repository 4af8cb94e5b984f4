//! patternc's built-in rule files, as text.
//!
//! This crate has no stable interface: depend on `patternc` instead.

/// Each file's path, such as `dialects/arith.pdl`, and its text.
pub static FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));
