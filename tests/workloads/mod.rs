//! Seeded generators of large programs.

pub mod extremes;
pub mod fir;
pub mod kernels;
pub mod typed;
