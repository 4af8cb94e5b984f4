//! The lowering of memref, compiled to Rust.

#![cfg(not(live_rules))]

patternc_family::family!(code: ["lowerings/memref/"], matchers: []);
