//! The passes of `patterns/transforms` and the unrolling example keep what a program computes.

use crate::evaluator::evaluate;
use crate::support::{LOWER, opt, patternc};
use crate::workloads::{control_flow, extremes, kernels};

const TRANSFORMS: [&str; 4] = ["--inline", "--symbol-dce", "--loop-invariant-code-motion", "--mem2reg"];

fn result(flags: &[&str], program: &str) -> i64 {
    let lowered = opt(&[flags, &LOWER, &["--mlir-print-op-generic"]].concat(), program);
    evaluate(&lowered).unwrap_or_else(|failure| panic!("{flags:?}: {failure}\n{program}"))
}

#[test]
fn random_control_flow_gives_the_same_result() {
    let lowered_first = [&LOWER[..], &TRANSFORMS].concat();
    for seed in 0..12 {
        let program = control_flow::generate(seed);
        let expected = result(&[], &program);
        for flags in [&["--mem2reg"][..], &TRANSFORMS, &lowered_first] {
            assert_eq!(result(flags, &program), expected, "seed {seed}, {flags:?}");
        }
        let simplest = opt(&[&[LOWER[0]][..], &TRANSFORMS].concat(), &program);
        assert!(!simplest.contains("memref") && !simplest.contains("call @"), "seed {seed}:\n{simplest}");
    }
}

#[test]
fn unrolling_gives_the_same_result() {
    let outcome = patternc(&["test", "examples/unroll"], b"");
    assert_eq!(outcome.status, Some(0), "{}{}", outcome.output, outcome.errors);
    let program = kernels::generate(kernels::Shape::Kernels, 8, 2);
    let unrolled = opt(&["--rules", "examples/unroll/unroll.pdl", "--unroll=factor=3"], &program);
    assert!(unrolled.len() > 2 * opt(&[], &program).len());
    assert_eq!(result(&[], &unrolled), result(&[], &program));
}

#[test]
fn threads_and_units_do_not_show() {
    let program = kernels::generate(kernels::Shape::Kernels, 60, 7);
    let run = |threads, text: &str| opt(&[&TRANSFORMS[..], &LOWER, &TRANSFORMS, &[threads]].concat(), text);
    let alone = run("-j1", &program);
    assert!(alone == run("-j3", &program) && alone == run("-j2", &program.replace('\n', " ")));
}

/// `benches/growth.rs` times them at their full size.
#[test]
fn extreme_inputs_keep_their_effects() {
    for extreme in extremes::TRANSFORMED {
        let input = (extreme.generate)(extreme.size / 400);
        let output = opt(&[&TRANSFORMS[..], &["--canonicalize", "--strip-debuginfo"]].concat(), &input);
        assert_eq!(output.matches("test.use").count(), input.matches("test.use").count(), "{}", extreme.name);
        assert!(!["alloca", "iter_args", "call @g"].iter().any(|text| output.contains(text)), "{output}");
    }
}
