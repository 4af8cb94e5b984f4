//! Runs each job on extreme inputs, at a quarter of their size and in full, and fails if the processor time or the
//! memory grows much faster than the input. `cargo bench --bench growth -- TEXT` picks the rows that hold the text.

#[path = "../tests/workloads/extremes.rs"]
mod extremes;
#[path = "../tests/workloads/kernels.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod kernels;

use std::error::Error;
use std::io::Write;
use std::process::{Command, Stdio};

use extremes::{CURRENT, Extreme, HIGH_LEVEL, OLD, TRANSFORMED};
use wait4::Wait4;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const JOBS: [(&str, &str); 6] = [
    (
        "transform",
        "opt --split-input-file --inline --symbol-dce --loop-invariant-code-motion --mem2reg --canonicalize --strip-debuginfo",
    ),
    ("print", "opt --split-input-file --mlir-print-debuginfo"),
    ("lower", "opt --split-input-file --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts"),
    ("canonicalize", "opt --split-input-file --canonicalize --cse"),
    ("saturate", "opt --split-input-file --saturate"),
    ("migrate", "migrate"),
];

const FROM_TENSORS: [(&str, &str); 1] = [(
    "from tensors",
    "opt --convert-elementwise-to-linalg --one-shot-bufferize=bufferize-function-boundaries --convert-linalg-to-loops \
     --convert-vector-to-scf --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-complex-to-standard \
     --convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts",
)];

const GIANT: Extreme = Extreme {
    name: "kernels in one function",
    size: 8000,
    generate: |n| kernels::generate(kernels::Shape::Giant, n, 1),
};

/// For four times the input. Linear work gives 4, or somewhat more once it leaves the caches, and quadratic work 16.
const MAX_RATIO: f64 = 9.0;
/// Below this, a time is mostly noise.
const MIN_SECONDS: f64 = 0.05;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    // Linux counts a parent's peak memory towards its child's, so another process makes the inputs.
    if let [flag, name, size] = &arguments[..]
        && flag == "--generate"
    {
        let extreme = all().find(|(extreme, _)| extreme.name == name).ok_or("there is no such input")?.0;
        return Ok(std::io::stdout().write_all((extreme.generate)(size.parse()?).as_bytes())?);
    }
    let wanted = arguments.iter().find(|word| !word.starts_with('-')).map_or("", |word| word);
    let (folder, mut failures) = (tempfile::tempdir()?, 0);
    println!("| Input | Size | Job | Seconds | Growth | MB | Growth |\n|---|---|---|---|---|---|---|");
    for (Extreme { name, size, .. }, jobs) in all() {
        let jobs: Vec<_> = jobs.iter().filter(|job| format!("{name} {}", job.0).contains(wanted)).collect();
        let inputs = [size / 4, *size].map(|size| (size, folder.path().join(size.to_string())));
        for (size, path) in inputs.iter().filter(|_| !jobs.is_empty()) {
            let mut command = Command::new(std::env::current_exe()?);
            command.args(["--generate", name, &size.to_string()]).stdout(std::fs::File::create(path)?).status()?;
        }
        for (job, flags) in jobs {
            let [small, large] = [cost(flags, &inputs[0].1)?, cost(flags, &inputs[1].1)?];
            let (time, memory) = (large.0 / small.0.max(MIN_SECONDS), large.1 / small.1);
            println!("| {name} | {size} | {job} | {:.2} | {time:.1} | {:.0} | {memory:.1} |", large.0, large.1);
            failures += usize::from(time.max(memory) > MAX_RATIO);
        }
        inputs.iter().for_each(|input| _ = std::fs::remove_file(&input.1));
    }
    if failures > 0 { Err(format!("{failures} grew more than {MAX_RATIO} times").into()) } else { Ok(()) }
}

fn all() -> impl Iterator<Item = (&'static Extreme, &'static [(&'static str, &'static str)])> {
    let current = [&GIANT].into_iter().chain(CURRENT).map(|extreme| (extreme, &JOBS[..]));
    let transformed = TRANSFORMED.iter().map(|extreme| (extreme, &JOBS[..1]));
    let high_level = HIGH_LEVEL.iter().map(|extreme| (extreme, &FROM_TENSORS[..]));
    let old = OLD.iter().map(|extreme| (extreme, &JOBS[JOBS.len() - 1..]));
    current.chain(transformed).chain(high_level).chain(old)
}

/// Processor seconds and megabytes.
fn cost(flags: &str, input: &std::path::Path) -> Result<(f64, f64)> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_patternc"));
    let usage = command.args(flags.split(' ')).arg(input).stdout(Stdio::null()).spawn()?.wait4()?;
    if !usage.status.success() {
        return Err(format!("{command:?} failed ({})", usage.status).into());
    }
    Ok(((usage.rusage.utime + usage.rusage.stime).as_secs_f64(), usage.rusage.maxrss as f64 / 1e6))
}
