//! Property tests that are the same on every run. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` try more, or others.

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner, contextualize_config};

/// If `test` panics, this fails with the smallest input that does.
#[track_caller]
pub fn for_all<S: Strategy>(cases: u32, inputs: S, test: impl Fn(S::Value)) {
    let config = Config { cases, rng_seed: RngSeed::Fixed(1), max_shrink_iters: 500, ..Config::default() };
    let mut runner = TestRunner::new(Config { failure_persistence: None, ..contextualize_config(config) });
    let outcome = runner.run(&inputs, |input| {
        test(input);
        Ok(())
    });
    if let Err(failure) = outcome {
        panic!("{failure}");
    }
}
