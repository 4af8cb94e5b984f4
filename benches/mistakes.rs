//! Plants one-token mistakes in built-in lowerings, one at a time, and counts those that `check --prove` finds.
//!
//! `cargo bench --bench mistakes -- 3` plants only every third. A mistake that is not found is listed: some change
//! nothing that a program can see.

use std::fs;
use std::path::Path;
use std::process::Command;

const FILES: [&str; 6] = [
    "core/scf-to-cf.pdl",
    "core/cf-to-llvm.pdl",
    "memref/memref-access.pdl",
    "memref/memref-allocation.pdl",
    "memref/memref-casts.pdl",
    "memref/memref-reshaping.pdl",
];

/// Each token, and what a slip makes of it. All of these still type-check, as a rule.
const SLIPS: [(&str, &str); 15] = [
    ("\"slt\"", "\"sle\""),
    ("\"ult\"", "\"ule\""),
    ("\"eq\"", "\"ne\""),
    (".aligned", ".allocated"),
    (".allocated", ".aligned"),
    (".sizes", ".strides"),
    (".strides", ".sizes"),
    ("extent_of(", "stride_of("),
    ("stride_of(", "extent_of("),
    ("sizes_of(", "strides_of("),
    ("strides_of(", "sizes_of("),
    ("index_value(0)", "index_value(1)"),
    ("$op.true_destination", "$op.false_destination"),
    (" * ", " + "),
    (" + ", " - "),
];

fn main() {
    let stride = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(1);
    let (folder, mut seen, mut planted, mut found) = (tempfile::tempdir().expect("there is room"), 0, 0, 0);
    for file in FILES {
        let path = Path::new("patterns/lowerings").join(file);
        let (text, copy) = (fs::read_to_string(&path).expect("it is there"), folder.path().join("planted.pdl"));
        for (right, wrong) in SLIPS {
            for (at, _) in text.match_indices(right) {
                let line = text[..at].rsplit('\n').next().unwrap_or_default();
                seen += usize::from(!line.contains("//"));
                if line.contains("//") || seen % stride != 0 {
                    continue;
                }
                fs::write(&copy, [&text[..at], wrong, &text[at + right.len()..]].concat()).expect("there is room");
                let check = |flags: &[&str]| {
                    Command::new(env!("CARGO_BIN_EXE_patternc")).arg("check").args(flags).arg(&copy).output()
                };
                // What does not even compile is no test of running.
                if !check(&[]).expect("it runs").status.success() {
                    continue;
                }
                planted += 1;
                match check(&["--prove"]).expect("it runs").status.success() {
                    true => println!("not found: {file}:{}: `{wrong}` for `{right}`", text[..at].lines().count()),
                    false => found += 1,
                }
            }
        }
    }
    println!("{found} of {planted} mistakes were found");
}
