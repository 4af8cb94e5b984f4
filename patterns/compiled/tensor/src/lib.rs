//! The way from linalg on tensors to loops, compiled to Rust.

#![cfg(not(live_rules))]

patternc_family::family!(
    code: ["dialects/linalg", "dialects/tensor", "lowerings/tensor/", "lowerings/linalg/", "lowerings/affine/"],
    matchers: ["lowerings/expand/"],
);
