//! A small compiler that embeds patternc: it reads MLIR that uses the `units` dialect, and prints the LLVM dialect.

use std::error::Error;
use std::io::Read;
use std::process::ExitCode;

use patternc::{Pipeline, Rules};

/// Compiled to Rust with this crate. A mistake in the file is a compile error.
const UNITS: Rules = patternc::include_rules!("units.pdl");

/// Rules can also be written in place.
const TIDY: Rules = patternc::rules! {
    include "arith.pdl"
    def MulByOne : Pat<(arith.muli $x, (const 1)), $x>;
};

/// Each unit, what it measures, and its size in the smallest unit of that.
const TABLE: [(&str, &str, i64); 6] = [
    ("mm", "length", 1),
    ("m", "length", 1_000),
    ("km", "length", 1_000_000),
    ("s", "time", 1),
    ("min", "time", 60),
    ("h", "time", 3_600),
];

/// Called by the rule `Convert`. The user is shown the error as the reason why the rule did not apply.
fn factor(from: String, to: String) -> Result<i64, String> {
    let find = |name: &str| TABLE.iter().find(|unit| unit.0 == name).ok_or(format!("there is no unit `{name}`"));
    let (source, target) = (find(&from)?, find(&to)?);
    if source.1 != target.1 || source.2 % target.2 != 0 {
        return Err(format!("one `{from}` is not a whole number of `{to}`"));
    }
    Ok(source.2 / target.2)
}

fn compile() -> Result<(), Box<dyn Error>> {
    let mut input = Vec::new();
    std::io::stdin().read_to_end(&mut input)?;
    let mut pipeline = Pipeline::new();
    pipeline.run_rules(&UNITS).run_rules(&TIDY).pass("convert-to-llvm");
    Ok(pipeline.rewrite("<stdin>", &input, &mut std::io::stdout())?)
}

fn main() -> ExitCode {
    let Err(error) = compile() else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::FAILURE
}
