//! The decision trees of the lowerings for GPUs and XLA, compiled to Rust.

#![cfg(not(live_rules))]

patternc_family::family!(code: [], matchers: ["lowerings/gpu/", "lowerings/spirv/", "lowerings/xla/"]);
