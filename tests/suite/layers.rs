//! Cargo keeps the crates free of cycles. This does the same for the modules of the largest.

use crate::support::{files, read};

/// Each may use only those of the rows above.
const LAYERS: [&[&str]; 7] = [
    &["bodies", "caches", "evaluator", "graphviz", "rewriter"],
    &["machine"],
    &["verify"],
    &["natives"],
    &["interpret", "runtime"],
    &["driver"],
    &["stream", "lib"],
];

#[test]
fn each_module_that_runs_rules_uses_only_those_below_it() {
    let layer = |module: &str| {
        LAYERS.iter().position(|row| row.contains(&module)).unwrap_or_else(|| panic!("`{module}` is in no layer"))
    };
    let first_word = |text: &str| text.split(|it: char| !it.is_alphabetic() && it != '_').next().unwrap().to_owned();
    for path in files("engine/rewrite/src") {
        let own = first_word(path.strip_prefix("engine/rewrite/src").unwrap().to_str().unwrap());
        for used in read(&path).split("crate::").skip(1).map(first_word) {
            assert!(used == own || layer(&used) < layer(&own), "{} uses `{used}`", path.display());
        }
    }
}
