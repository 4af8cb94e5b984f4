//! The tests of the command line and the library. They are one binary, because each binary takes seconds to link.

mod authoring;
mod built_in_rules;
mod caches;
mod diagnostics;
mod docs;
mod editor;
#[allow(dead_code, reason = "each test binary uses its own part")]
#[path = "../evaluator/mod.rs"]
mod evaluator;
mod examples;
mod import;
mod layers;
#[cfg(not(live_rules))]
mod macros;
mod migrate;
mod output;
mod parity;
mod property;
mod prove;
mod reference;
mod refinement;
mod robust;
mod running;
mod slips;
mod stand_in;
mod streaming;
#[path = "../support/mod.rs"]
mod support;
mod tensors;
mod tidy;
mod transforms;
mod tutorial;
#[allow(dead_code, reason = "the benchmark uses the rest")]
#[path = "../workloads/mod.rs"]
mod workloads;
