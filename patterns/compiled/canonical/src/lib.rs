//! The canonicalizations and the other transforms, compiled to Rust.

#![cfg(not(live_rules))]

patternc_family::family!(code: ["canonical/", "transforms/", "interfaces/"], matchers: []);
