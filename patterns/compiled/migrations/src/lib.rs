//! The migrations, compiled to Rust. The large files are in the LLVM dialect, so only the rules for that are code.

#![cfg(not(live_rules))]

patternc_family::family!(
    code: ["migrations/migration.pdl", "migrations/old-llvm.pdl", "migrations/old-metadata", "migrations/typed-pointers"],
    matchers: ["migrations/"],
);
