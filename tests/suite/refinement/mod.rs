//! Random functions must give the same results after simplifying as before, wherever they were defined and not poison.

mod expressions;
mod functions;
mod types;

use std::cell::Cell;
use std::fmt;

use proptest::collection::{SizeRange, vec};
use proptest::prelude::{Just, Rng, Strategy};

use crate::evaluator::{self, Value};
use crate::property::for_all;
use functions::Function;
use types::{Random, Type};

const CASES: u32 = 6;
const FUNCTIONS: usize = 60;
const INPUTS: usize = 10;

const GREEDY: &str = "canonicalize,cse";

#[test]
fn canonicalizing_refines_the_source() {
    check(|lower| format!("{GREEDY},{lower}"));
}

#[test]
fn canonicalizing_refines_lowered_code() {
    check(|lower| format!("{lower},{GREEDY}"));
}

#[test]
#[cfg(feature = "saturate")]
fn saturating_refines_the_source() {
    check(|lower| format!("saturate,{lower}"));
}

#[test]
#[cfg(feature = "saturate")]
fn saturating_refines_lowered_code() {
    check(|lower| format!("{lower},saturate"));
}

#[test]
#[cfg(feature = "saturate")]
fn saturating_costs_no_more_than_canonicalizing() {
    let cost = |line: &str| match line.split('"').nth(1).unwrap_or("constant") {
        name if name.ends_with("constant") => 0,
        name => stated_cost(name).unwrap_or(10),
    };
    for_all(CASES, samples(1..FUNCTIONS), |samples| {
        let [greedy, saturated] = [GREEDY, "saturate"].map(|passes| run(passes, &source(&samples)));
        for (greedy, saturated) in greedy.split("\"func.func\"").zip(saturated.split("\"func.func\"")) {
            let [before, after] = [greedy, saturated].map(|text| text.lines().map(cost).sum::<u32>());
            assert!(after <= before, "{before} became {after}\n{greedy}\n{saturated}");
        }
    });
}

/// Each `Cost` there follows the list of its ops.
#[cfg(feature = "saturate")]
fn stated_cost(op: &str) -> Option<u32> {
    let mut groups = include_str!("../../../patterns/canonical/costs.pdl").split("foreach");
    let group = groups.find(|group| group.split([' ', ',', '[', ']', '\n']).any(|word| word == op))?;
    group.split_once("Cost<$op, ")?.1.split_once('>')?.0.parse().ok()
}

/// A test that fired few rules would show little.
#[test]
fn the_functions_set_off_many_rules() {
    for_all(1, samples(320).no_shrink(), |samples| {
        let text = source(&samples);
        let outcome = crate::support::patternc(&["opt", "--canonicalize", "--stats"], text.as_bytes());
        let rules = outcome.errors.lines().filter(|line| line.contains(" arith.") || line.contains(" index.")).count();
        assert!(rules > 150, "only {rules} rules fired:\n{}", outcome.errors);
    });
}

/// A function, and the source of the arguments that it is called with.
#[derive(Clone)]
struct Sample(Function, Random);

impl fmt::Debug for Sample {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0.text)
    }
}

/// Many share a run of the binary. A failure shrinks to the one that is at fault.
fn samples(count: impl Into<SizeRange>) -> impl Strategy<Value = Vec<Sample>> {
    let sample = Just(()).prop_perturb(|(), mut source| {
        let (name, mut random) = (format!("f{}", source.next_u64()), Random(source));
        Sample(Function::generate(name, &mut random), random)
    });
    vec(sample, count)
}

fn source(samples: &[Sample]) -> String {
    samples.iter().map(|sample| &*sample.0.text).collect()
}

fn run(passes: &str, text: &str) -> String {
    crate::support::opt(&[&format!("--pass-pipeline=builtin.module({passes})"), "--mlir-print-op-generic"], text)
}

/// `pipeline` puts the passes under test around those that lower.
fn check(pipeline: impl Fn(&str) -> String) {
    let (calls, defined) = (Cell::new(0), Cell::new(0));
    for_all(CASES, (samples(1..FUNCTIONS), proptest::sample::select(&[64, 32][..])), |(samples, index_width)| {
        defined.update(|count| count + defined_calls(&samples, index_width, &pipeline));
        calls.update(|count| count + samples.len() * INPUTS);
    });
    assert!(2 * defined.get() > calls.get(), "only {defined:?} of {calls:?} calls were defined");
}

/// Compares the calls that are defined before the passes, and counts them.
fn defined_calls(samples: &[Sample], index_width: u32, pipeline: impl Fn(&str) -> String) -> usize {
    let lower = format!("convert-scf-to-cf,convert-to-llvm{{index-bitwidth={index_width}}},reconcile-unrealized-casts");
    let mut calls = Vec::new();
    for Sample(function, mut random) in samples.iter().cloned() {
        for _ in 0..INPUTS {
            let arguments = function.parameters.iter().map(|ty| ty.input(index_width, &mut random));
            calls.push((function.name.clone(), arguments.collect()));
        }
    }
    let passes = pipeline(&lower);
    let [before, after] = [&lower, &passes].map(|passes| {
        evaluator::call_each(&run(passes, &source(samples)), &calls).unwrap_or_else(|error| panic!("{error}"))
    });
    let mut defined = 0;
    for (i, (before, after)) in before.iter().zip(&after).enumerate() {
        let function = &samples[i / INPUTS].0;
        let Ok(before) = before else {
            let error = before.as_ref().unwrap_err();
            let is_undefined = ["poison", "divided by zero", "overflowed"].iter().any(|words| error.contains(words));
            assert!(is_undefined, "{error}\n{}", function.text);
            continue;
        };
        defined += 1;
        let are_refined = |after: &Value| {
            let pairs = before.members().unwrap().iter().zip(after.members().unwrap());
            pairs.zip(&function.results).all(|((before, after), ty)| refines(after, before, *ty))
        };
        let (arguments, text) = (&calls[i].1, &function.text);
        assert!(
            after.as_ref().is_ok_and(are_refined),
            "{passes}\n{text}\n    on: {arguments:?}\nbefore: {before:?}\n after: {after:?}"
        );
    }
    defined
}

fn refines(after: &Value, before: &Value, ty: Type) -> bool {
    match (after, before) {
        (_, Value::Poison) => true,
        (Value::Aggregate(after), Value::Aggregate(before)) => after.iter().zip(before).all(|(a, b)| refines(a, b, ty)),
        (&Value::Bits(after), &Value::Bits(before)) => after == before || (ty.is_nan(after) && ty.is_nan(before)),
        _ => false,
    }
}
