//! Whole runs, file to file: against the peer, and on one thread against all.

use std::fs;

use crate::tool::{self, Tool, bytes, time};
use crate::workload::{Shape, generate};
use crate::{Result, fir_workload, models, print_header, typed_workload};

pub struct Job {
    pub name: &'static str,
    input: fn() -> String,
    ours: &'static [&'static str],
    peer: &'static str,
    theirs: &'static [&'static str],
    /// Short jobs are noisier and take more.
    rounds: usize,
}

const SEED: u64 = 1;
/// The machine that the serial share is carried over to.
const MANY_CORES: f64 = 16.0;

const LOWER: &[&str] = &["--convert-scf-to-cf", "--convert-to-llvm", "--reconcile-unrealized-casts"];
const LOADED: &[&str] = &["opt", "--rules=benches/compare/lowering.pdl", LOWER[0], LOWER[1], LOWER[2]];

const LOWERING: Job = Job {
    name: "lower 2,000 kernels",
    input: || generate(Shape::Kernels, 2000, SEED),
    ours: &["opt", LOWER[0], LOWER[1], LOWER[2]],
    peer: "mlir-opt",
    theirs: LOWER,
    rounds: 11,
};
const SMALL: Job =
    Job { name: "lower a small file", input: || generate(Shape::Kernels, 3, SEED), rounds: 21, ..LOWERING };
const CANONICALIZE: Job = Job {
    name: "canonicalize and CSE",
    input: || generate(Shape::Algebra, 3000, SEED),
    ours: &["opt", "--canonicalize", "--cse"],
    theirs: &["--pass-pipeline=builtin.module(func.func(canonicalize,cse))"],
    ..LOWERING
};
const FROM_TENSORS: &[&str] = &[
    "opt",
    "--one-shot-bufferize=bufferize-function-boundaries",
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
    LOWER[0],
    LOWER[1],
    LOWER[2],
];
const RESIDUAL: Job = Job {
    name: "lower a ResNet model",
    input: models::residual,
    ours: FROM_TENSORS,
    theirs: FROM_TENSORS.split_at(1).1,
    ..LOWERING
};

pub const JOBS: &[Job] = &[
    LOWERING,
    Job { name: "lower 8,000 kernels", input: || generate(Shape::Kernels, 8000, SEED), rounds: 3, ..LOWERING },
    Job { name: "lower one huge function", input: || generate(Shape::Giant, 1000, SEED), ..LOWERING },
    SMALL,
    RESIDUAL,
    Job { name: "lower a language model", input: models::decoder, ..RESIDUAL },
    Job { name: "2,000 kernels, rules loaded", ours: LOADED, ..LOWERING },
    Job { name: "a small file, rules loaded", ours: LOADED, ..SMALL },
    Job { name: "read and print", ours: &["opt"], theirs: &[], ..LOWERING },
    CANONICALIZE,
    Job { name: "saturate", ours: &["opt", "--saturate"], rounds: 3, ..CANONICALIZE },
    Job {
        name: "lower FIR",
        input: || fir_workload::generate(1000),
        ours: &["opt", "--fir-to-llvm-ir"],
        peer: "fir-opt",
        theirs: &["--fir-to-llvm-ir"],
        ..LOWERING
    },
    // The peer only reads and prints.
    Job {
        name: "migrate",
        input: || typed_workload::generate(4000),
        ours: &["migrate"],
        peer: "mlir-opt-16",
        theirs: &[],
        ..LOWERING
    },
];

/// Prints its tables, and returns the speed-up of each job that has a peer.
pub fn compare<'a>(jobs: impl Iterator<Item = &'a Job>, cores: usize) -> Result<Vec<(&'a str, f64)>> {
    let directory = tempfile::tempdir()?;
    let (input, mut speed_ups, mut scaling) = (directory.path().join("in.mlir"), Vec::new(), Vec::new());
    let mut changes = Vec::new();
    for job in jobs {
        // Linux starts a child's peak memory at its parent's. Another process therefore generates the input, and
        // this one stays at a few MB, which is the least that a figure can be.
        if !Tool::this_program()?.with(&["--write-input", job.name, &input.to_string_lossy()]).succeeds()? {
            return Err(format!("could not write the input of \"{}\"", job.name).into());
        }
        let (ours, peer) = (Tool::patternc().with(job.ours), Tool::peer(job.peer)?);
        // An earlier build may lack the job's passes.
        let earlier = Tool::earlier().map(|tool| tool.with(job.ours)).filter(|tool| tool.run(&input).is_ok());
        let mut tools = vec![ours.with(&["-j1"]), ours.with(&["-j1"]).side_by_side(cores), ours];
        tools.extend(earlier.iter().cloned().chain(peer.iter().map(|peer| peer.0.with(job.theirs))));
        let costs = tool::measure(&tools.into_iter().map(|tool| (tool, &*input)).collect::<Vec<_>>(), job.rounds)?;
        let all = costs[2];
        changes.extend(earlier.map(|_| (job.name, costs[3].seconds, all.seconds)));
        let theirs = peer.zip(costs.last()).map_or("| | |".to_owned(), |((_, version), cost)| {
            let speed_up = cost.seconds / all.seconds;
            speed_ups.push((job.name, speed_up));
            let name = job.peer.trim_end_matches("-16");
            format!("{name} {version} | {} | {} | {speed_up:.1}x", time(cost.seconds), bytes(cost.peak_bytes))
        });
        if scaling.is_empty() {
            print_header(&["Job", "Input", "Time", "Memory", "Peer", "Its time", "Its memory", "Speed-up"]);
        }
        let size = bytes(fs::metadata(&input)?.len() as f64);
        println!("| {} | {size} | {} | {} | {theirs} |", job.name, time(all.seconds), bytes(all.peak_bytes));
        scaling.push((job.name, [0, 1, 2].map(|tool| costs[tool].seconds)));
    }
    if cores > 1 && !scaling.is_empty() {
        print_scaling(&scaling, cores as f64);
    }
    if !changes.is_empty() {
        print_changes(&changes);
    }
    Ok(speed_ups)
}

pub fn write_input(name: &str, path: &str) -> Result<()> {
    let job = JOBS.iter().find(|job| job.name == name).ok_or("no such job")?;
    Ok(fs::write(path, (job.input)())?)
}

/// Amdahl's law, solved for the serial share. Cores that are busy together slow each other, which is not serial work, so
/// separate runs side by side show how much they can give at best.
fn print_scaling(times: &[(&str, [f64; 3])], cores: f64) {
    let titles =
        [format!("{cores} such runs at once"), format!("{cores} threads"), format!("Predicted on {MANY_CORES}")];
    print_header(&["Job", "One thread", &titles[0], &titles[1], "Serial share", &titles[2]]);
    for &(name, [one, copies, all]) in times {
        let best = copies / cores;
        let serial = if best < one { ((all - best) / (one - best)).clamp(0.0, 1.0) } else { 1.0 };
        let predicted = time(one * (serial + (1.0 - serial) / MANY_CORES));
        println!(
            "| {name} | {} | {} | {} | {:.0}% | {predicted} |",
            time(one),
            time(copies),
            time(all),
            serial * 100.0
        );
    }
}

fn print_changes(times: &[(&str, f64, f64)]) {
    print_header(&["Job", "Earlier build", "This build", "Change"]);
    for &(name, earlier, now) in times {
        println!("| {name} | {} | {} | {:+.0}% |", time(earlier), time(now), (now / earlier - 1.0) * 100.0);
    }
}
