//! What can be learnt of a typed program without any input: the lints and the prover.
//!
//! This crate has no stable interface: depend on `patternc` instead.

pub mod lint;
pub mod prove;
