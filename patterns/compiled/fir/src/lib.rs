//! The lowering of FIR, compiled to Rust.

#![cfg(not(live_rules))]

patternc_family::family!(code: ["lowerings/fir/"], matchers: []);
