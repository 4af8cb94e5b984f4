//! The declarations of the dialects that most files use, compiled to Rust.

#![cfg(not(live_rules))]

patternc_family::family!(code: ["dialects/arith.pdl", "dialects/cf.pdl", "dialects/func.pdl", "dialects/llvm", "dialects/memref", "dialects/scf.pdl", "dialects/builtin.pdl"], matchers: []);
