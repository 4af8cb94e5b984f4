//! The lowerings of arith, math, index, func, cf and scf, compiled to Rust.

#![cfg(not(live_rules))]

patternc_family::family!(code: ["lowerings/core/", "transforms/reconcile"], matchers: ["lowerings/std-to-llvm"]);
