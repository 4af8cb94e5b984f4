//! The decision trees of the lowerings for GPUs, XLA, vectors and complex numbers, compiled to Rust.

#![cfg(not(live_rules))]

patternc_family::family!(code: [], matchers: ["lowerings/gpu/", "lowerings/spirv/", "lowerings/xla/", "lowerings/vector/", "lowerings/complex/", "transforms/"]);
