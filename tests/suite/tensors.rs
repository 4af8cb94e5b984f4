//! Random programs on tensors must keep their results however they are bufferized.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::evaluator;
use crate::support::opt;
use crate::workloads::{models, tensors};

const FINISH: &[&str] = &["--lower-affine", "--convert-scf-to-cf", "--convert-to-llvm", "--reconcile-unrealized-casts"];
const WAYS: &[&[&str]] = &[
    &["--one-shot-bufferize=bufferize-function-boundaries", "--convert-linalg-to-loops"],
    &[
        "--canonicalize",
        "--cse",
        "--eliminate-empty-tensors",
        "--one-shot-bufferize=bufferize-function-boundaries",
        "--convert-linalg-to-parallel-loops",
    ],
    &[
        "--linalg-generalize-named-ops",
        "--empty-tensor-to-alloc-tensor",
        "--one-shot-bufferize=bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map",
        "--canonicalize",
        "--convert-linalg-to-loops",
    ],
];

fn lowered(way: &[&str], program: &str) -> String {
    opt(&[way, FINISH, &["--mlir-print-op-generic"]].concat(), program)
}

#[test]
fn random_programs_keep_their_results() {
    for (seed, way) in (1..=30).zip(WAYS.iter().cycle()) {
        let (program, checksum) = tensors::generate(8, seed);
        assert_eq!(evaluator::evaluate_with_leaks(&lowered(way, &program)), Ok(checksum), "{way:?}\n{program}");
    }
}

#[test]
fn the_models_of_the_benchmark_need_no_copy_but_for_padding() {
    for model in [models::residual(), models::decoder()] {
        let output = opt(WAYS[0], &model);
        assert_eq!(output.matches("memref.copy").count(), model.matches("tensor.pad").count());
        assert_eq!(
            output.matches("memref.alloc").count(),
            model.matches("tensor.empty").count() + model.matches("tensor.pad").count()
        );
    }
}

/// The output of one of MLIR's tools, from `$LLVM_BIN` or Debian's folder, or `None` if it fails.
fn mlir(tool: &str, arguments: &[&str], input: &str) -> Option<String> {
    let folder = PathBuf::from(std::env::var_os("LLVM_BIN").unwrap_or("/usr/lib/llvm-22/bin".into()));
    let mut command = Command::new(folder.join(tool));
    if tool == "mlir-runner" {
        command.arg("--shared-libs").arg(folder.join("../lib/libmlir_c_runner_utils.so"));
    }
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().expect("MLIR 22 should be installed");
    child.stdin.take()?.write_all(input.as_bytes()).ok()?;
    let output = child.wait_with_output().ok().filter(|output| output.status.success())?;
    String::from_utf8(output.stdout).ok()
}

/// MLIR crashes on some of these programs and is wrong in others, so the generator's own result is the judge.
#[test]
#[ignore = "needs MLIR 22"]
fn random_programs_run_as_under_mlir() {
    let run = |lowered: &str| mlir("mlir-runner", &["--entry-point-result=i64"], lowered)?.trim().parse::<i64>().ok();
    let bufferize = "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops";
    let theirs = [&[bufferize, "--convert-linalg-to-loops", "--expand-strided-metadata"], FINISH].concat();
    let (count, mut agreed, mut failed) = (300, 0, 0);
    for (seed, way) in (1..=count).zip(WAYS.iter().cycle()) {
        let (program, checksum) = tensors::generate(10, seed);
        assert_eq!(run(&lowered(way, &program)), Some(checksum), "{way:?}\n{program}");
        match mlir("mlir-opt", &theirs, &program) {
            Some(lowered) => agreed += u64::from(run(&lowered) == Some(checksum)),
            None => failed += 1,
        }
    }
    println!("Of {count} programs, MLIR gets {agreed} right, and cannot lower {failed}.");
    assert!(agreed > count / 2, "the generator's results are in doubt");
}
