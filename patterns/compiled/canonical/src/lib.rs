//! The canonicalizations, compiled to Rust. Those of integers and control flow fire most, so only they are code.

#![cfg(not(live_rules))]

patternc_family::family!(
    code: [
        "canonical/bits", "canonical/branches", "canonical/casts", "canonical/compares", "canonical/identities",
        "canonical/lattices", "canonical/passes", "canonical/products", "canonical/quotients", "canonical/regions",
        "canonical/selects", "canonical/shifts", "canonical/sums",
    ],
    matchers: ["canonical/"],
);
