//! Lowers each program in `tests/run` with the command line, runs the output, and checks the answer.
//!
//! A program has a function `@main() -> i64`, frees what it allocates, and states its outcome on one line:
//! `// RESULT: N`, or `// ABORTS: message` if it fails an assertion. Each `// PASSES:` line is tried in place of the usual.
//! It must do the same when it is simplified before those and after.

use std::fs;
use std::path::Path;
use std::process::Command;

use libtest_mimic::{Failed, Trial};

use crate::evaluator;
use crate::workloads::{
    fir,
    kernels::{self, Shape},
};

const PASSES: &str = "--convert-spirv-to-llvm --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts";

pub fn trials() -> Vec<Trial> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/run");
    let entries = fs::read_dir(&directory).expect("tests/run should be readable");
    let mut paths: Vec<_> = entries.map(|entry| entry.expect("tests/run should be readable").path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "mlir"));
    paths.sort();
    assert!(!paths.is_empty(), "{} holds no programs", directory.display());

    let programs = paths.into_iter().map(|path| {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Trial::test(name, move || check(&path))
    });
    let workloads = [("workload::kernels", Shape::Kernels), ("workload::giant", Shape::Giant)]
        .map(|(name, shape)| Trial::test(name, move || check_workload(shape)));
    let workloads = workloads.into_iter().chain([Trial::test("workload::fir", check_fir_workload)]);
    let self_tests = evaluator::self_test::CASES
        .iter()
        .map(|case| Trial::test(format!("evaluator::{}", case.0), || Ok(case.check()?)));
    programs.chain(workloads).chain(self_tests).collect()
}

/// The benchmark's programs must lower correctly too. Both shapes do the same work, and `mlir-runner` gave the sum.
fn check_workload(shape: Shape) -> Result<(), Failed> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, format!("// RESULT: -7256958986047931372\n{}", kernels::generate(shape, 40, 1)))?;
    check(file.path())
}

/// The sum is that of `fir-opt`'s lowering, run by `lli`.
fn check_fir_workload() -> Result<(), Failed> {
    let file = tempfile::NamedTempFile::new()?;
    let header = "// PASSES: --fir-to-llvm-ir\n// RESULT: -9136704689527587942";
    fs::write(&file, format!("{header}\n{}", fir::generate(40)))?;
    check(file.path())
}

fn check(path: &Path) -> Result<(), Failed> {
    let source = fs::read_to_string(path)?;
    let stated = |prefix| source.lines().find_map(|line| line.strip_prefix(prefix));
    let expected = match (stated("// RESULT: "), stated("// ABORTS: ")) {
        (Some(result), None) => returned(result.trim().parse()?),
        (None, Some(message)) => evaluator::abort_message(&format!("{message}\n")),
        _ => return Err("the program needs either a `// RESULT: N` or an `// ABORTS: message` line".into()),
    };
    let mut pipelines: Vec<_> = source.lines().filter_map(|line| line.strip_prefix("// PASSES: ")).collect();
    if pipelines.is_empty() {
        pipelines.push(PASSES);
    }
    let both = |passes: &str| [passes.to_owned(), format!("--canonicalize {passes} --saturate=max-nodes=100")];
    for passes in pipelines.into_iter().flat_map(both) {
        let outcome = evaluator::evaluate(&lower(path, &passes)?).map_or_else(|failure| failure, returned);
        if outcome.lines().next() != Some(&expected) {
            let command = format!("patternc opt {passes} {}", path.display());
            return Err(
                format!("expected: {expected}\n   found: {outcome}\nto see the lowered program: {command}").into()
            );
        }
    }
    Ok(())
}

/// The binary form shows which check failed in the programs that return one bit for each.
fn returned(result: i64) -> String {
    format!("returned {result} ({result:#b})")
}

fn lower(path: &Path, passes: &str) -> Result<String, Failed> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_patternc"));
    let output = command.args(["opt", "--mlir-print-op-generic"]).args(passes.split(' ')).arg(path).output()?;
    if !output.status.success() {
        return Err(format!("patternc failed ({}):\n{}", output.status, String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
