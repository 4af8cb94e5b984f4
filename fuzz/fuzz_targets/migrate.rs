//! Any text is migrated or refused, and what is migrated to valid MLIR needs no second migration.

#![no_main]

use std::sync::LazyLock;

use patternc_engine::library::Rulebook;
use patternc_engine::migrate::Migration;
use patternc_fuzz::{both_ways, built_in, run};

static MIGRATION: LazyLock<Migration> = LazyLock::new(|| {
    Rulebook::new(["all.pdl", "to-mlir-22.pdl"].map(built_in)).and_then(|rules| Migration::new(rules, None)).unwrap()
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    patternc_fuzz::mutate(data, size, most, seed)
});

libfuzzer_sys::fuzz_target!(|source: &[u8]| run(|| {
    // A bracket that is not closed hides the other faults in its run of functions, so the errors may differ.
    let Some((text, warnings)) = both_ways(|| MIGRATION.migrate(source).ok().map(|new| (new.text, new.warnings)))
    else {
        return;
    };
    assert!(warnings.iter().all(|warning| warning.at.0 as usize <= source.len()));
    let Some(text) = text.filter(|text| MIGRATION.read_back(text).faults.is_empty()) else { return };
    if let Some(again) = MIGRATION.migrate(&text).ok().and_then(|again| again.text) {
        panic!("{}\nbecame\n{}", String::from_utf8_lossy(&text), String::from_utf8_lossy(&again));
    }
}));
