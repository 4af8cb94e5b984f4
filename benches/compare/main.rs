//! Times patternc beside `mlir-opt` and `fir-opt` on generated programs, and prints a Markdown table for each.
//!
//! `cargo bench` runs every job, and `cargo bench --bench compare -- TEXT` those whose name contains the text. The
//! peer is `$MLIR_OPT`, or else `mlir-opt-22` or `mlir-opt` on the `PATH`, and likewise `$FIR_OPT`. Migration
//! is timed beside `$MLIR_OPT_16` or `mlir-opt-16`, which only reads and prints.

#[path = "../../tests/workloads/fir.rs"]
mod fir_workload;
mod tool;
#[path = "../../tests/workloads/typed.rs"]
mod typed_workload;
#[path = "../../tests/workloads/kernels.rs"]
mod workload;

use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs, thread};

use tool::{Cost, Threads, Tool};
use workload::Shape;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

struct Job {
    name: &'static str,
    peer: &'static str,
    input: fn() -> String,
    passes: &'static [&'static str],
    /// Odd, so that the median is a run that happened. Short jobs are noisier and take more.
    rounds: usize,
}

const OLD_PEER: &str = "mlir-opt-16";

const LOWER: &[&str] = &["--convert-scf-to-cf", "--convert-to-llvm", "--reconcile-unrealized-casts"];
const LOADED: &[&str] = &["--rules=benches/compare/lowering.pdl", LOWER[0], LOWER[1], LOWER[2]];
const FIR: &[&str] = &["--fir-to-llvm-ir"];

const JOBS: &[Job] = &[
    Job { name: "lower 2,000 kernels", peer: "mlir-opt", input: || kernels(2000), passes: LOWER, rounds: 5 },
    Job { name: "lower one huge function", peer: "mlir-opt", input: || giant(1000), passes: LOWER, rounds: 5 },
    Job { name: "lower a small file", peer: "mlir-opt", input: || kernels(3), passes: LOWER, rounds: 21 },
    Job { name: "2,000 kernels, rules loaded", peer: "mlir-opt", input: || kernels(2000), passes: LOADED, rounds: 5 },
    Job { name: "a small file, rules loaded", peer: "mlir-opt", input: || kernels(3), passes: LOADED, rounds: 21 },
    Job { name: "read and print", peer: "mlir-opt", input: || kernels(2000), passes: &[], rounds: 5 },
    Job { name: "lower FIR", peer: "fir-opt", input: || fir_workload::generate(1000), passes: FIR, rounds: 5 },
    Job { name: "migrate", peer: OLD_PEER, input: || typed_workload::generate(4000), passes: &[], rounds: 5 },
];

const SEED: u64 = 1;

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let result = match &arguments[..] {
        [flag, job, path] if flag == "--write-input" => write_input(job, path),
        _ => compare(&arguments),
    };
    result.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn compare(arguments: &[String]) -> Result<()> {
    // `cargo test --all-targets` also starts this program, without the flag and with an unoptimized patternc.
    if !arguments.iter().any(|argument| argument == "--bench") {
        eprintln!("This is a benchmark: run it with `cargo bench`.");
        return Ok(());
    }
    let filters: Vec<_> = arguments.iter().filter(|argument| !argument.starts_with('-')).collect();
    let wanted = |job: &&Job| filters.is_empty() || filters.iter().any(|filter| job.name.contains(*filter));
    let jobs: Vec<_> = JOBS.iter().filter(wanted).collect();
    if jobs.is_empty() {
        let names: Vec<_> = JOBS.iter().map(|job| job.name).collect();
        return Err(format!("no job matches {filters:?}; the jobs are {names:?}").into());
    }

    let cores = thread::available_parallelism()?;
    println!("Median wall time and peak resident memory on {cores} cores ({}).", env::consts::ARCH);
    jobs.chunk_by(|a, b| a.peer == b.peer).try_for_each(|jobs| print_table(jobs, cores.get()))
}

/// The jobs have one peer.
fn print_table(jobs: &[&Job], cores: usize) -> Result<()> {
    let name = jobs[0].peer;
    let mut tools = vec![Tool::patternc(if name == OLD_PEER { &["migrate"] } else { &["opt"] })];
    if let Some((peer, version)) = Tool::peer(name)? {
        tools.push(peer);
        println!("\nThe peer is {name} {version}.\n");
        print_header(&["patternc", name, "Speed-up", "patternc memory", &format!("{name} memory"), "Memory ratio"]);
    } else {
        println!("\nNo {name} was found, so patternc is timed alone. Set {} to compare them.\n", tool::variable(name));
        print_header(&["patternc", "patternc memory"]);
    }

    let directory = tempfile::tempdir()?;
    let (input, output) = (directory.path().join("in.mlir"), directory.path().join("out.mlir"));
    for job in jobs {
        // Linux starts a child's peak memory at its parent's. Another process therefore generates the input, and
        // this one stays at about 2 MB, which is the least that a figure can be.
        if !Command::new(env::current_exe()?).args(["--write-input", job.name]).arg(&input).status()?.success() {
            return Err(format!("could not write the input of \"{}\"", job.name).into());
        }
        let size = bytes(fs::metadata(&input)?.len() as f64);
        let [one, all] = measure(job, &tools, &input, &output)?;
        println!("| {} | {size} | 1 | {} |", job.name, cells(&one));
        println!("| {} | {size} | {cores} | {} |", job.name, cells(&all));
    }
    Ok(())
}

fn write_input(name: &str, path: &str) -> Result<()> {
    let job = JOBS.iter().find(|job| job.name == name).ok_or("no such job")?;
    Ok(fs::write(path, (job.input)())?)
}

fn kernels(count: usize) -> String {
    workload::generate(Shape::Kernels, count, SEED)
}

fn giant(count: usize) -> String {
    workload::generate(Shape::Giant, count, SEED)
}

/// Returns each tool's cost at one thread and at all. Every round runs them all, so a busy spell hits them alike.
fn measure(job: &Job, tools: &[Tool], input: &Path, output: &Path) -> Result<[Vec<Cost>; 2]> {
    let mut settings = [Threads::One, Threads::All].map(|threads| (threads, vec![Vec::new(); tools.len()]));
    for _ in 0..job.rounds {
        for (threads, samples) in &mut settings {
            for (tool, samples) in tools.iter().zip(samples) {
                samples.push(tool.measure(*threads, job.passes, input, output)?);
            }
        }
    }
    Ok(settings.map(|(_, samples)| samples.iter().map(|samples| Cost::median(samples)).collect()))
}

fn print_header(figures: &[&str]) {
    println!("| Job | Input | Threads | {} |", figures.join(" | "));
    println!("|---|{}", "---:|".repeat(2 + figures.len()));
}

fn cells(costs: &[Cost]) -> String {
    let mut times: Vec<_> = costs.iter().map(|cost| format!("{:.1} ms", cost.seconds * 1e3)).collect();
    let mut peaks: Vec<_> = costs.iter().map(|cost| bytes(cost.peak_bytes)).collect();
    if let [ours, peer] = costs {
        times.push(format!("{:.1}x", peer.seconds / ours.seconds));
        peaks.push(format!("{:.2}", ours.peak_bytes / peer.peak_bytes));
    }
    [times, peaks].concat().join(" | ")
}

fn bytes(count: f64) -> String {
    if count < 1e6 { format!("{:.0} kB", count / 1e3) } else { format!("{:.1} MB", count / 1e6) }
}
