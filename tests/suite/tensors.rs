//! Random programs on tensors must keep their results however they are bufferized.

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
