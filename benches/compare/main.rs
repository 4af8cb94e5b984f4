//! Times patternc beside its peers on generated programs, and prints Markdown tables.
//!
//! `cargo bench` runs every job, and `cargo bench --bench compare -- TEXT` those whose name contains the text.
//! `--chart=FILE` also draws the speed-ups. A peer such as `mlir-opt` is `$MLIR_OPT`, or else `mlir-opt-22` or
//! `mlir-opt` on the `PATH`. `$PATTERNC_EARLIER` names another build of patternc to time beside this one.

mod chart;
mod editor;
#[path = "../../tests/workloads/fir.rs"]
mod fir_workload;
mod jobs;
#[path = "../../tests/workloads/models.rs"]
mod models;
mod op_counts;
mod plugin;
mod rule_counts;
mod tool;
#[path = "../../tests/workloads/typed.rs"]
mod typed_workload;
#[path = "../../tests/workloads/kernels.rs"]
mod workload;

use std::process::ExitCode;
use std::{env, fs, thread};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let result = match &arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["--write-input", job, path] => jobs::write_input(job, path),
        ["--compiled-rules", count, input, "-o", output] => rule_counts::run_compiled(count, input, output),
        arguments => compare(arguments),
    };
    result.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn compare(arguments: &[&str]) -> Result<()> {
    // `cargo test --all-targets` also starts this program, without the flag and with an unoptimized patternc.
    if !arguments.contains(&"--bench") {
        eprintln!("This is a benchmark: run it with `cargo bench`.");
        return Ok(());
    }
    let filters: Vec<_> = arguments.iter().filter(|argument| !argument.starts_with('-')).collect();
    let is_wanted = |name: &str| filters.is_empty() || filters.iter().any(|filter| name.contains(*filter));
    let names = || {
        jobs::JOBS.iter().map(|job| job.name).chain([op_counts::NAME, rule_counts::NAME, editor::NAME, plugin::NAME])
    };
    if !names().any(is_wanted) {
        return Err(format!("no job matches {filters:?}; the jobs are {:?}", names().collect::<Vec<_>>()).into());
    }

    let cores = thread::available_parallelism()?.get();
    println!("Median wall time and peak resident memory on {cores} cores ({}).", env::consts::ARCH);
    let speed_ups = jobs::compare(jobs::JOBS.iter().filter(|job| is_wanted(job.name)), cores)?;
    if let Some(path) = arguments.iter().find_map(|argument| argument.strip_prefix("--chart=")) {
        fs::write(path, chart::draw(&speed_ups))?;
    }
    if is_wanted(op_counts::NAME) {
        op_counts::compare()?;
    }
    if is_wanted(rule_counts::NAME) {
        rule_counts::compare()?;
    }
    if is_wanted(editor::NAME) {
        editor::measure()?;
    }
    if is_wanted(plugin::NAME) {
        plugin::compare()?;
    }
    Ok(())
}

fn print_header(titles: &[&str]) {
    println!("\n| {} |\n|---|{}", titles.join(" | "), "---:|".repeat(titles.len() - 1));
}
