//! The migrations, compiled to Rust. Only pointers are in every line of a large file, so only their rules are code.

#![cfg(not(live_rules))]

patternc_family::family!(
    code: ["migrations/migration.pdl", "migrations/old-llvm.pdl", "migrations/typed-pointers.pdl"],
    matchers: ["migrations/"],
);
