//! Random functions must give the same results after simplifying as before, wherever they were defined and not poison.
//!
//! `PATTERNC_SEEDS=100..900 cargo test --test suite refinement` tries other seeds, and more of them.

mod expressions;
mod functions;
mod types;

use std::ops::Range;

use crate::evaluator::{self, Value};
use functions::Function;
use types::{Random, Type};

const FUNCTIONS: usize = 40;
const INPUTS: usize = 10;

const GREEDY: &str = "canonicalize,cse";

#[test]
fn canonicalizing_refines_the_source() {
    seeds().for_each(|seed| check(seed, |lower| format!("{GREEDY},{lower}")));
}

#[test]
fn canonicalizing_refines_lowered_code() {
    seeds().for_each(|seed| check(seed, |lower| format!("{lower},{GREEDY}")));
}

#[test]
#[cfg(feature = "saturate")]
fn saturating_refines_the_source() {
    seeds().for_each(|seed| check(seed, |lower| format!("saturate,{lower}")));
}

#[test]
#[cfg(feature = "saturate")]
fn saturating_refines_lowered_code() {
    seeds().for_each(|seed| check(seed, |lower| format!("{lower},saturate")));
}

#[test]
#[cfg(feature = "saturate")]
fn saturating_costs_no_more_than_canonicalizing() {
    let cost = |line: &str| match line.split('"').nth(1).unwrap_or("constant") {
        name if name.ends_with("constant") => 0,
        name => stated_cost(name).unwrap_or(10),
    };
    for seed in seeds() {
        let [greedy, saturated] = [GREEDY, "saturate"].map(|passes| run(passes, &source(&functions(seed))));
        for (greedy, saturated) in greedy.split("\"func.func\"").zip(saturated.split("\"func.func\"")) {
            let [before, after] = [greedy, saturated].map(|text| text.lines().map(cost).sum::<u32>());
            assert!(after <= before, "seed {seed}: {before} became {after}\n{greedy}\n{saturated}");
        }
    }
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
    let text: String = (0..8).map(|seed| format!("module {{\n{}}}\n", source(&functions(seed)))).collect();
    let outcome = crate::support::patternc(&["opt", "--canonicalize", "--stats"], text.as_bytes());
    let rules = outcome.errors.lines().filter(|line| line.contains(" arith.") || line.contains(" index.")).count();
    assert!(rules > 150, "only {rules} rules fired:\n{}", outcome.errors);
}

fn seeds() -> Range<u64> {
    let Ok(range) = std::env::var("PATTERNC_SEEDS") else { return 0..4 };
    let (from, to) = range.split_once("..").expect("the seeds are written FROM..TO");
    from.parse().expect("a number")..to.parse().expect("a number")
}

fn functions(seed: u64) -> Vec<Function> {
    let mut random = Random(seed);
    (0..FUNCTIONS).map(|i| Function::generate(format!("f{i}"), &mut random)).collect()
}

fn source(functions: &[Function]) -> String {
    functions.iter().map(|function| &*function.text).collect()
}

fn run(passes: &str, text: &str) -> String {
    crate::support::opt(&[&format!("--pass-pipeline=builtin.module({passes})"), "--mlir-print-op-generic"], text)
}

/// `pipeline` puts the passes under test around those that lower.
fn check(seed: u64, pipeline: impl Fn(&str) -> String) {
    let (functions, index_width, mut random) = (functions(seed), [64, 32][seed as usize % 2], Random(!seed));
    let lower = format!("convert-scf-to-cf,convert-to-llvm{{index-bitwidth={index_width}}},reconcile-unrealized-casts");
    let mut calls = Vec::new();
    for function in functions.iter().flat_map(|function| [function; INPUTS]) {
        let arguments = function.parameters.iter().map(|ty| ty.input(index_width, &mut random));
        calls.push((function.name.clone(), arguments.collect()));
    }
    let passes = pipeline(&lower);
    let [before, after] = [&lower, &passes].map(|passes| {
        evaluator::call_each(&run(passes, &source(&functions)), &calls)
            .unwrap_or_else(|error| panic!("seed {seed}: {error}"))
    });
    let mut defined = 0;
    for (i, (before, after)) in before.iter().zip(&after).enumerate() {
        let function = &functions[i / INPUTS];
        let Ok(before) = before else {
            let error = before.as_ref().unwrap_err();
            let is_undefined = ["poison", "divided by zero", "overflowed"].iter().any(|words| error.contains(words));
            assert!(is_undefined, "seed {seed}: {error}\n{}", function.text);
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
            "seed {seed}, {passes}\n{text}\n    on: {arguments:?}\nbefore: {before:?}\n after: {after:?}"
        );
    }
    assert!(2 * defined > calls.len(), "seed {seed}: only {defined} of {} calls were defined", calls.len());
}

fn refines(after: &Value, before: &Value, ty: Type) -> bool {
    match (after, before) {
        (_, Value::Poison) => true,
        (Value::Aggregate(after), Value::Aggregate(before)) => after.iter().zip(before).all(|(a, b)| refines(a, b, ty)),
        (&Value::Bits(after), &Value::Bits(before)) => after == before || (ty.is_nan(after) && ty.is_nan(before)),
        _ => false,
    }
}
