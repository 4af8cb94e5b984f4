//! What the macros refuse to compile, and how rustc shows it. `TRYBUILD=overwrite` updates the `.stderr` files.

#![cfg(not(live_rules))]

#[test]
fn a_mistake_is_a_compile_error_at_its_own_place() {
    trybuild::TestCases::new().compile_fail("tests/refused/*.rs");
}
