//! Seeded generators of large programs.

pub mod control_flow;
pub mod extremes;
pub mod fir;
pub mod kernels;
pub mod models;
pub mod tensors;
pub mod typed;
