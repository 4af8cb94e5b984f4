//! The migrations, compiled to Rust.

#![cfg(not(live_rules))]

patternc_family::family!(code: ["migrations/"], matchers: []);
