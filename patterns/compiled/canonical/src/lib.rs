//! The canonicalizations, compiled to Rust.

#![cfg(not(live_rules))]

patternc_family::family!(code: ["canonical/"], matchers: []);
