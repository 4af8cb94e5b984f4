//! The tests that are files: each is found when the tests run, so adding one takes no change to any Rust.

mod cases;
#[path = "../evaluator/mod.rs"]
mod evaluator;
mod run;
#[path = "../support/mod.rs"]
mod support;
#[allow(dead_code, reason = "the benchmark uses the rest")]
#[path = "../workloads/mod.rs"]
mod workloads;

use std::process::ExitCode;

use libtest_mimic::Arguments;

fn main() -> ExitCode {
    let trials = cases::trials().into_iter().chain(run::trials()).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
